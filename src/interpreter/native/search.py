"""Monte Carlo tree search with UCT, for any game without secrets.

The tree holds no positions. Each simulation plays on from the root, taking its moves from the tree
for as long as there is one, and at random after that. A chance node has a child for each outcome.
"""

from __future__ import annotations

from collections.abc import Sequence

from interpreter.limits import deep_recursion
from interpreter.native.llvm import jit
from interpreter.native.llvm.code import Value, signed
from interpreter.native.llvm.module import FAULT, STOPPED, Array, Module
from interpreter.native.writers import chance
from interpreter.native.writers.expressions import ExpressionEmitter
from interpreter.native.writers.flow import ENDED, TRUNCATED, Flow
from interpreter.native.writers.moves import CountedRows
from interpreter.native.writers.positions import Resumable
from interpreter.program import machine as m
from interpreter.program.types import Maybe

NODES = 2**22  # a full tree stops growing, and its leaves go on being sampled
OUTSIDE = -1  # in place of a node, once a simulation has left the tree
SEED, SIMULATIONS, ROOT, MOVES = range(4)
MEAN, UNCERTAINTY, VISITS, CHILDREN = range(4)  # a node's words; UNCERTAINTY is 1 / sqrt(VISITS)

# The logarithm is read off the bits of a double, so that all machines agree on it.
_TREE = f"""
define internal i64 @most_urgent(ptr %children, i64 %count, i64 %visits) noinline {{
start:
  %real = sitofp i64 %visits to double
  %bits = bitcast double %real to i64
  %exponent = sub i64 %bits, {1023 << 52}
  %scaled = sitofp i64 %exponent to double
  %log = fmul double %scaled, {0.6931471805599453 / 2**52:.17e}
  %exploration = call double @llvm.sqrt.f64(double %log)
  br label %child
child:
  %i = phi i64 [0, %start], [%next, %child]
  %best = phi i64 [0, %start], [%choice, %child]
  %highest = phi double [-1.0, %start], [%higher, %child]
  %at.mean = getelementptr [4 x i64], ptr %children, i64 %i, i64 {MEAN}
  %at.uncertainty = getelementptr [4 x i64], ptr %children, i64 %i, i64 {UNCERTAINTY}
  %mean = load double, ptr %at.mean
  %uncertainty = load double, ptr %at.uncertainty
  %bonus = fmul double %exploration, %uncertainty
  %urgency = fadd double %mean, %bonus
  %better = fcmp ogt double %urgency, %highest
  %choice = select i1 %better, i64 %i, i64 %best
  %higher = select i1 %better, double %urgency, double %highest
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %end, label %child
end:
  ret i64 %choice
}}
define internal void @reward(ptr %node, i64 %sharers) {{
  %at.mean = getelementptr i64, ptr %node, i64 {MEAN}
  %at.uncertainty = getelementptr i64, ptr %node, i64 {UNCERTAINTY}
  %at.visits = getelementptr i64, ptr %node, i64 {VISITS}
  %before = load i64, ptr %at.visits
  %visits = add i64 %before, 1
  store i64 %visits, ptr %at.visits
  %real = sitofp i64 %visits to double
  %weight = fdiv double 1.0, %real
  %uncertainty = call double @llvm.sqrt.f64(double %weight)
  store double %uncertainty, ptr %at.uncertainty
  %parts = sitofp i64 %sharers to double
  %share = fdiv double 1.0, %parts
  %lost = icmp eq i64 %sharers, 0
  %reward = select i1 %lost, double 0.0, double %share
  %old = load double, ptr %at.mean
  %surprise = fsub double %reward, %old
  %change = fmul double %surprise, %weight
  %mean = fadd double %old, %change
  store double %mean, ptr %at.mean
  ret void
}}
"""


