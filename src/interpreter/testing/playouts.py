"""Plays seeded games of one configuration, at random and with its bots, until one goes wrong."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice

from interpreter.diagnostics import Diagnostic, Fault, OptionError
from interpreter.engine import Move
from interpreter.engine.autoplay import positions
from interpreter.game import Game
from interpreter.limits import raise_hint
from interpreter.play import records
from interpreter.play.lineup import HUMAN, Lineup
from interpreter.play.match import Match
from interpreter.program.machine import Mark
from interpreter.testing import probes
from interpreter.testing.coverage import Coverage
from interpreter.testing.findings import Finding
from interpreter.testing.shrink import shrink

BOTS_SHARE = 5  # the file's own bots play a fifth as much
STRETCH = 4  # times the share of moves, where that gives too few games
THOROUGH_MOVES = 60  # at the start of a lineup's first game; later, one move in as many
STEPS_PER_MOVE, HEAVIEST_MOVE = 50_000, 12  # a move that is slow to list uses up more of the share
FIRST_TRAP_SEARCH = 8_192  # moves into a game; then each time that its length has doubled
SHOWN_MOVES = 30


@dataclass
class Playouts:
    """`known` holds the places of faults that were found, and shortened, in earlier playouts."""

    game: Game
    seed: int
    coverage: Coverage
    known: set[object] = field(default_factory=set)
    games: int = 0
    moves: int = 0
    work: int = 0
    ended: int = 0
    findings: list[Finding] = field(default_factory=list)
    failed: bool = False
    endless: bool = False  # no game ended, though nothing proves that none can

    def run(self, games: int, moves: int | None, bots: Sequence[str] | None, least: int) -> None:
        """Starts no further game once `moves` are played, but always finishes one.

        It takes a few times as many moves, if that is needed to play the `least` games.
        """
        players, unended = self.game.players, []
        declared = list(bots or self.game.model.bots)
        lineups = [declared[i:] + declared[:i] for i in range(0, len(declared), players)]
        for names in lineups if bots else [["random"], *lineups]:
            share = 1 if bots or names == ["random"] else BOTS_SHARE
            lineup = Lineup(self.game, list(islice(cycle(names), players)))
            if HUMAN in lineup.outside:
                raise OptionError("`rulesrun test` has no seat for a human")
            before = self.work
            for number in range(max(1, games // share)):
                match = self._play(lineup, number)
                if match is None:
                    return
                if match.state.truncated:
                    unended.append(match)
                    break
                self.ended += 1
                stretch = STRETCH if self.games < least and share == 1 else 1
                if moves is not None and self.work - before >= stretch * moves // share:
                    break
        if unended:
            self._unended(unended[0])

    def _play(self, lineup: Lineup, number: int) -> Match | None:
        """None if it went wrong."""
        in_flow, next_search = False, FIRST_TRAP_SEARCH

        def trace(mark: Mark, memory: object) -> None:
            nonlocal in_flow
            in_flow = in_flow or mark.kind == "flow"
            self.coverage.marks.add(mark)

        self.games += 1
        moves: list[Move] = []
        try:
            probed = probes.Probed(Match(lineup, self.seed, number, tracer=trace), moves)
            for state in positions(probed):
                if state.length:
                    self.moves += 1
                    self.work += min(HEAVIEST_MOVE, 1 + state.listing_steps() // STEPS_PER_MOVE)
                early = number == 0 and state.length < THOROUGH_MOVES
                probed.thorough = early or self.moves % THOROUGH_MOVES == 0
                probes.inspect(state, in_flow, probed.thorough or state.over)
                if state.length == next_search and not state.over:
                    next_search *= 2
                    if self._trapped(moves, state.length // 4):
                        return None
        except Fault as fault:
            self._faulted(fault.diagnostics[0], lineup, number, moves)
            return None
        return probed.match

    def _is_new(self, place: object) -> bool:
        self.failed, new = True, place not in self.known
        self.known.add(place)
        return new

    def _faulted(self, fault: Diagnostic, lineup: Lineup, number: int, moves: list[Move]) -> None:
        if not self._is_new(fault.span):
            return
        seating = None
        if short := shrink(self.game, moves, fault):
            moves, fault = short
        else:
            seating = records.Seating(tuple(lineup.names), self.seed, number)
        self._report(fault, records.make(self.game, moves, seating, faulted=True))

    def _trapped(self, moves: list[Move], effort: int) -> bool:
        """Replays the game without its bots, whose memory is no part of a position."""
        state = self.game.start()
        keys: list[Hashable] = [state.key()]
        for move in moves:
            state.play(move)
            keys.append(state.key())
        if not probes.trap(state, effort):
            return False
        if self._is_new("trap"):
            moves = _without_loops(moves, keys)
            state, length = self.game.start(), 0
            while length < len(moves) and not probes.trap(
                state, effort if length < SHOWN_MOVES else 0
            ):
                state.play(moves[length])
                length += 1
            message = "from here on the game can never end, whatever is played"
            hint = "add a way to `win`, `draw` or `finish`, or an `until` that comes true"
            endless = Diagnostic(probes.waiting_at(state), message, hint)
            self._report(endless, records.make(self.game, moves[:length]))
        return True

    def _unended(self, match: Match) -> None:
        """Only a warning if other games did end: aimless play can take very long."""
        self.failed = self.endless = not self.ended
        message = f"a game has not ended after {match.state.length:,} moves"
        hint = f"see that every game comes to an end; or else {raise_hint('game_moves')}"
        span = probes.waiting_at(match.state)
        finding = Diagnostic(span, message, hint, "error" if self.endless else "warning")
        self._report(finding, records.make(self.game, match.history))

    def _report(self, diagnostic: Diagnostic, record: records.Record) -> None:
        moves, options = record.moves, self.game.options
        flags = [f"--variant {name}" for name in options.variants]
        flags += [f"--set {name}={value}" for name, value in options.parameters.items()]
        flags.append(f"--players {options.players}")
        flags += [f"--bots {','.join(record.seating.seats)}"] if record.seating else []
        skipped = [f"({len(moves) - SHOWN_MOVES:,} earlier)"] if moves[SHOWN_MOVES:] else []
        shown = ", ".join([*skipped, *moves[-SHOWN_MOVES:]]) or "none: it is so from the start"
        details = {"options": " ".join(flags), "moves": shown}
        self.findings.append(Finding(diagnostic, details, record))


def _without_loops(moves: list[Move], keys: list[Hashable]) -> list[Move]:
    """The same way, leaving out each stretch that comes back to where it began."""
    last = {key: index for index, key in enumerate(keys)}
    kept, index = [], last[keys[0]]
    while index < len(moves):
        kept.append(moves[index])
        index = last[keys[index + 1]]
    return kept
