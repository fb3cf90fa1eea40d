"""The scenarios of the two HABA games cite their rulebooks, and catch a slip in any clause."""

from pathlib import Path

import pytest

from interpreter.analysis.setups import count_setups
from interpreter.diagnostics import Source
from interpreter.game import Game, Options
from interpreter.model import model_of
from interpreter.read import Trial, data_folder, read_rules, rules_from_sources
from interpreter.testing import checking, checks, suite
from interpreter.testing.scenarios import by_setting

READINGS = {"hexherbei": Path(__file__).with_name("hexherbei_readings.yaml")}
SLIPS = {
    "kleinemagier": [
        ("default: 26", "default: 25"),
        ("default: 30", "default: 31"),
        ("default: [two, two, three, three,", "default: [two, two, two, three,"),
        ("default: [1, -1, 1]", "default: [1, 1, 1]"),
        ("three: {advance: 3}", "three: {advance: 2}"),
        ("symbol: {advance: 1}", "symbol: {advance: 0}"),
        ("per Square, seen_by: nobody,", "per Square,"),
        ("track[merlin] if", "track[max(1, merlin - 1)] if"),
        ("c) == 3 for c in Colour)", "c) <= 4 for c in Colour)"),
        ("all(distinct(hat[s] for", "any(distinct(hat[s] for"),
        ("turns from first_player until empty", "turns until empty"),
        ("turns from first_player until merlin", "turns until merlin"),
        ("      remove animal from unplaced\n", ""),
        ("rule: hat[square] == none", "rule: hat[square] != yellow"),
        ("tile[square])\n", "tile[square]) to player\n"),
        ("if tile[square] == sought", "if tile[square] != none"),
        ("        tell star(player)", "        tell star(player)\n        again"),
        ("if face == symbol", "if face != two"),
        ("        turn_wheels(tile)\n", ""),
        ("        turn_wheels(hat)\n", ""),
        (" or sum(won) == stars", ""),
        ("min(merlin + face.advance, track_length)", "merlin + face.advance"),
        ("< track_length or guess_on_target", "< track_length"),
        ("merlin < track_length or", "merlin <= track_length or"),
        ("  score: won[player]", "  score: won[player]\n  best: lowest"),
        ("all(same(s.wheel for", "any(same(s.wheel for"),
        ("rule: any(same(hat[s] for", "rule: all(same(hat[s] for"),
        ("rule: any(same(hat[s] for", "rule: any(true or same(hat[s] for"),
        ("== 1\n          because: Exactly", ">= 1\n          because: Exactly"),
    ],
    "hexherbei": [
        ("default: 19", "default: 20"),
        ("== gateway\n", "!= gateway\n"),
        ("rule: distinct(forest)", "rule: distinct(forest) and forest[2] == meadow"),
        ("rule: all(distinct(home[x]", "rule: any(distinct(home[x]"),
        ("Ball per Picture, seen_by: nobody", "Ball per Picture"),
        ("per Player, seen_by: owner", "per Player"),
        ("    seen_by: owner\n    fleeting", "    fleeting"),
        ("2 * p.number - 1 if", "p.number if"),
        ("chance inside[ball_on[tray(player)]]", "chance inside[Ball(player.number)]"),
        ("rotate ball_on by 1", "rotate ball_on by -1"),
        ("rotate ball_on by 1", "rotate ball_on by 2"),
        ("race everyone", "race [1, 2]"),
        ("rule: showing[player] != none", "rule: true"),
        ("      clear showing\n", "      clear showing[player]\n"),
        ("forest[next(Place.first, position[p] + 1)]", "Piece((position[p] + 1) % 8 + 1)"),
        ("picture.piece == sought_piece(p)", "picture.piece == next_piece(p)"),
        ("        found = true\n", ""),
        ("false_call(player, picture)\n", "false_call(player, picture)\n        found = true\n"),
        ("default: 8", "default: 7"),
        ("== clearings_to_archway", "== 8"),
        ("if shake_after_wrong_call or ", "if true or "),
        ("if shake_after_wrong_call or ", "if "),
        ("q == next(p) if", "q == previous(p) if"),
        ("position[q] > position[p]", "position[q] >= position[p]"),
        ("all(position[q] > position[p]", "any(position[q] > position[p]"),
        ("min(position[q] for", "max(position[q] for"),
        (" and players > 2 else 1", " else 1"),
        ("(0 if mile_lands == level", "(0 if mile_lands == behind"),
        ("value: magic_mile and ", "value: "),
        ("(mile_of_no_steps or mile_target", "(mile_target"),
        (" and picture.piece == next_piece(p) and mile_open", " and mile_open"),
        ("found = mile_ends_round", "found = true"),
        ("found = mile_ends_round", "found = false"),
    ],
}


@pytest.mark.parametrize("name", SLIPS)
def test_scenarios_pass_and_each_cites_the_rulebook(name):
    rules = read_rules(READINGS.get(name, f"{name}.yaml"))
    report = suite.run(rules, Options(), games=0)
    assert (report.passed, report.findings) == (len(model_of(rules).scenarios), [])
    assert all(scenario.cite for scenario in model_of(rules).scenarios)


def a_scenario_fails(rules, variants_first):
    groups = by_setting(model_of(rules).scenarios)
    for setting in sorted(groups, key=lambda each: bool(each.variants) != variants_first):
        game = checking.load_group(rules, Options(), groups[setting])
        if any(checks.run(game, each, lambda mark, memory: None) for each in groups[setting]):
            return True
    return False


@pytest.mark.deep
@pytest.mark.parametrize(
    ("name", "right", "wrong"), [(name, *slip) for name in SLIPS for slip in SLIPS[name]]
)
def test_a_mistake_in_the_rules_fails_a_scenario(name, right, wrong):
    text = (data_folder("rules") / f"{name}.yaml").read_text("utf-8")
    assert right in text
    more = [Source("more", READINGS[name].read_text("utf-8"))] if name in READINGS else []
    rules = rules_from_sources([*more, Source(name, text.replace(right, wrong, 1))])
    assert a_scenario_fails(rules, variants_first="same(" in right or "Exactly" in right)


@pytest.mark.parametrize(("variant", "entry", "layouts"), [("en", 1, 6), ("de", 0, 168)])
def test_each_edition_can_be_read_as_the_other(variant, entry, layouts):
    trial = Trial(("setup", "constraints", "hat_colours"), entry)
    options = Options(variants=(f"master-magician-{variant}",), trial=trial)
    assert count_setups(Game(read_rules("kleinemagier.yaml"), options), 0, 1).count == layouts
