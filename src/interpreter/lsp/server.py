"""The Language Server Protocol, on standard input and output."""

from __future__ import annotations

import asyncio
import gc
import logging
import os
import sys
from collections.abc import Callable
from functools import cached_property
from importlib.metadata import version
from typing import Protocol, TypeVar

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcContentModified, JsonRpcException
from pygls.lsp.server import LanguageServer

from interpreter.lsp import colours, completion, hover, outline, projects, renaming
from interpreter.lsp.index import uses
from interpreter.lsp.session import Session
from interpreter.lsp.texts import Place, Texts, path_of

WATCHED = "**/*.{yaml,yml,po,csv,tsv,txt,xlsx,ods}"
REFUSED = lsp.LSPErrorCodes.RequestFailed
Answer = TypeVar("Answer")


class Pointing(Protocol):
    text_document: lsp.TextDocumentIdentifier
    position: lsp.Position


class Server(LanguageServer):
    was_shut_down = False

    @cached_property
    def session(self) -> Session:
        return Session(self)

    async def about_file(self, uri: str, job: Callable[[Texts, str], Answer]) -> Answer | None:
        """What an editor asks by itself. It waits for the checks, and lapses with an edit."""
        path, session = path_of(uri), self.session
        asked = session.texts.open.get(path)

        def work() -> Answer | None:
            if (texts := session.texts).open.get(path) is not asked:
                raise JsonRpcContentModified
            return job(texts, path) if session.has_rules(texts, path) else None

        return await asyncio.wrap_future(session.desk.ask(work, urgent=False))

    async def at_cursor(
        self, params: Pointing, job: Callable[[Texts, str, Place], Answer]
    ) -> Answer | None:
        """The job gets the rule file to look in, which for a sheet or catalogue is another."""
        path, texts = path_of(params.text_document.uri), self.session.texts

        def work() -> Answer | None:
            root = self.session.root(texts, path)
            try:
                return job(texts, root, texts.cursor(path, params.position)) if root else None
            except renaming.Refusal as reason:
                raise JsonRpcException(f"Not renamed: {reason}", REFUSED) from None

        return await asyncio.wrap_future(self.session.desk.ask(work, urgent=True))


# Whole texts, since pygls would count lines at separators that no editor does, such as U+2028.
server = Server("rulesrun", version("rulesrun"), lsp.TextDocumentSyncKind.Full)


def serve() -> int:
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_fault)
    # Reading one message takes the interpreter from a running check about six times. At the usual
    # 5 ms for each, the messages of quick typing pile up.
    sys.setswitchinterval(0.0002)
    # A search for cycles stops everything. So young objects are searched in small helpings, the
    # libraries' never, and all others mostly while the desk is idle.
    gc.freeze()
    gc.set_threshold(2_000, 10, 100)
    # pygls closes what it writes to, and standard output must outlast it.
    server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    return int(not server.was_shut_down)


def _is_fault(record: logging.LogRecord) -> bool:
    """A refused rename and a lapsed question are answers, and need no traceback in the log."""
    problem = record.exc_info[1] if record.exc_info else None
    return record.levelno >= logging.ERROR and not isinstance(problem, JsonRpcException)


@server.feature(lsp.SHUTDOWN)
def _shutdown(_: None) -> None:
    server.was_shut_down = True


@server.feature(lsp.INITIALIZED)
def _initialized(_: lsp.InitializedParams) -> None:
    workspace = server.client_capabilities.workspace
    watching = workspace.did_change_watched_files if workspace else None
    if watching and watching.dynamic_registration:
        options = lsp.DidChangeWatchedFilesRegistrationOptions([lsp.FileSystemWatcher(WATCHED)])
        wish = lsp.Registration("files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(lsp.RegistrationParams([wish]))


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: lsp.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    server.session.edited(document.uri, document.text, document.version)


@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: lsp.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    text = server.workspace.get_text_document(uri).source
    server.session.edited(uri, text, params.text_document.version)


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: lsp.DidCloseTextDocumentParams) -> None:
    server.session.closed(params.text_document.uri)


