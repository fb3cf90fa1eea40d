"""Plays chess, Go, Amazons and Quoridor beside OpenSpiel and python-chess."""

import random
import re
from functools import cache

import chess
import pyspiel

import interpreter
from interpreter.analysis.perft import perft
from interpreter.game import Options
from interpreter.read import read_rules
from interpreter.testing import positions

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"


@cache
def loaded(name, **parameters):
    return interpreter.load(name, parameters=parameters)


def counts(name, depth, **parameters):
    game = loaded(name, **parameters)
    return perft(game, game.start(), depth).counts


def kiwipete():
    rules = read_rules("chess", interpreter.Limits())
    return positions.reach(rules, Options(), positions.named(rules, Options(), "Kiwipete"))


def texts(state):
    return sorted(move.text for move in state.moves())


def chess_text(move):
    squares = f"{chess.square_name(move.from_square)} {chess.square_name(move.to_square)}"
    if move.promotion:
        return f"promote {squares} {chess.piece_name(move.promotion)}"
    return f"move {squares}"


def play_chess(choose, fen=chess.STARTING_FEN, state=None):
    """Beside both peers, until `choose(board)` gives no move. Says how the game ended."""
    state, board = state or loaded("chess").start(), chess.Board(fen)
    peer = pyspiel.load_game("chess").new_initial_state(fen)
    while not peer.is_terminal():
        assert texts(state) == sorted(map(chess_text, board.legal_moves)), board.fen()
        assert len(peer.legal_actions()) == len(state.moves())
        assert state.actor == 1 - peer.current_player()  # there, White is seat 1
        if not (move := choose(board)):
            return None
        state.play(chess_text(move))
        peer.apply_action(peer.parse_move_to_action(move.uci()))
        board.push(move)
    assert state.over, board.fen()
    assert state.winners == [1 - seat for seat, got in enumerate(peer.returns()) if got > 0]
    assert bool(state.winners) == board.is_checkmate()
    endings = ("checkmate", "stalemate", "insufficient_material", "fifty_moves", "repetition")
    return next(ending for ending in endings if getattr(board, f"is_{ending}")())


def at_random(seed, most=None):
    rng = random.Random(seed)
    return lambda board: board.ply() != most and rng.choice(sorted(board.legal_moves, key=str))


def in_order(moves):
    coming = map(chess.Move.from_uci, moves.split())
    return lambda board: next(coming, None)


def go_text(text, size):
    point = text.split()[1]
    if point == "PASS":
        return "pass"
    return f"place {chr(ord(point[0]) - (point[0] > 'i'))}{point[1:]}"  # there, no column is i


def amazons_text(text, size):
    verb, row, column = re.match(r". (\w+):? \((\d+), (\d+)\)", text).groups()
    action = {"From": "lift", "To": "land", "Shoot": "shoot"}[verb]
    return f"{action} {chr(ord('a') + int(column) - 1)}{11 - int(row)}"


def quoridor_text(text, size):
    """There, rows count from the top, and a wall is named by the square to its north-west."""
    column, row, way = re.match(r"(\w)(\d+)([hv]?)", text).groups()
    if way:
        return f"build {column}{size - int(row)} {'horizontal' if way == 'h' else 'vertical'}"
    return f"move {column}{size + 1 - int(row)}"


SPELLINGS = {"go": go_text, "amazons": amazons_text, "quoridor": quoridor_text}
THEIR_NAMES = {"size": "board_size", "walls": "wall_count"}


def play_beside_openspiel(name, seed, most=None, **parameters):
    """One random game, or its first moves. Gives the winners, or None if it did not end."""
    game = pyspiel.load_game(name, {THEIR_NAMES[key]: value for key, value in parameters.items()})
    size, rng = game.get_parameters()["board_size"], random.Random(seed)
    state, peer = loaded(name, **parameters).start(), game.new_initial_state()
    while not peer.is_terminal():
        theirs = {SPELLINGS[name](peer.action_to_string(a), size): a for a in peer.legal_actions()}
        assert texts(state) == sorted(theirs), str(peer)
        assert state.actor == peer.current_player()
        if state.length == most:
            return None
        state.play(text := rng.choice(sorted(theirs)))
        peer.apply_action(theirs[text])
    if name == "quoridor" and not any(peer.returns()):  # only OpenSpiel has a limit of moves
        assert state.length == game.max_game_length()
        return None
    assert state.over, str(peer)
    assert state.winners == [seat for seat, got in enumerate(peer.returns()) if got > 0], str(peer)
    return tuple(state.winners)