class Search:
    """Winners share a reward of 1. A draw, a fault or a game cut short is shared by all.

    A team counts as one, and each of its seats gets its whole share.
    """

    def __init__(self, program: m.Program) -> None:
        self._positions = Resumable(program)
        self.program = program = self._positions.program
        self._kept = self._positions.kept
        self.module = module = Module()
        self.code, self.e = module.code, ExpressionEmitter(module, program)
        self._arguments, self._nodes = module.heap(4), module.heap(4 * NODES)
        self._path, self._movers = module.heap(NODES, 4), module.heap(NODES, 1)
        self._image = module.heap(len(self.e.storage.image(self._kept, program.memory)), 1)
        self._node, self._depth, self._used = (self.code.slot() for _ in range(3))
        module.include(_TREE)
        with deep_recursion():
            self._write()
        self._executable = jit.Executable(module)

    def _write(self) -> None:
        e, code, program, arguments = self.e, self.code, self.program, self._arguments
        flow, sharers = Flow(e, program, self), self.module.array(program.players + 1)
        e.streams.seed(arguments.load(code, SEED), 0, 0)
        code.set(self._used, 1)
        self._nodes.store(code, VISITS, 1)
        for _ in code.count(1, arguments.load(code, SIMULATIONS)):
            code.set(self._node, 0)
            code.set(self._depth, 0)
            root, moves = arguments.load(code, ROOT), arguments.load(code, MOVES)
            self._positions.resume(flow, self._image.pointer, root, moves)
            flow.write()
            code.place(ENDED)
            drawn = code.compare("eq", e.storage.load(program.ending), m.DRAWN)
            if program.teams:
                self._share_by_teams(program.teams, drawn, sharers)
            else:
                code.leave(drawn, TRUNCATED)
                won = [e.storage.load(program.winners, seat) for seat in range(program.players)]
                for seat, wins in enumerate(won):
                    sharers.store(code, seat, code.mul(wins, code.add(*won)))
            code.jump(scored := code.name())
            code.place(FAULT)
            code.place(TRUNCATED)
            for seat in range(program.players):
                sharers.store(code, seat, max(program.players, 2))
            code.place(scored)
            self._nodes.bump(code, VISITS)
            for step in code.count(0, code.sub(code.get(self._depth), 1)):
                node = self._nodes.address(code, code.mul(self._path.load(code, step), 4))
                share = sharers.load(code, self._movers.load(code, step))
                code.do(f"call void @reward(ptr {node}, i64 {share})")
            self.module.poll()
        code.place(STOPPED)
        code.end("ret void")

    def _share_by_teams(self, teams: m.Teams, drawn: Value, sharers: Array) -> None:
        code, storage, last = self.code, self.e.storage, self.program.players - 1

        def shares(seat: Value) -> Value:
            return code.either(drawn, storage.load(self.program.winners, seat))

        sides, kind = code.slot(0), teams.type
        for seat in code.count(0, last):
            team, is_first = storage.load(teams.var, seat), code.slot(shares(seat))
            is_alone = code.compare("eq", team, kind.none) if isinstance(kind, Maybe) else 0
            for other in code.count(0, code.select(is_alone, -1, code.sub(seat, 1))):
                is_mate = code.compare("eq", storage.load(teams.var, other), team)
                for _ in code.when(code.both(is_mate, shares(other))):
                    code.set(is_first, 0)
            code.bump(sides, code.get(is_first))
        parts = code.op("smax", code.get(sides), code.add(drawn, 1))  # a draw is never a win
        for seat in code.count(0, last):
            sharers.store(code, seat, code.mul(shares(seat), parts))

    def _word(self, word: int) -> Value:
        return self.code.add(self.code.mul(self.code.get(self._node), 4), word)

    def _children(self, count: Value) -> Value:
        """The first child of the node, or 0 to leave the tree. A second visit makes them."""
        code, nodes = self.code, self._nodes
        first = code.slot(0)
        for _ in code.when(code.compare("ne", code.get(self._node), OUTSIDE)):
            for _ in code.when(code.negate(nodes.load(code, self._word(CHILDREN)))):
                room = code.compare("sle", code.add(code.get(self._used), count), NODES)
                for _ in code.when(code.select(room, nodes.load(code, self._word(VISITS)), 0)):
                    nodes.store(code, self._word(CHILDREN), code.bump(self._used, count))
            code.set(first, child := nodes.load(code, self._word(CHILDREN)))
            code.set(self._node, code.select(child, code.get(self._node), OUTSIDE))
        return code.get(first)

    def _descend(self, child: Value, mover: Value) -> None:
        depth = self.code.bump(self._depth)
        self._path.store(self.code, depth, child)
        self._movers.store(self.code, depth, mover)
        self.code.set(self._node, child)

    # The `Driver`

    def lists(self, ask: m.Ask, seat: Value) -> Value:
        return 1

    def choose(self, ask: m.Ask, seat: Value, offers: list[CountedRows], total: Value) -> Value:
        code, nodes = self.code, self._nodes
        chosen, first = code.slot(self.e.streams.below(0, total)), self._children(total)
        for _ in code.when(first):
            visits = nodes.load(code, self._word(VISITS))
            for _ in code.when(code.compare("slt", total, visits)):
                children = nodes.address(code, code.mul(first, 4))
                call = f"call i64 @most_urgent(ptr {children}, i64 {total}, i64 {visits})"
                code.set(chosen, code.fresh(call))
            # Until each move has been tried, take the next untried one after the random one.
            for _ in code.when(code.compare("sle", visits, total)):
                for found in code.repeat():
                    k = code.get(chosen)
                    tried = nodes.load(code, code.add(code.mul(code.add(first, k), 4), VISITS))
                    code.leave(code.negate(tried), found)
                    code.set(chosen, code.op("urem", code.add(k, 1), total))
            self._descend(code.add(first, code.get(chosen)), seat)
        return code.get(chosen)

    def draw(self, draw: m.Draw) -> tuple[Value, CountedRows]:
        return 0, chance.weigh(self.e, draw)

    def played(self, decision: m.Choice | m.Draw, values: list[Value]) -> None:
        if isinstance(decision, m.Draw):
            code, var = self.code, decision.var
            first = self._children(var.high - var.low + 1)
            for _ in code.when(first):
                self._descend(code.add(first, code.sub(values[0], var.low)), self.program.players)

    # Running it

    def weigh_moves(
        self, ask: m.Ask, memory: Sequence[int], moves: int, legal: int, simulations: int, seed: int
    ) -> list[tuple[int, float]]:
        """For each of the `legal` moves at the ask: its visits, and its mean reward to the mover.

        `memory` is the reference engine's, after that many `moves`.
        """
        heap = self._executable.heap()
        root = self._positions.decisions.index(ask)
        for i, value in enumerate((seed, simulations, root, moves)):
            self._arguments.within(heap)[i] = signed(value)
        image = self.e.storage.image(self._kept, memory)
        self._image.within(heap).cast("B")[: len(image)] = image
        self._executable.run(heap)
        words = self._nodes.within(heap)[4 : 4 * (legal + 1)]
        return list(zip(words[VISITS::4], words.cast("B").cast("d")[MEAN::4], strict=True))
