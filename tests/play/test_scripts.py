"""The terminal in other scripts: where lines break, how wide they are, and what can be typed."""

import json
import re

import pytest
from rich.text import Text
from wcwidth import wcswidth

import interpreter
from interpreter.terminal.choosing import Chooser
from interpreter.terminal.drawing import draw_view
from interpreter.terminal.looks import Looks
from interpreter.terminal.racing import assign_keys
from interpreter.terminal.wrapping import wrapped

JAPANESE = (
    "九匹の動物が、「帽子」の下に隠れています。マーリン（魔法使い）が指す動物を、ちょっと探そう！"
)
CHINESE = "九只动物藏在帽子下面。掀开“正确”的帽子，就能得到一颗星！你记得吗？"
THAI = "สัตว์เก้าตัวซ่อนอยู่ใต้หมวกเก้าใบบนฟันเฟืองสามอัน"
FRENCH = "Tu es prêt ? Alors lève « le chapeau » : vite !"


@pytest.mark.parametrize("sentence", [JAPANESE, CHINESE, THAI, FRENCH, "Dampfschifffahrtskapitän"])
def test_at_any_width_nothing_is_lost_or_too_wide_and_no_line_starts_with_a_closing_mark(sentence):
    for width in range(12, 50):
        lines = [line.plain for line in wrapped(Text(sentence), width, Text("! "))]
        assert "".join(line[2:] for line in lines).replace(" ", "") == sentence.replace(" ", "")
        assert max(map(wcswidth, lines)) <= width
        assert [line for line in lines if line[2] in "、。，」）”！？ょっ?!:»ั่้์"] == []
        assert [line for line in lines if line[-1] in "「（“«"] == []


def test_lines_without_spaces_are_filled():
    assert [line.plain for line in wrapped(Text("あいうえお。かき"), 10)] == [
        "あいうえ",
        "お。かき",
    ]


def translated(tmp_path, base, language, **names):
    words = json.dumps({language: {"names": names}}, ensure_ascii=False)
    (file := tmp_path / "game.yaml").write_text(f"extends: {base}.yaml\nwords: {words}", "utf-8")
    return interpreter.load(file, language=language)


@pytest.mark.parametrize("width", [79, 40, 24])
def test_wide_characters_line_up_in_boxes_menus_and_the_typed_line(tmp_path, width):
    names = {"left": "左の歯車", "red": "とても鮮やかで明るい赤色の帽子", "cat": JAPANESE}
    game = translated(tmp_path, "kleinemagier", "ja", **names)
    looks, state = Looks(game), game.start()
    state.play("hide owl left.1 red")
    chooser = Chooser(looks, state)
    chooser.typed = CHINESE * 3
    lines = [
        each.plain for each in draw_view(looks, state.observe(0), width) + chooser.lines(width)
    ]
    assert max(map(wcswidth, lines)) <= width
    assert lines[-1].endswith(CHINESE[-5:])
    first_boxes = [re.match("[╭│╰].*?[╮│╯]", line) for line in lines]
    assert len({wcswidth(each[0]) for each in first_boxes if each}) == 1
    assert re.sub(r"[\s│]", "", "".join(each[0] for each in first_boxes if each)).count(
        names["red"]
    )


def test_a_label_that_leaves_no_room_for_its_row_stands_over_it(tmp_path):
    game = translated(tmp_path, "nim", "ja", matches=JAPANESE)
    lines = [each.plain for each in draw_view(Looks(game), game.start().observe(0), 30)]
    assert max(map(wcswidth, lines)) <= 30
    assert JAPANESE in "".join(lines)


def colour_meant(tmp_path, typed, **names):
    game = translated(tmp_path, "kleinemagier", "pl", **names)
    return Chooser(Looks(game), game.start()).answer(f"owl l1 {typed}").text.split()[-1]


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        ("żółty", "zolty"),
        ("żółty", "ŻÓŁ"),
        ("grøn", "gron"),
        ("weiß", "WEISS"),
        ("kırmızı", "KIRMIZI"),
        ("İnci", "inci"),
        ("đỏ", "do"),
        ("blæk", "blaek"),
        ("l’œil d’or", "l'oeil d'or"),
        ("žlutá", "ｚｌｕｔａ"),
        ("жёлтый", "ЖЕЛТЫЙ"),
        ("κίτρινος", "ΚΙΤΡΙΝΟΣ"),
        ("أَصْفَر", "اصفر"),
        ("イエロー", "ｲｴﾛｰ"),
        ("黄", "２"),
        ("أصفر", "٢"),
    ],
)
def test_a_word_is_typed_without_its_marks(tmp_path, word, typed):
    assert colour_meant(tmp_path, typed, yellow=word) == "yellow"


def test_an_exact_word_wins_and_a_bare_one_must_fit_only_one(tmp_path):
    names = {"red": "łoś", "yellow": "los", "green": "Los"}
    assert [colour_meant(tmp_path, word, **names) for word in names.values()] == list(names)
    assert colour_meant(tmp_path, "ŁOŚ", **names) == "red"
    with pytest.raises(interpreter.IllegalMove, match="łoś, loś"):
        colour_meant(tmp_path, "los", red="łoś", yellow="loś")


def test_the_word_on_the_screen_wins_over_another_items_name_in_the_file(tmp_path):
    game = translated(tmp_path, "kleinemagier", "pl", red="green", green="red")
    chooser = Chooser(Looks(game), game.start())
    assert chooser.answer("owl l1 green").text == "hide owl left.1 red"
    chooser.answer("owl l1")
    chooser.press("right")
    assert chooser.answer("").text == "hide owl left.1 red"


def test_a_command_is_typed_without_its_marks(rulesrun):
    command = ("tictactoe", "--lang", "de", "--bots", "human,human", "--json")
    assert json.loads(rulesrun(*command, typed="a1\nb1\nZURUCK\nｅｎｄｅ\nc1\n")[1])["moves"] == 1


@pytest.mark.parametrize(("word", "key"), [("取る", "a"), ("łap", "l"), ("взять", "в")])
def test_a_race_key_takes_one_press(tmp_path, word, key):
    (tmp_path / "race.yaml").write_text(
        "format: 1\nname: Race\nplayers: 2\nactions: {grab: win player}\n"
        "flow: race everyone to grab until false\n"
    )
    assert [*assign_keys(Looks(translated(tmp_path, "race", "pl", grab=word)), ["grab"], [0])] == [
        key
    ]
