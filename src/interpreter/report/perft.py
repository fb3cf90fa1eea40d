"""The report of a count of move sequences."""

from __future__ import annotations

from interpreter.analysis.perft import Counts
from interpreter.report import blocks as b
from interpreter.wording import Words


def sequences(words: Words, found: Counts, scenario: str | None, divide: bool) -> b.Document:
    values = {"game": words.title, "count": found.counts[-1], "depth": len(found.counts)}
    if scenario is None:
        answer = words.phrase("perft_answer", **values)
    else:
        answer = words.phrase("perft_answer_from", **values, scenario=scenario)
    header = words.phrase("perft_sequences")
    lengths = [[words.number(n), words.number(count)] for n, count in enumerate(found.counts, 1)]
    blocks = [b.Tabular([words.phrase("perft_length"), header], lengths, "rr")]
    if divide and found.divide:
        rows: list[list[str | b.Toned]] = [
            [b.Toned(move, "typed"), words.number(counts[-1])]
            for move, counts in found.divide.items()
        ]
        blocks.append(b.Tabular([words.phrase("perft_first_move"), header], rows, "lr"))
    return b.Document(answer, blocks, words=words)
