"""Writes a document as one HTML page, with no script and nothing to fetch."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from itertools import groupby, zip_longest
from pathlib import Path
from typing import assert_never

from interpreter.diagnostics import printable
from interpreter.report import blocks as b
from interpreter.report.writers import charts

_PAGE = """<!doctype html>
<html lang="{language}" dir="{direction}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<header>
<h1>{title}</h1>
{header}
</header>
<main>
{body}
</main>
<footer>
<h2>{reproduce}</h2>
<pre>{command}</pre>
</footer>
</body>
</html>
"""


def write(document: b.Document, command: str) -> str:
    """`command` is the command line that makes this page again."""
    leads = {"answer": document.answer, "setting": document.setting}
    header = [f'<p class="{kind}">{_text(text)}</p>' for kind, text in leads.items() if text]
    header += [f"<p>{_prose(paragraph)}</p>" for paragraph in document.opening]
    return _PAGE.format(
        language=_text(document.words.language),
        direction=getattr(document.words, "direction", "ltr"),
        title=_text(document.title),
        style=Path(__file__).with_name("page.css").read_text(encoding="utf-8"),
        header="\n".join(header),
        body=_blocks(document.blocks),
        reproduce=_text(document.words.phrase("report_to_reproduce")),
        command=_text(command),
    )


def _text(text: str | b.Toned | b.Emphasis) -> str:
    if isinstance(text, b.Toned):
        return f'<span class="{text.tone}">{_text(text.text)}</span>'
    if isinstance(text, b.Emphasis):
        return f"<em>{_text(text.text)}</em>"
    return escape("\n".join(map(printable, text.split("\n"))))


def _prose(prose: b.Prose) -> str:
    return "".join(map(_text, b.runs(prose)))


def _blocks(blocks: Sequence[b.Block]) -> str:
    parts = []
    for tiles, group in groupby(blocks, lambda x: isinstance(x, b.Histogram | b.Sweep)):
        alike = list(group)
        small = tiles and len(alike) > 1
        written = "\n".join(_block(each, small) for each in alike)
        parts.append(f'<div class="charts">\n{written}\n</div>' if small else written)
    return "\n".join(parts)


def _block(block: b.Block, small: bool) -> str:
    match block:
        case b.Heading(text, level, badge):
            return f"<h{level}>{_text(text)}{f' {_text(badge)}' if badge else ''}</h{level}>"
        case b.Paragraph(prose, quiet):
            written = _prose(prose)
            return f'<p><span class="quiet">{written}</span></p>' if quiet else f"<p>{written}</p>"
        case b.Entry(title, lead, cite):
            name = _text(f"{title}:" if title and lead else title)
            return f"<p><strong>{name}</strong> {_text(lead)} {_text(b.Toned(cite, 'quiet'))}</p>"
        case b.Bullets():
            return _bullets(block)
        case b.Note(prose):
            return f"<blockquote>{_prose(prose)}</blockquote>"
        case b.Code(text):
            return f"<pre>{_text(text)}</pre>"
        case b.Drawing(svg=svg):
            return f'<figure class="drawing">{svg}</figure>'
        case b.Tabular():
            return _table(block)
        case b.Beside(left, right):
            columns = "".join(f"<div>\n{_blocks(side)}\n</div>" for side in (left, right))
            return f'<div class="beside">{columns}</div>'
        case b.Histogram() | b.Rates() | b.Sweep() | b.Effects():
            svg, description = charts.draw(block, small)
            return f'<figure role="img" aria-label="{_text(description)}">{svg}</figure>'
        case _:
            assert_never(block)


def _bullets(bullets: b.Bullets) -> str:
    written, level = "", -1
    for depth, prose in bullets.points:
        written += "<ul>" * (depth - level) + "</ul>" * (level - depth) + f"<li>{_prose(prose)}"
        level = depth
    return written + "</ul>" * (level + 1)


def _table(table: b.Tabular) -> str:
    lines = []
    for tag, row in (("th", table.header), *(("td", row) for row in table.rows)):
        cells = zip_longest(row, table.align[: len(row)], fillvalue="l")
        written = (f'<{tag} class="{side}">{_text(cell)}</{tag}>' for cell, side in cells)
        lines.append(f"<tr>{''.join(written)}</tr>" if any(row) else "")
    return '<div class="table"><table>\n{}\n</table></div>'.format("\n".join(lines))
