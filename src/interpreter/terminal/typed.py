"""A game read line by line, for pipes, screen readers and terminals that cannot be painted."""

from __future__ import annotations

import sys

from rich.text import Text

from interpreter.diagnostics import IllegalMove, OptionError
from interpreter.play import privacy
from interpreter.play.timeline import Timeline, sentences
from interpreter.terminal import looking, screen
from interpreter.terminal.choosing import Chooser
from interpreter.terminal.display import roles
from interpreter.terminal.drawing import draw_view
from interpreter.terminal.live import look, obey
from interpreter.terminal.looks import Looks, text
from interpreter.terminal.wrapping import wrapped

LONGEST_LINE = 1000


def run(timeline: Timeline, looks: Looks, to_stderr: bool) -> None:
    """Plays to the end. Raises `EOFError` when the input ends."""
    width, humans = screen.width(), timeline.humans
    if len(humans) > 1 and privacy.has_private(timeline.game.program) and sys.stdin.isatty():
        raise OptionError(looks.words.phrase("needs_screen"))

    def show(lines: list[Text]) -> None:
        screen.show(lines, to_stderr)

    knows_to_look = False
    while True:
        state = timeline.state
        if events := sentences(state, humans[0] if len(humans) == 1 else None):
            show([line for each in events for line in wrapped(looks.sentence(each.text), width)])
        if state.over:
            return
        if state.actor not in humans:
            timeline.play(timeline.pick())
            continue
        chooser = Chooser(looks, state)
        view = state.observe(state.actor)
        show([Text(), *draw_view(looks, view, width, roles(timeline), chooser.focus()), Text()])
        if not knows_to_look and (hint := looking.hint(looks, view)):
            show(wrapped(text(hint, "dim"), width))
            knows_to_look = True
        while True:
            show(chooser.lines(width, in_full=True)[:-1])
            if not (line := sys.stdin.buffer.readline(LONGEST_LINE) if sys.stdin else b""):
                raise EOFError
            try:
                if read := look(typed := line.decode(errors="replace"), chooser):
                    show([*looking.described(looks, read, width), Text()])
                elif obey(typed, chooser, timeline):
                    break
            except IllegalMove as refusal:
                show(wrapped(text(refusal, "bold"), width, text("! ", "bold")))
