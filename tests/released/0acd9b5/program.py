"""A user's program, written against all of this release's docs/python.md. It is never edited."""

import json
import pickle
import tempfile
from fractions import Fraction
from pathlib import Path

from open_spiel.python.algorithms import cfr

import interpreter


def raises(kind, function, *arguments, **more):
    try:
        function(*arguments, **more)
    except kind as problem:
        return problem
    raise AssertionError(f"no {kind.__name__}")


# Loading
game = interpreter.load("kleinemagier.yaml", 3, ["master-magician-de"], {"track_length": 20})
assert isinstance(game, interpreter.Game)
assert (game.name, game.players) == ("Kleine Magier", 3)
german = interpreter.load(
    path="kleinemagier.yaml", players=2, variants=(), parameters=None, language="de", limits=None
)
raises(interpreter.RulesError, interpreter.load, "kleinemagier.yaml", players=9)
assert issubclass(interpreter.Fault, interpreter.RulesError)
assert issubclass(interpreter.IllegalMove, ValueError)

# A state, its moves, views and events
state = game.start()
assert isinstance(state, interpreter.State)
assert (state.actor, state.over, state.truncated, state.winners) == (0, False, False, [])
first = state.moves()[0]
assert isinstance(first, interpreter.Move)
assert (str(first), first.name) == ("hide raven left.1 red", "hide")
before = state.copy()
state.play(first)
assert before.key() == game.start().key() != state.key() and {state.key()}
refusal = raises(interpreter.IllegalMove, state.play, "hide owl right.1 red")
assert str(refusal) == "Hats of one colour stand together on one cogwheel."
assert state.events(None) == [
    {
        "name": "hide",
        "move": True,
        "values": {"mover": 0, "animal": "raven", "square": "left.1", "colour": "red"},
        "text": "Player 1 hides the raven on left 1, under a red hat.",
        "fleeting": True,
    }
]
view = json.loads(json.dumps(state.view(1)))
assert {"seat", "actor", "racing", "over", "winners", "scores", "state", "view"} <= set(view)
assert (view["seat"], view["actor"], view["view"]["stars_left"]) == (1, 1, 26)
assert (view["state"]["hat"]["left.1"], view["state"]["hat"]["left.2"]) == ("red", None)
assert (view["state"]["tile"]["left.1"], view["state"]["won"]) == ("?", [0, 0, 0])
assert view["state"]["unplaced"][:2] == ["dragon", "rabbit"]
while state.actor != interpreter.CHANCE:
    state.play(state.moves()[0])
assert {str(move): odds for move, odds in state.odds().items()} == {
    f"chance {face}": Fraction(1, 3) for face in ("two", "three", "symbol")
}
assert pickle.loads(pickle.dumps(state)).key() == state.key()
assert pickle.loads(pickle.dumps(game)).name == game.name
while not state.over:
    state.play(state.moves()[0])
assert state.actor is None and len(state.scores) == 3
assert state.winners == [seat for seat in range(3) if state.scores[seat] == max(state.scores)]

state = german.start()
state.play("hide raven left.1 red")
assert state.events(0)[0]["text"].startswith("Spieler 1 versteckt den Raben")

state = interpreter.load("hexherbei.yaml").start()
while not state.view(None)["racing"]:
    state.play(state.moves()[0])
assert [*map(str, state.moves())] == ["seat 1", "seat 2"]
assert state.view(0)["state"]["inside"]["amber"] == {"?": 34}

# Limits and faults
names = (
    "file_bytes yaml_nodes cells choices operations diagram_steps loop_steps events game_moves"
    " positions"
)
interpreter.Limits(**dict.fromkeys(names.split(), 10**6))
state = interpreter.load("tictactoe.yaml", limits=interpreter.Limits(game_moves=2)).start()
for _ in range(2):
    state.play(state.moves()[0])
assert state.over and state.truncated
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "over.yaml")
    rules = "format: 1\nplayers: 1\nstate: {n: 0..1}\nactions: {go: n += 2}\nflow: ask 1 to go\n"
    path.write_text(rules)
    state = interpreter.load(path).start()
key = state.key()
assert "over.yaml:4" in str(raises(interpreter.Fault, state.play, "go")) and state.key() == key


# Simulating
class Centre:
    def choose(self, view, events, moves):
        assert view["seat"] == view["actor"] and all(event["move"] for event in events)
        return min(moves, key=lambda move: abs(int(str(move).split()[1]) - 4))


four, told = interpreter.load("connectfour.yaml"), []
for bot in (Centre, Centre()):
    result = interpreter.simulate(four, games=20, seed=1, bots=[bot, "random"], engine="reference")
    assert result["wins"][0]["mean"] == 0.85
pig = interpreter.load("pig.yaml", parameters={"target": 20})
result = interpreter.simulate(
    pig, 200, 1, ["random"], 2, "native", rotate=True, progress=lambda *how: told.append(how)
)
assert isinstance(result, dict) and told[-1] == (200, 200)
assert result.wins[0].low < result["wins"][0]["mean"] < result.wins[0].high
assert result == interpreter.simulate(
    pig, games=200, bots=["random"], workers=1, engine="reference", rotate=True, cluster=None
)
noughts = interpreter.load("tictactoe.yaml")
result = interpreter.simulate(
    noughts, games=4, bots=["mcts:simulations=200", "random"], engine="reference"
)
assert (result.wins[0].mean, result.decisions.mean) == (1.0, 5.5)

# The adapters
poker = interpreter.load("kuhnpoker.yaml")
env = interpreter.adapters.pettingzoo.env(poker, rewards="wins")
env.reset(seed=1)
paid = []
for _ in env.agent_iter():
    seen, reward, ended, truncated, info = env.last()
    assert isinstance(info["events"], list) and seen["observation"].any()
    paid += [reward] if ended else []
    env.step(None if ended or truncated else int(seen["action_mask"].argmax()))
assert sorted(paid) == [-1, 1] and env.action_text(0) == "check"
spiel = interpreter.adapters.openspiel.game(poker, rewards="scores")
assert len(cfr.CFRSolver(spiel).average_policy().state_lookup) == 12
assert spiel.get_type().utility.name == "ZERO_SUM"
