"""Damages a rule file as typing does, and asks all that an editor can about it."""

import re

from sweeping import on_disk

from interpreter.lsp import colours, completion, findings, hover, outline, projects, renaming
from interpreter.lsp.index import Index, uses
from interpreter.lsp.texts import Place

TYPED = [
    *"\"'[]{}():,.#|>&*-!?\t\\ä🎲\u2028\u0301\ufeff\0",
    "\n",
    "\n  ",
    ": ",
    "- ",
    " for ",
    "<<: ",
]


def damaged(text, chance):
    """With where the last change was made."""
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(text) + 1)
        line_end = at + len(re.match(r"[^\r\n]*", text[at:])[0])
        text = chance.choice(
            [
                text[:at],
                text[:at] + text[line_end:],
                text[:at] + text[at + chance.randint(1, 60) :],
                text[:at] + chance.choice(TYPED) + text[at:],
                text[:at] + chance.choice(TYPED) + text[line_end:],
                text[:at] + text[chance.randrange(len(text) + 1) :][:40] + text[at:],
            ]
        )
    return text, at


def probe(path, text, at, chance, root):
    """No question may fail, and each range must lie in the text."""
    texts = on_disk().changed({path: text})
    lines = texts.lines(path)

    def within(where):
        assert where.start <= where.end and where.end.line < len(lines), where
        assert where.end.character <= len(lines[where.end.line].encode("utf-16-le")) // 2 + 1

    def nested(symbols):
        for each in symbols:
            within(each.selection_range)
            assert each.range.start <= each.selection_range.start and each.name.strip()
            assert each.selection_range.end <= each.range.end  # or VS Code drops the whole outline
            nested(each.children)

    projects.is_rule_file(texts, root)
    for each in findings.report(texts, root).findings:
        if each.path == path:
            within(each.diagnostic.range)
    index = Index(texts, root)
    nested(outline.outline(texts, root) if root == path else ())
    assert min(colours.colours(index).data, default=0) >= 0
    before = re.split(r"\r\n?|\n", text[:at])
    cursors = [(len(before) - 1, len(before[-1]))]
    for number in chance.choices(range(len(lines)), k=40):
        cursors.append((number, chance.randint(0, len(lines[number]))))
    places = [Place(path, number, column, column) for number, column in cursors]
    for cursor in places:
        if said := hover.hover(index, cursor):
            within(said.range)
        for each in (*index.definitions(cursor), *uses([index], cursor).mentions):
            texts.location(each)
    for cursor in places[:3] if root == path else ():
        for item in completion.complete(texts, cursor)[:1]:
            within(item.text_edit.range)
    for cursor in [each for each in places if index.symbols(each)][:1]:
        try:
            renaming.rename(texts, root, cursor, "anders", [])
        except renaming.Refusal as reason:
            assert str(reason)
