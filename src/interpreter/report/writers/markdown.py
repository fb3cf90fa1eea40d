"""Writes a document as Markdown. Charts are left out; the tables hold their figures."""

from __future__ import annotations

import re
from itertools import zip_longest
from typing import assert_never

from interpreter.diagnostics import printable
from interpreter.report import blocks as b

MARKUP = re.compile(r"[\\`*_\[\]<>#|~&$]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def write(document: b.Document) -> str:
    opening = map(_prose, (document.answer, document.setting, *document.opening))
    parts = [f"# {_text(document.title)}", *opening, *map(_block, document.blocks)]
    return "\n\n".join(filter(None, parts))


def _text(text: str | b.Toned | b.Emphasis) -> str:
    if isinstance(text, b.Toned):
        return _text(text.text)
    if isinstance(text, b.Emphasis):
        return f"*{_text(text.text)}*"
    return MARKUP.sub(r"\\\g<0>", printable(text.replace("\n", " ")))


def _prose(prose: b.Prose) -> str:
    return "".join(map(_text, b.runs(prose)))


def _block(block: b.Block) -> str:
    match block:
        case b.Heading(text, level, badge):
            return f"{'#' * level} {_text(text)}" + (f" ({_text(badge)})" if badge else "")
        case b.Paragraph(prose):
            return _prose(prose)
        case b.Entry(title, lead, cite):
            name = title and f"**{_text(title)}**{':' if lead else ''}"
            return " ".join(filter(None, [name, _text(lead), _text(cite)]))
        case b.Bullets(points):
            return "\n".join(f"{'  ' * depth}- {_prose(prose)}" for depth, prose in points)
        case b.Note(prose):
            return f"> {_prose(prose)}"
        case b.Code(text) | b.Drawing(text):
            # No line of the text can end a fence that is longer than its longest run of backticks.
            fence = "```" + max(re.findall("`+", text), key=len, default="")
            return "\n".join([fence, *map(printable, text.split("\n")), fence])
        case b.Tabular(header, rows, align):
            sides = ["--:" if side == "r" else "---" for _, side in zip_longest(header, align)]
            lines = [map(_text, header), sides, *(map(_text, row) for row in rows)]
            return "\n".join(f"| {' | '.join(line)} |" for line in lines)
        case b.Beside(left, right):
            return "\n\n".join(filter(None, map(_block, (*left, *right))))
        case b.Histogram() | b.Bars() | b.Sweep() | b.Effects():
            return ""
        case _:
            assert_never(block)
