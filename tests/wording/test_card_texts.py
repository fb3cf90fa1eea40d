"""What is printed on a card is wording: said, and translated like the rest."""

import pytest
from pseudo import leaks, write_pseudo

import interpreter

SHEET = "Name,Cost,Text\nKing's Court,7,Play it {twice}.\nFarm,2,\n"
GAME = """\
format: 1
players: 1
components:
  Card: {sheet: market.csv, texts: [text]}
actions:
  buy:
    text: "{player} buys {card} for {card.cost}. {card.text}"
    choose: {card: Card}
flow: ask 1 to buy
words:
  de:
    names: {kings_court: {word: Hofstaat, text: Spiele sie zweimal.}}
"""


@pytest.fixture
def market(tmp_path):
    (tmp_path / "market.csv").write_text(SHEET)
    (tmp_path / "market.yaml").write_text(GAME)
    return tmp_path / "market.yaml"


def bought(file, card, language=None):
    game = interpreter.load(file, language=language)
    assert game.warnings == []
    state = game.start()
    state.play(f"buy {card}")
    return state.events(0)[0]["text"]


def test_a_title_is_the_cards_word_and_its_text_stays_text(market):
    assert bought(market, "kings_court") == "Player 1 buys King's Court for 7. Play it {twice}."
    assert bought(market, "farm") == "Player 1 buys Farm for 2."
    assert (
        bought(market, "kings_court", "de") == "Spieler 1 buys Hofstaat for 7. Spiele sie zweimal."
    )


def test_a_catalogue_has_the_texts_of_a_sheet_and_they_lapse_with_it(market):
    write_pseudo(market, market.parent)
    assert leaks(bought(market, "kings_court", "qps")) == ["twice"]
    (market.parent / "market.csv").write_text(SHEET.replace("Play", "Use"))
    assert leaks(bought(market, "kings_court", "qps")) == ["Use", "it", "twice"]


def test_the_code_on_a_card_is_nothing_to_translate(market):
    (market.parent / "market.csv").write_text("Name,Cost,Text,Effect\nKing's Court,7,Wins.,win 1\n")
    market.write_text(GAME.replace("texts: [text]", "texts: [text], steps: [effect]"))
    write_pseudo(market, market.parent)
    catalogue = (market.parent / "market.qps.po").read_text("utf-8")
    assert 'msgid "Wins."' in catalogue
    assert "win 1" not in catalogue
    assert "court.effect" not in catalogue
