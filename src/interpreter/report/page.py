"""Writes a report as one HTML page, with no script and nothing to fetch."""

from __future__ import annotations

from html import escape
from itertools import groupby, zip_longest
from pathlib import Path

from interpreter.diagnostics import printable
from interpreter.report import charts
from interpreter.report.blocks import (
    Block,
    Code,
    Heading,
    Histogram,
    Paragraph,
    Report,
    Sweep,
    Table,
    Toned,
)

_PAGE = """<!doctype html>
<html lang="en">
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
<p class="answer">{answer}</p>
<p class="setting">{setting}</p>
</header>
<main>
{body}
</main>
<footer>
<h2>To reproduce this</h2>
<pre>{command}</pre>
</footer>
</body>
</html>
"""


def page(report: Report, command: str) -> str:
    parts = []
    for tiles, group in groupby(report.blocks, lambda each: isinstance(each, Histogram | Sweep)):
        blocks = list(group)
        small = tiles and len(blocks) > 1
        written = "\n".join(_block(each, small) for each in blocks)
        parts.append(f'<div class="charts">\n{written}\n</div>' if small else written)
    return _PAGE.format(
        title=_text(report.title),
        style=Path(__file__).with_name("page.css").read_text(encoding="utf-8"),
        answer=_text(report.answer),
        setting=_text(report.setting),
        body="\n".join(parts),
        command=_text(command),
    )


def _text(text: str | Toned) -> str:
    if isinstance(text, Toned):
        return f'<span class="{text.tone}">{_text(text.text)}</span>'
    return escape("\n".join(map(printable, text.split("\n"))))


def _block(block: Block, small: bool) -> str:
    match block:
        case Heading(text, level, badge):
            return f"<h{level}>{_text(text)}{f' {_text(badge)}' if badge else ''}</h{level}>"
        case Paragraph(text, quiet):
            return f"<p>{_text(Toned(text, 'quiet') if quiet else text)}</p>"
        case Code(text):
            return f"<pre>{_text(text)}</pre>"
        case Table():
            return _table(block)
    svg, description = charts.draw(block, small)
    return f'<figure role="img" aria-label="{_text(description)}">{svg}</figure>'


def _table(table: Table) -> str:
    lines = []
    for tag, row in (("th", table.header), *(("td", row) for row in table.rows)):
        cells = zip_longest(row, table.align[: len(row)], fillvalue="l")
        written = (f'<{tag} class="{side}">{_text(cell)}</{tag}>' for cell, side in cells)
        lines.append(f"<tr>{''.join(written)}</tr>" if any(row) else "")
    return '<div class="table"><table>\n{}\n</table></div>'.format("\n".join(lines))
