"""The report of how two games differ: the rules in words, what that does, and then the evidence."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from interpreter.analysis.diff import Diff
from interpreter.analysis.simulation import Simulation
from interpreter.report import blocks as b
from interpreter.report import effects, rule_changes
from interpreter.report.first_difference import searched
from interpreter.report.sentences import paragraph, seating
from interpreter.report.setups import Draw
from interpreter.report.sides import Sides
from interpreter.report.simulation import lost_searches

MOST_NAMED = 3  # figures in the summary


@dataclass(frozen=True)
class Differences:
    sides: Sides
    found: Diff
    draw: Draw

    def report(self) -> b.Document:
        sides, words = self.sides, self.sides.words
        title = words.listing(list(dict.fromkeys(game.name for game in sides.games)))
        blocks = [*rule_changes.opening(sides, self.found)]
        if consequences := self._consequences():
            blocks += [b.Heading(sides.say("what_it_does")), *map(b.Paragraph, consequences)]
        blocks += [*self._setups(), *self._play(), *rule_changes.as_written(sides, self.found)]
        setting = sides.say("against", players=sides.speaker.players)
        return b.Document(title, blocks, self._lead(), setting, words=words)

    def answer(self) -> str:
        """The report's opening, as running text."""
        rules = rule_changes.summary(self.sides, self.found)
        lost = lost_searches(self.sides.words, *(side for _, side in self._simulations()))
        return paragraph([self._lead(), rules, *self._consequences(), lost])

    def _lead(self) -> str:
        """Faults come before all else."""
        say, found = self.sides.say, self.found
        faults = [
            say("went_wrong_of", name=name, count=side.faulted, games=side.games)
            for name, side in self._simulations()
            if side.fault
        ]
        if not found.rules:
            return paragraph([*faults, self._verdict()])
        key = "rules_differ_idly" if found.equivalent else "rules_differ"
        return paragraph(
            [*faults, say(key, count=len(rule_changes.ranked(self.sides, found.rules)))]
        )

    def _consequences(self) -> list[str]:
        verdict = self._verdict() if self.found.rules else ""
        return [*filter(None, (verdict, self._layouts(), self._effects()))]

    def _simulations(self) -> list[tuple[str, Simulation]]:
        played = self.found.played
        return list(zip(self.sides.names, (played.a, played.b), strict=True)) if played else []

    def _verdict(self) -> str:
        say, found, search = self.sides.say, self.found, self.found.search
        if search.moves is not None and (difference := search.difference):
            key = "one_faults" if difference.kind == "fault" else "play_differs"
            key = "both_fault" if difference.both_fault else key
            key = key if search.moves else f"{key}_at_once"
            return say(key, moves=len(search.moves), name=self.sides.names[difference.a is None])
        if found.bots_faulted:
            return say("mend_and_compare")
        if not search.proof:
            return say("not_proved")
        if found.rules:
            return say("play_alike", players=self.sides.speaker.players)
        return say("only_wording" if found.wording else "same_rules")

    def _layouts(self) -> str:
        say, setups = self.sides.say, self.found.setups
        if self.found.equivalent_constraints:
            return say("constraints_equivalent")
        if setups.equal or not setups.comparable:
            return ""
        both, *own = (setups.counts[kind] for kind in ("both", "only_a", "only_b"))
        sentences = [say("setups_shared", count=both) if both else say("setups_unshared")]
        for name, count in zip(self.sides.names, own, strict=True):
            sentences.append(
                say("setups_own" if count else "setups_no_own", name=name, count=count)
            )
        return paragraph(sentences)

    def _effects(self) -> str:
        if not (played := self.found.played):
            return ""
        say, words = self.sides.say, self.sides.words
        bots, clear = seating(words, played.a.bots), [x for x in played.effects if x.differs]
        if not clear:
            return "" if self.found.search.proof else paragraph([say("no_figure_changes"), bots])
        # The author's own measures say most about the game, so they come first.
        measures = [each for each in played.measures.values() if each.differs]
        repeated = [*measures, played.moves] if played.decisions.differs else measures
        named = [*measures[:2], *(each for each in clear if each not in repeated)][:MOST_NAMED]
        changes = words.listing([effects.movement(words, each) for each in named])
        return paragraph([say("figures_change", changes=changes), bots])

    def _setups(self) -> Iterator[b.Block]:
        sides, setups = self.sides, self.found.setups
        is_beside_the_point = setups.equal and not self.found.equivalent_constraints
        if is_beside_the_point or not any(setups.examples.values()):
            return
        yield b.Heading(sides.say("setups"))
        if not setups.comparable:
            yield b.Paragraph(sides.say("setups_incomparable"))
        owners = dict(zip(("only_a", "only_b"), sides, strict=True)) | {"both": (sides.speaker, "")}
        counts, drawn = [], list[list[b.Block]]()
        for kind, (game, name) in owners.items():
            key = "both" if kind == "both" else "only"
            counts.append((sides.say(key, name=name), sides.words.number(setups.counts[kind])))
            if example := setups.examples[kind]:
                heading = b.Heading(sides.say(f"example_{key}", name=name), 3)
                drawn.append([heading, self.draw(game, example)])
        yield b.Tabular(["", ""], counts, "lr")
        if len(drawn) > 1:
            yield b.Beside(drawn.pop(0), drawn.pop(0))
        yield from (block for each in drawn for block in each)

    def _play(self) -> Iterator[b.Block]:
        sides, found = self.sides, self.found
        yield b.Heading(sides.say("first_difference"))
        yield from searched(sides, found.search)
        if found.beyond:
            yield b.Heading(sides.say("beyond"), 3)
            yield from searched(sides, found.beyond)
        if found.played:
            yield b.Heading(sides.say("effect_on_game"))
            yield from effects.comparison(sides.words, found.played, sides.names)
        for name, side in self._simulations():
            if side.fault:
                yield b.Paragraph(sides.say("went_wrong", name=name, games=side.faulted))
                yield b.Code(sides.shortened(side.fault.text))
