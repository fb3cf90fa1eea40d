"""Lets a driver keep the position at any decision, and start the flow there again."""

from __future__ import annotations

import dataclasses

from interpreter.native.llvm.code import Value
from interpreter.native.writers.flow import Flow
from interpreter.program import machine as m


class Resumable:
    """`program` has a block of its own for each decision, and `kept` makes up a position in it.

    A position is kept as an image: see `Storage`.
    """

    def __init__(self, program: m.Program) -> None:
        blocks, self.decisions = list(program.blocks), list[m.Ask | m.Draw]()
        self._first_block = len(blocks)
        for number, block in enumerate(program.blocks):
            if isinstance(block.exit, m.Ask | m.Draw):
                blocks[number] = m.Block(block.statements, m.Goto(len(blocks)))
                blocks.append(m.Block([], block.exit))
                self.decisions.append(block.exit)
        self.program = dataclasses.replace(program, blocks=blocks, bots=[])
        live = {var for each in self.decisions for var in each.live.possible}
        live |= {each.seat for each in self.decisions if isinstance(each, m.Ask)}
        self.kept = [var for var in program.vars if var.role == "state" or var in live]

    def resume(self, flow: Flow, image: str, decision: Value, moves: Value) -> None:
        """Goes to `decisions[decision]`, in the position at that address, after so many moves."""
        flow.e.storage.restore(self.kept, image)
        flow.e.fitting.forget()
        flow.refill()
        flow.code.set(flow.moves, moves)
        blocks = range(self._first_block, len(self.program.blocks))
        flow.code.switch(decision, dict(enumerate(map(flow.label, blocks))))
