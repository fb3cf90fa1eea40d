"""One editor's open files, and the diagnostics that it has been sent for them."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Mapping
from contextlib import suppress

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from interpreter.limits import Overtaken
from interpreter.lsp import findings, projects
from interpreter.lsp.desk import Desk
from interpreter.lsp.findings import Finding, Report
from interpreter.lsp.index import Index
from interpreter.lsp.texts import Open, Place, Texts, path_of


class Session:
    """Only the event loop changes it. The desk's thread reads `texts`, which is replaced whole."""

    def __init__(self, server: LanguageServer) -> None:
        self._server, self._loop = server, asyncio.get_running_loop()
        self.texts = Texts({}, server.workspace.position_codec)
        self.desk = Desk(self._check)
        self._reports: dict[str, Report] = {}  # by rule file
        self._roots: dict[str, list[str]] = {}  # the rule files that an open file is checked with
        self._outdated: set[str] = set()  # rule files whose reports wait for a new check
        self._indexed, self._indexes = self.texts, dict[tuple[str, bool], Index]()
        self._uris: dict[str, str] = {}  # under which a file's diagnostics were last sent

    @property
    def folders(self) -> list[str]:
        workspace = self._server.workspace
        return [path_of(uri) for uri in workspace.folders or filter(None, [workspace.root_uri])]

    def edited(self, uri: str, text: str, version: int) -> None:
        path = path_of(uri)
        self._replace({**self.texts.open, path: Open(uri, text, version)}, [path])

    def closed(self, uri: str) -> None:
        path = path_of(uri)
        self._replace({k: v for k, v in self.texts.open.items() if k != path}, [path])
        self._roots.pop(path, None)
        self._keep({})

    def changed_on_disk(self, uris: Iterable[str]) -> None:
        """A new catalogue or base game belongs to files that have not read it yet."""
        if any(path_of(uri) not in self.texts.open for uri in uris):
            self._replace(self.texts.open, self.texts.open)

    def _replace(self, opened: Mapping[str, Open], changed: Iterable[str]) -> None:
        self.texts, changed = Texts(opened, self.texts.codec), list(changed)
        reports = self._reports.items()
        stale = {root for root, x in reports if x.files is None or x.files.intersection(changed)}
        self._outdated |= stale
        due = [path for path in changed if path in opened]
        stale -= {root for path in due for root in self._roots.get(path, ())}
        for path, roots in self._roots.items():
            if path in opened and stale.intersection(roots):
                due.append(path)
                stale.difference_update(roots)
        self.desk.check(due)

    def has_rules(self, texts: Texts, path: str) -> bool:
        """A rule file stays one while the keys that show it are retyped."""
        return path in self._reports or projects.is_rule_file(texts, path)

    def root(self, texts: Texts, path: str) -> str | None:
        """The rule file in which to look up the names of this file."""
        if projects.is_beside_rules(path):
            return next(iter(projects.users(texts, path)), None)
        return path if self.has_rules(texts, path) else None

    def index(self, texts: Texts, path: str, typed: bool = True) -> Index:
        """Runs on the desk. It is kept until any text changes."""
        if self._indexed is not texts:
            self._indexed, self._indexes = texts, {}
        if (path, True) not in self._indexes and (path, typed) not in self._indexes:
            self._indexes[path, typed] = Index(texts, path, typed)
        return self._indexes.get((path, True)) or self._indexes[path, typed]

    def _check(self, path: str) -> None:
        """Runs on the desk."""
        if path not in (texts := self.texts).open:
            return
        if projects.is_beside_rules(path):
            roots = projects.users(texts, path)
        else:
            roots = [path] if self.has_rules(texts, path) else []
        reports = {root: self._report(texts, root) for root in roots}
        if texts is not self.texts:
            raise Overtaken
        with suppress(RuntimeError):  # the loop has closed, so nobody waits for these
            self._loop.call_soon_threadsafe(self._checked, texts, path, reports)

    def _report(self, texts: Texts, root: str) -> Report:
        try:
            return findings.report(texts, root)
        except Exception as bug:  # old diagnostics must not pass for those of this text
            message = f"rulesrun itself has a fault here, not your rules: {bug!r}"
            fault = lsp.Diagnostic(texts.range(Place(root, 0, 0, 1)), message, source="rulesrun")
            return Report([Finding(root, fault)], None)

    def _checked(self, texts: Texts, path: str, reports: dict[str, Report]) -> None:
        if texts is not self.texts:
            self.desk.check([path] if path in self.texts.open else [])
            return
        self._roots[path] = list(reports)
        self._outdated -= reports.keys()
        self._keep(reports, {path} if reports else set())

    def _keep(self, new: dict[str, Report], paths: Iterable[str] = ()) -> None:
        """Takes these reports, drops those that no open file needs, and tells the editor."""
        old, needed = self._reports, {root for roots in self._roots.values() for root in roots}
        self._reports = {root: each for root, each in (old | new).items() if root in needed}
        gone = [each for root, each in old.items() if self._reports.get(root) is not each]
        self._publish({*paths, *(x.path for each in (*gone, *new.values()) for x in each.findings)})

    def findings(self, path: str) -> list[Finding]:
        """An edition finds its base game's mistakes again, and each is shown once."""
        reports = [each for root, each in self._reports.items() if root not in self._outdated]
        found: dict[tuple[str, str], Finding] = {}
        for each in (each for report in reports for each in report.findings if each.path == path):
            found.setdefault((str(each.diagnostic.range), each.diagnostic.message), each)
        return list(found.values())

    def _publish(self, paths: set[str]) -> None:
        for path in sorted(paths):
            opened = self.texts.open.get(path)
            uri = opened.uri if opened else self._uris.get(path) or self.texts.uri(path)
            self._uris[path] = uri
            diagnostics = [each.diagnostic for each in self.findings(path)]
            self._server.text_document_publish_diagnostics(
                lsp.PublishDiagnosticsParams(uri, diagnostics, opened.version if opened else None)
            )
