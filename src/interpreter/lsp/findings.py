"""What `rulesrun check` finds, as an editor's diagnostics and quick fixes."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from lsprotocol import types as lsp

from interpreter.diagnostics import Diagnostic, OptionError, RulesError, Source, Span
from interpreter.game import Options
from interpreter.lsp.texts import Place, Texts
from interpreter.read import read_rules, sheet_files
from interpreter.testing import checking

SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}


class Finding(NamedTuple):
    path: str
    diagnostic: lsp.Diagnostic
    fix: lsp.TextEdit | None = None


class Report(NamedTuple):
    """`files` are all that were read, or None if the reading broke off."""

    findings: list[Finding]
    files: set[str] | None


def mistakes(texts: Texts, path: str) -> tuple[list[Diagnostic], set[str] | None]:
    read = None
    try:
        with texts.reading():
            rules = read_rules(path)
            read = {texts.path(str(each)) for each in rules.files}
            return checking.mistakes(rules, Options()), read
    except OptionError as problem:
        return [Diagnostic(Span(Source(path, ""), 1, 1), str(problem))], read
    except RulesError as problem:
        return problem.diagnostics, read


def report(texts: Texts, path: str) -> Report:
    found, read = mistakes(texts, path)
    return Report([_finding(texts, each) for each in found], read)


def _finding(texts: Texts, mistake: Diagnostic) -> Finding:
    place, where = _shown_at(texts, mistake.span)
    notes = [
        lsp.DiagnosticRelatedInformation(texts.location(_shown_at(texts, span)[0]), label)
        for span, label in mistake.notes
    ]
    diagnostic = lsp.Diagnostic(
        texts.range(place),
        "\n".join(filter(None, [where + mistake.message, mistake.to_json()["hint"]])),
        SEVERITIES[mistake.severity],
        source="rulesrun",
        related_information=notes or None,
    )
    return Finding(place.path, diagnostic, None if where else _fix(texts, place, mistake))


def _shown_at(texts: Texts, span: Span) -> tuple[Place, str]:
    """An editor cannot show a workbook, so its mistakes stand where the rule file names it."""
    if not (cell := span.source.cell) or not sheet_files.is_workbook(cell.name):
        return texts.place(span), ""
    written = next(each.written for each in cell.named_in.sheets if each.name == cell.name)
    lines = enumerate(cell.named_in.lines, 1)
    naming = ((n, line) for n, line in lines if written in line.partition(" #")[0])
    number, line = next(naming, (1, written))
    named = Span(cell.named_in, number, line.index(written) + 1, len(written))
    return texts.place(named), f"{written}, {cell.address}: "


def _fix(texts: Texts, place: Place, mistake: Diagnostic) -> lsp.TextEdit | None:
    """A span may hold more than the slip, as in `Card.wich.cost` or `{anmal}`."""
    if not (meant := re.match("did you mean `([^`]+)`", mistake.hint)):
        return None
    typed, name = texts.at(place), meant[1]
    whole = re.finditer(r"[^\s\"'{](?:.*[^\s\"'}])?", typed)
    words = re.finditer(r"[^\s\"'{}\[\]().,:+/]+", typed)
    parts = [part for part in (*whole, *words) if part[0] != name]
    quoted = [part for part in parts if f"`{part[0]}`" in mistake.message and "." not in part[0]]
    if not parts:
        return None
    slip = max(
        parts if "." in name else quoted or parts,
        key=lambda part: SequenceMatcher(None, part[0].lower()[:80], name.lower()).ratio(),
    )
    inside = place._replace(start=place.start + slip.start(), end=place.start + slip.end())
    return lsp.TextEdit(texts.range(inside), name)
