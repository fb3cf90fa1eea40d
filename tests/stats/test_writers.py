"""One document, through each of the three writers."""

from rich.console import Console

from interpreter.report import blocks as b
from interpreter.report.writers import html, markdown, text

SHEET = b.Document(
    "Tic <tac>",
    [
        b.Heading("Moves", ruled=True),
        b.Entry("mark", "Take a *free* cell.", "(p. 2)"),
        b.Bullets(
            [
                (0, ["If ", b.Emphasis("cell"), " is empty, and only then:"]),
                (1, "1. fill it"),
                (0, "Pass."),
            ]
        ),
        b.Note("Assumed: no \x1b[2J undo."),
    ],
    opening=["For 2."],
)


def test_text_hangs_long_points_under_their_bullets():
    assert text.write(SHEET, Console(width=30, color_system=None)).split("\n") == [
        "Tic <tac>",
        "For 2.",
        "",
        "Moves",
        "=====",
        "",
        "mark: Take a *free* cell. (p.",
        "2)",
        "  - If cell is empty, and only",
        "    then:",
        "    - 1. fill it",
        "  - Pass.",
        "  ! Assumed: no \\x1b[2J undo.",
    ]


def test_markdown_escapes_what_would_be_markup():
    assert markdown.write(SHEET).split("\n\n") == [
        r"# Tic \<tac\>",
        "For 2.",
        "## Moves",
        r"**mark**: Take a \*free\* cell. (p. 2)",
        "- If *cell* is empty, and only then:\n  - 1\\. fill it\n- Pass.",
        r"> Assumed: no \\x1b\[2J undo.",
    ]


def test_markdown_keeps_cells_and_code_within_their_bounds():
    table = b.Tabular(["", "n"], [["a|b\nc", b.Toned("7", "bad")]], "lr")
    assert markdown.write(b.Document("T", [table, b.Code("```\nx")])).split("\n\n")[1:] == [
        "|  | n |\n| --- | --: |\n| a\\|b c | 7 |",
        "``````\n```\nx\n``````",
    ]


def test_html_nests_lists_and_escapes_text():
    page = html.write(SHEET, "rulesrun")
    assert "<h1>Tic &lt;tac&gt;</h1>" in page
    assert "only then:<ul><li>1. fill it</ul><li>Pass.</ul>" in page
    assert "If <em>cell</em> is" in page
    assert "\x1b" not in page


def test_columns_stand_side_by_side_on_a_page_and_follow_each_other_in_text():
    both = b.Document("T", [b.Beside([b.Paragraph("west")], [b.Paragraph("east")])])
    assert text.write(both, Console(color_system=None)) == "T\n  west\n  east"
    columns = '<div class="beside"><div><p>west</p></div><div><p>east</p></div></div>'
    assert columns in html.write(both, "rulesrun").replace("\n", "")


def test_japanese_wraps_without_spaces_and_no_line_starts_with_a_stop():
    sheet = b.Document("T", [b.Bullets([(0, "帽子を取る。次の人の番です。")])])
    lines = text.write(sheet, Console(width=14, color_system=None)).split("\n")
    assert lines[1:] == ["  - 帽子を取", "    る。次の人", "    の番です。"]
