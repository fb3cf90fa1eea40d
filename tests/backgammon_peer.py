"""Plays backgammon here and in OpenSpiel, comparing the positions that each turn can reach.

A move here plays one die, and an action there two, so the lists of moves cannot be compared.
"""

import random
import re

import interpreter


def our_position(state):
    """Each player's checkers on points 24 to 1, and those on the bar."""
    seen = state.view(None)["state"]
    points = [str(point) for point in range(24, 0, -1)]
    sides = (
        tuple(seen["checkers"][at] if seen["owner"][at] == seat else 0 for at in points)
        for seat in (0, 1)
    )
    return *sides, tuple(seen["bar"])


def peer_position(peer):
    sides = (tuple(peer.board(seat, at) for at in range(24)) for seat in (0, 1))
    bar = re.search("Bar:(.*)", str(peer))[1]
    return *sides, (bar.count("x"), bar.count("o"))


def our_turns(state):
    """The state at the end of each way to play the roll, by position."""
    ends, waiting, visited = {}, [state], set()
    while waiting:
        state = waiting.pop()
        if state.over or state.actor == interpreter.CHANCE:
            ends[our_position(state)] = state
        elif state.key() not in visited:
            visited.add(state.key())
            for move in state.moves():
                waiting.append(state.copy())
                waiting[-1].play(move)
    return ends


def peer_turns(peer):
    if peer.is_terminal() or peer.is_chance_node():
        return {peer_position(peer): peer}
    children = {str(child): child for child in map(peer.child, peer.legal_actions())}
    return {at: end for child in children.values() for at, end in peer_turns(child).items()}


def roll(state, peer, rng):
    """OpenSpiel lets the first player open if its second die is the higher."""
    outcome = rng.choice(peer.legal_actions())
    for die in reversed(re.findall(r"roll: (\d\d)", peer.action_to_string(outcome))[0]):
        state.play(f"chance {die}")
    peer.apply_action(outcome)


def play_beside(pyspiel, seeds):
    game = interpreter.load("backgammon")
    peer_game = pyspiel.load_game("backgammon", {"max_player_turns": 10_000})
    for seed in seeds:
        state, peer, rng = game.start(), peer_game.new_initial_state(), random.Random(seed)
        while not peer.is_terminal():
            roll(state, peer, rng)
            assert state.actor in (peer.current_player(), interpreter.CHANCE)
            ours, theirs = our_turns(state), peer_turns(peer)
            assert ours.keys() == theirs.keys(), str(peer)
            position = rng.choice(sorted(ours))
            state, peer = ours[position], theirs[position]
        assert state.over
        assert state.winners == [peer.returns().index(1)]
