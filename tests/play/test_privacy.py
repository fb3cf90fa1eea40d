"""What racers at one screen are shown of each other."""

import interpreter
from interpreter.play import privacy
from interpreter.play.lineup import Lineup
from interpreter.play.timeline import Timeline
from interpreter.program.machine import Call

RULES = """\
format: 1
name: Drums
players: 2
state:
  beats: 0..9
  grip: {type: 0..1 per Player, seen_by: owner}
  code: {type: 0..1 per Player, seen_by: owner}
steps:
  drum: |
BEATS
actions:
  hit: |
    drum
    grip[player] = 1
  pry: |
    drum
    code[player] = 1
  rest: {}
flow: |
  race Player to hit until beats == 4
  ask 1 to rest
  race Player to pry until beats == 5
""".replace("BEATS", "\n".join(["    beats = (beats * 3 + 1) % 10"] * 200))


def test_a_step_that_a_race_shares_with_later_play_brings_no_later_secret_along(tmp_path):
    (path := tmp_path / "drums.yaml").write_text(RULES)
    timeline = Timeline(Lineup(interpreter.load(path), "human"), seed=1)
    program = timeline.game.program
    assert any(isinstance(block.exit, Call) for block in program.blocks)
    touched = privacy.touched_by(program, timeline.question(0))
    assert [v.name for v in privacy.private_variables(program) if v.var in touched] == ["grip"]
