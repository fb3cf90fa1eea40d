"""Shows an onlooker's view as the terminal game draws it."""

from __future__ import annotations

from collections.abc import Sequence

from interpreter.engine import State
from interpreter.game import Game
from interpreter.play.ending import announced
from interpreter.terminal import screen
from interpreter.terminal.drawing import draw_view
from interpreter.terminal.looks import Looks, text

WIDTH = 80


def render(game: Game, line: Sequence[State], agents: Sequence[str], show: bool) -> str | None:
    """What was told along the `line`, then its last position. With `show` it is printed."""
    looks, now = Looks(game, not show or screen.has_unicode()), line[-1]
    told = [looks.sentence(event["text"]) for state in line for event in state.events(None)]
    drawn = draw_view(looks, now.observe(None), screen.width() if show else WIDTH, agents)
    ending = [text(announced(now))] if now.over else []
    lines = [each for block in (told, drawn, ending) if block for each in (*block, text())]
    if show:
        screen.show(lines)
        return None
    return "\n".join(each.plain for each in lines)
