"""What a seat learns, by the reference engine alone."""

import random
from pathlib import Path

import interpreter
from interpreter.play.search import Search, Thinker

GAMES = Path(__file__).with_name("games")


def load(name, players=None):
    own = GAMES / f"{name}.yaml"
    return interpreter.load(own if own.exists() else f"{name}.yaml", players)


def written(folder, text, players=1):
    path = folder / "game.yaml"
    path.write_text(f"format: 1\nname: Test\nplayers: {players}\n{text}", encoding="utf-8")
    return interpreter.load(path)


def after(game, moves):
    state = game.start()
    for move in moves:
        state.play(move)
    return state


def experience(game, moves, seat):
    """Its views, events and own moves, step by step, without the steps that it cannot notice."""

    def now():
        is_asked = state.actor == seat and isinstance(state.offer, list)
        return repr((state.view(seat), state.moves() if is_asked else None))

    state = game.start()
    seen = [(now(), repr(state.events(seat)))]
    for move in moves:
        is_watched = state.observe(seat).actor is not None
        state.play(move)
        if is_watched or state.events(seat) or now() != seen[-1][0]:
            seen.append((now(), repr(state.events(seat))))
    return tuple(seen)


def random_moves(game, seed, most):
    luck, state = random.Random(seed), game.start()
    while not state.over and state.length < most:
        state.play(luck.choices(state.moves(), state.weights or None)[0])
    return state.history()


def choice(game, moves, seed, simulations=40, ban=None, practice=0):
    """That of a fresh bot in the seat to move."""
    state = after(game, moves)
    bot = Search(game, {"simulations": str(simulations), "practice": str(practice)})
    thinker = Thinker(bot, state.actor, seed)
    thinker.ban = ban
    return thinker.think(state, moves)