@server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed_on_disk(params: lsp.DidChangeWatchedFilesParams) -> None:
    server.session.changed_on_disk(change.uri for change in params.changes)


@server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
async def _quick_fixes(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    await server.about_file(params.text_document.uri, lambda *_: None)  # waits for the checks
    uri, wanted = params.text_document.uri, params.range
    return [
        lsp.CodeAction(
            f"Change to `{fix.new_text}`",
            lsp.CodeActionKind.QuickFix,
            [diagnostic],
            is_preferred=True,
            edit=lsp.WorkspaceEdit({uri: [fix]}),
        )
        for _, diagnostic, fix in server.session.findings(path_of(uri))
        if fix and diagnostic.range.start <= wanted.end and wanted.start <= diagnostic.range.end
    ]


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
async def _hover(params: lsp.HoverParams) -> lsp.Hover | None:
    return await server.at_cursor(
        params, lambda texts, root, cursor: hover.hover(server.session.index(texts, root), cursor)
    )


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions([".", "{"]))
async def _completion(params: lsp.CompletionParams) -> list[lsp.CompletionItem] | None:
    def work(texts: Texts, root: str, cursor: Place) -> list[lsp.CompletionItem] | None:
        return completion.complete(texts, cursor) if root == cursor.path else None

    return await server.at_cursor(params, work)


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
async def _definition(params: lsp.DefinitionParams) -> list[lsp.Location] | None:
    def work(texts: Texts, root: str, cursor: Place) -> list[lsp.Location]:
        return [*map(texts.location, server.session.index(texts, root).definitions(cursor))]

    return await server.at_cursor(params, work)


@server.feature(lsp.TEXT_DOCUMENT_REFERENCES)
async def _references(params: lsp.ReferenceParams) -> list[lsp.Location] | None:
    def work(texts: Texts, root: str, cursor: Place) -> list[lsp.Location]:
        family = projects.family(texts, root, server.session.folders)
        found = uses([server.session.index(texts, each) for each in family], cursor).mentions
        left_out = "" if params.context.include_declaration else "declares"
        return [texts.location(place) for place, each in found.items() if each.role != left_out]

    return await server.at_cursor(params, work)


@server.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
async def _prepare_rename(params: lsp.PrepareRenameParams) -> lsp.PrepareRenamePlaceholder | None:
    def work(texts: Texts, root: str, cursor: Place) -> lsp.PrepareRenamePlaceholder:
        mention = renaming.prepare(server.session.index(texts, root), cursor)
        return lsp.PrepareRenamePlaceholder(texts.range(mention.place), mention.name)

    return await server.at_cursor(params, work)


@server.feature(lsp.TEXT_DOCUMENT_RENAME, lsp.RenameOptions(prepare_provider=True))
async def _rename(params: lsp.RenameParams) -> lsp.WorkspaceEdit | None:
    def work(texts: Texts, root: str, cursor: Place) -> lsp.WorkspaceEdit:
        texts = texts.changed({})  # files on disk are read afresh
        edits = renaming.rename(texts, root, cursor, params.new_name, server.session.folders)
        changes: dict[str, list[lsp.TextEdit]] = {}
        for place, text in sorted(edits.items()):
            edit = lsp.TextEdit(texts.range(place), text.replace("\n", texts.newline(place.path)))
            changes.setdefault(texts.uri(place.path), []).append(edit)
        return lsp.WorkspaceEdit(changes)

    return await server.at_cursor(params, work)


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
async def _outline(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol] | None:
    return await server.about_file(params.text_document.uri, outline.outline)


@server.feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, colours.LEGEND)
async def _colours(params: lsp.SemanticTokensParams) -> lsp.SemanticTokens | None:
    return await server.about_file(
        params.text_document.uri,
        lambda texts, path: colours.colours(server.session.index(texts, path, typed=False)),
    )
