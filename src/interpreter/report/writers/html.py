"""Writes a document as one HTML page, with no script and nothing to fetch."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, zip_longest
from pathlib import Path
from typing import assert_never

from interpreter.report import blocks as b
from interpreter.report.sentences import say
from interpreter.report.writers import bars, inline
from interpreter.wording import Phrases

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
<h1>{heading}</h1>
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


MOST_STACKED = 4  # columns of figures that fit a phone, under their row's label


def write(document: b.Document, command: str) -> str:
    """`command` is the command line that makes this page again."""
    words, page = document.words, _Writer(document.words)
    leads = {"answer": document.answer, "setting": document.setting}
    header = [f'<p class="{kind}">{page.text(text)}</p>' for kind, text in leads.items() if text]
    header += [f"<p>{page.prose(paragraph)}</p>" for paragraph in document.opening]
    return _PAGE.format(
        language=inline.verbatim(words.language.replace("_", "-")),
        direction=words.direction,
        title=inline.verbatim(document.title),
        heading=page.text(document.title),
        style=Path(__file__).with_name("page.css").read_text(encoding="utf-8"),
        header="\n".join(header),
        body=page.blocks(document.blocks),
        reproduce=page.text(say(words, "to_reproduce")),
        command=inline.verbatim(command),
    )


class _Writer:
    def __init__(self, words: Phrases) -> None:
        self.words = words

    def text(self, text: str | b.Toned) -> str:
        match text:
            case b.Toned(typed, "typed"):
                return inline.code(typed)
            case b.Toned(said, tone):
                return f'<span class="{tone}">{self.prose(said)}</span>'
        return self.prose(text)

    def prose(self, prose: b.Prose) -> str:
        runs, direction = b.runs(prose), self.words.direction
        plain = "".join(run if isinstance(run, str) else run.text for run in runs)
        if is_foreign := inline.is_foreign(plain, direction):
            direction = "ltr"
        written = "".join(
            inline.running(run, direction)
            if isinstance(run, str)
            else f"<em>{inline.running(run.text, direction)}</em>"
            for run in runs
        )
        return inline.left_to_right(written) if is_foreign else written

    def blocks(self, blocks: Sequence[b.Block]) -> str:
        parts = []
        for are_tiles, group in groupby(blocks, lambda x: isinstance(x, b.Histogram | b.Sweep)):
            written = "\n".join(map(self._block, group))
            parts.append(f'<div class="charts">\n{written}\n</div>' if are_tiles else written)
        return "\n".join(parts)

    def _block(self, block: b.Block) -> str:
        match block:
            case b.Heading(text, level, badge):
                badged = f"{self.text(text)} {self.text(badge)}" if badge else self.text(text)
                return f"<h{level}>{badged}</h{level}>"
            case b.Paragraph(prose, quiet):
                said = self.prose(prose)
                return f'<p><span class="quiet">{said}</span></p>' if quiet else f"<p>{said}</p>"
            case b.Entry(title, lead, cite):
                name = say(self.words, "entry_title", title=title) if title and lead else title
                rest = f"{self.text(lead)} {self.text(b.Toned(cite, 'quiet'))}"
                return f"<p><strong>{self.text(name)}</strong> {rest}</p>"
            case b.Bullets():
                return self._bullets(block)
            case b.Note(prose):
                return f"<blockquote>{self.prose(prose)}</blockquote>"
            case b.Code(text):
                return f"<pre>{inline.verbatim(text)}</pre>"
            case b.Drawing(svg=svg):
                return f'<figure class="drawing">{svg}</figure>'
            case b.Tabular():
                return self._table(block)
            case b.Beside(left, right, coloured):
                columns = "".join(f"<div>\n{self.blocks(side)}\n</div>" for side in (left, right))
                return f'<div class="{"beside coloured" if coloured else "beside"}">{columns}</div>'
            case b.Bars():
                return self._figure(block.title, bars.bars(block, self.text))
            case b.Effects():
                return self._figure(block.title, bars.effects(block, self.text))
            case b.Histogram():
                return self._plot(block, say(self.words, "share_of_games"), block.label)
            case b.Sweep():
                return self._plot(block, block.label, block.parameter)
            case _:
                assert_never(block)

    def _figure(self, title: str, content: str) -> str:
        caption = f"<figcaption>{self.text(title)}</figcaption>"
        return f'<figure class="chart">{caption}\n{content}\n</figure>'

    def _plot(self, chart: b.Histogram | b.Sweep, upward: str, across: str) -> str:
        from interpreter.report.writers import charts

        about = inline.verbatim(say(self.words, "chart", upward=upward, across=across))
        plot = f'<div role="img" aria-label="{about}">{charts.draw(chart, self.words)}</div>'
        legend = bars.series_legend(list(chart.series), self.text)
        return self._figure(upward, f'{legend}{plot}<p class="axis">{self.text(across)}</p>')

    def _bullets(self, bullets: b.Bullets) -> str:
        written, level = "", -1
        for depth, prose in bullets.points:
            written += "<ul>" * (depth - level) + "</ul>" * (level - depth)
            written, level = f"{written}<li>{self.prose(prose)}", depth
        return written + "</ul>" * (level + 1)

    def _table(self, table: b.Tabular) -> str:
        lines = []
        for tag, row in (("th", table.header), *(("td", row) for row in table.rows)):
            cells = zip_longest(row, table.align[: len(row)], fillvalue="l")
            written = (f'<{tag} class="{side}">{self.text(cell)}</{tag}>' for cell, side in cells)
            lines.append(f"<tr>{''.join(written)}</tr>" if any(row) else "")
        rows = "\n".join(lines)
        return f'<div class="table"><table{_on_a_phone(table)}>\n{rows}\n</table></div>'


def _on_a_phone(table: b.Tabular) -> str:
    """The attributes by which the style sheet rearranges a table that would be too wide there."""
    figures = table.align.count("r")
    if table.align.startswith("r"):
        return ' class="numbered"'
    if len(table.header) > 3 and 1 < figures <= MOST_STACKED:
        return f' class="stacked" style="--narrow:{figures - 1}"'
    return ""
