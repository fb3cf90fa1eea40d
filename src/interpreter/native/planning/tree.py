"""Kernel: information-set Monte Carlo tree search, from positions that look alike to a seat.

A node is what the seat to move knows: its view, its moves and the events that it has heard since
the root. So nobody answers a sealed move. Nodes choose by UCB, or by PUCT after practice. The root
halves its moves round by round instead, and tries each on the same positions with the same luck, so
that few tries compare them. Seats that seal a move after the searcher pick evenly, as those before
it are taken to have done: otherwise it would play better in one seat than in another.
"""

from __future__ import annotations

from interpreter.native.llvm.structs import Inline, Row, Struct, Words, bit_length, size_of, sqrt
from interpreter.native.planning.board import (
    BROKEN,
    CHANCE,
    SEALED,
    Ban,
    Board,
    Ending,
    Luck,
    Move,
    Position,
    Spot,
    joined,
)
from interpreter.native.planning.habits import WARMTH, WHIM, Habits
from interpreter.program.machine import DRAWN, WON

DEEPEST = 256  # steps, before a simulation leaves the tree
EXPLORATION = 0.6
DOUBT = 1.1  # in its place for other seats, which would else learn the searcher's secrets too well
CURIOSITY = 4.0  # times either of those, after practice
HASTE = 1e-6  # what each move takes from a win, so that a won game is brought to its end
TRUST = 16.0  # the simulations that a habit is worth
# A card that practice gives up early is never learned to be used well.
FIRST_FOCUS, LAST_FOCUS = 0.05, 1.3
WARM_UP = 32  # games of practice, which only show what is usual
RIVALRY = 0.9375  # below 1, or a score that all share would be worth nothing


class Edge(Struct):
    visits: int
    wins: float
    points: float
    offer: int  # this and the next are for the root
    habit: float


class Node(Struct):
    visits: int
    count: int
    edges: Inline[Words]

    def edge(self, i: int) -> Edge:
        return Edge(self.edges + i * size_of(Edge))


class Tree(Struct):
    board: Board
    seat: int
    ban: Ban
    habits: Habits  # if it has practised
    for_score: bool
    lead_weight: float  # of a lead in points, beside a win
    has_secrets: bool
    starts: Row[Position]
    start_count: int
    root: Spot
    ranking: Row[Edge]  # the root's moves, with the best first
    here: Spot
    there: Spot
    luck: Luck
    chance: Luck
    keys: Words  # a hash table, whose values are in `nodes`
    nodes: Row[Node]
    slots: int
    memory: Words
    room: int
    used: int
    heard: Words  # this and the next two are by seat
    wins: Row[float]
    points: Row[float]
    path: Row[Edge]
    movers: Words
    depth: int
    simulations: int
    done: int
    mean: float  # of the seat's points, and their summed squares about it
    squares: float
    win_worth: float
    point_worth: float

    def search(self, simulations: int, seed: int) -> int:
        """Gives how many moves are ranked."""
        board = self.board
        self.luck.state, self.simulations = seed, simulations
        self.used, self.done, self.mean, self.squares = 0, 0, 0.0, 0.0
        for i in range(self.slots):
            self.keys[i] = 0
        board.step(self.starts[0], Move(0), self.root)
        count = self.list_root()
        if self.habits:
            self.rank(count)
        alive, tried = min(count, simulations), 0
        while alive > 1 and not board.is_halted():
            each = max(1, (simulations - self.done) // (alive * bit_length(alive - 1)))
            for n in range(tried, tried + each):
                for i in range(alive):
                    self.simulate(self.ranking[i], n, seed)
                if board.is_halted():
                    break
            tried += each
            self.rank(alive)
            alive = min((alive + 1) // 2, (simulations - self.done) // 2)
        return count

    def practise(self, games: int) -> None:
        """`wins` and `points` are each seat's usual ones."""
        board, habits, players = self.board, self.habits, self.board.rules.players
        wins, points = Row[float](board.take(players)), Row[float](board.take(players))
        gains = Row[float](board.take(players))
        habits.begin_practice()
        board.step(board.rules.start, Move(0), self.root)
        for game in range(games):
            if board.is_halted():
                break
            habits.focus = FIRST_FOCUS + (LAST_FOCUS - FIRST_FOCUS) * game / games
            ending = self.roll(self.root.position, joined(0, game))
            self.score(ending)
            among = min(game + 1, 8 * WARM_UP)
            habits.lore.length += (max(1, ending.moves) - habits.lore.length) / among
            for seat in range(players):
                won, scored = self.wins[seat] - wins[seat], self.points[seat] - points[seat]
                gains[seat] = max(-3.0, min(3.0, won * self.win_worth + scored * self.point_worth))
                wins[seat] += won / among
                points[seat] += scored / among
            if game >= WARM_UP:
                habits.learn(gains)

    def list_root(self) -> int:
        """In a random order, which also breaks ties."""
        count = 0
        is_bound = self.is_bound(self.root)
        for i in range(self.root.count):
            if not (is_bound and self.board.forbids(self.ban, self.board.offer(self.root, i).move)):
                edge, place = Edge(self.take(size_of(Edge))), self.luck.below(count + 1)
                edge.offer, self.ranking[count] = i, self.ranking[place]
                self.ranking[place] = edge
                edge.habit = self.habit(self.board.offer(self.root, i).move)
                count += 1
        return count

    def habit(self, move: Move) -> float:
        """What counts for a move at the root before it is tried."""
        habits = self.habits
        if not habits:
            return 0.0
        return TRUST * WARMTH * habits.liking(move, self.seat, habits.time(self.root.position))

    def is_bound(self, spot: Spot) -> bool:
        """A seat that has no other move may take a banned one."""
        ban = self.ban
        for i in range(spot.count if ban and ban.seat == spot.position.actor else 0):
            if not self.board.forbids(ban, self.board.offer(spot, i).move):
                return True
        return False

    def take(self, words: int) -> Words:
        taken = self.memory + self.used
        self.used += words
        for i in range(words):
            taken[i] = 0
        return taken

    def worth(self, edge: Edge) -> float:
        total = edge.wins * self.win_worth + edge.points * self.point_worth + edge.habit
        return total / max(1, edge.visits)

    def rank(self, count: int) -> None:
        """Shellsort."""
        ranking, gap = self.ranking, count
        while gap > 1:
            gap = gap // 3 + 1 if gap > 2 else 1
            for i in range(gap, count):
                edge, j = ranking[i], i
                while j >= gap and self.worth(ranking[j - gap]) < self.worth(edge):
                    ranking[j] = ranking[j - gap]
                    j -= gap
                ranking[j] = edge

    def simulate(self, first: Edge, number: int, seed: int) -> None:
        board, odds = self.board, float(self.simulations)
        self.chance.state = joined(seed, number)
        for seat in range(board.rules.players):
            self.heard[seat] = seat
        self.path[0], self.movers[0], self.depth = first, self.seat, 1
        position = self.starts[(number + (seed >> 8)) % self.start_count]
        move = board.offer(self.root, first.offer).move
        is_sealed = bool(board.rules.manners[position.decision] & SEALED)
        for _ in range(DEEPEST):
            decision, mover = position.decision, position.actor
            board.step(position, move, self.there)
            self.here, self.there = self.there, self.here
            here, position = self.here, self.here.position
            if position.actor < CHANCE or odds < 1:
                break
            for seat in range(board.rules.players):
                self.heard[seat] = board.listen(here, seat, self.heard[seat])
            is_sealed = is_sealed and position.decision == decision and position.actor > mover
            if is_sealed:
                offer = board.pick(here, self.chance)
            elif position.actor == CHANCE:
                offer = board.pick(here, self.chance)
                odds *= board.odds(here, offer)  # to leave where no simulation will come again
            else:
                chosen = self.choose(here) if here.count > 1 else 0
                if chosen < 0:
                    break
                offer = board.offer(here, chosen)
            move = offer.move
        self.score(self.roll(position, joined(seed + 1, number)))
        for i in range(self.depth):
            edge, seat = self.path[i], self.movers[i]
            edge.visits += 1
            edge.wins += self.wins[seat]
            edge.points += self.points[seat]

    def node(self, spot: Spot) -> Node:
        """A first visit is only noted, and a full tree stops growing."""
        seat = spot.position.actor
        key = joined(self.heard[seat], self.board.look(spot, seat)) | 1
        slot = key >> 1 & self.slots - 1
        for _ in range(8):
            if self.keys[slot] == key or not self.keys[slot]:
                break
            slot = slot + 1 & self.slots - 1
        if not self.keys[slot]:
            self.keys[slot], self.nodes[slot] = key, Node(0)
            return Node(0)
        words = size_of(Node) + spot.count * size_of(Edge)
        if self.keys[slot] == key and not self.nodes[slot] and self.used + words <= self.room:
            self.nodes[slot] = Node(self.take(words))
            self.nodes[slot].count = spot.count
        node = self.nodes[slot]
        return node if self.keys[slot] == key and node and node.count == spot.count else Node(0)

    def choose(self, spot: Spot) -> int:
        """Gives -1 to leave the tree."""
        node = self.node(spot)
        if not node:
            return -1
        node.visits += 1
        knows_too_much = self.has_secrets and spot.position.actor != self.seat
        daring = DOUBT if knows_too_much else EXPLORATION
        best = (
            self.by_habit(spot, node, daring) if self.habits else self.by_bound(spot, node, daring)
        )
        self.path[self.depth], self.movers[self.depth] = node.edge(best), spot.position.actor
        self.depth += 1
        return best

    def by_bound(self, spot: Spot, node: Node, daring: float) -> int:
        """UCB."""
        is_bound, first = self.is_bound(spot), self.luck.below(spot.count)
        bonus = daring * sqrt(0.693 * bit_length(node.visits))
        best, highest = first, -1e300
        for n in range(first, first + spot.count):
            i = n if n < spot.count else n - spot.count
            if is_bound and self.board.forbids(self.ban, self.board.offer(spot, i).move):
                continue
            edge = node.edge(i)
            if not edge.visits:
                return i
            urgency = self.worth(edge) + bonus / sqrt(edge.visits)
            if urgency > highest:
                best, highest = i, urgency
        return best

    def by_habit(self, spot: Spot, node: Node, daring: float) -> int:
        """PUCT. To try every move once would play far worse here than beyond the tree."""
        is_bound, total, mean = self.is_bound(spot), self.habits.weigh(spot, self.ban), 0.0
        for i in range(spot.count):
            mean += self.worth(node.edge(i)) * node.edge(i).visits / max(1, node.visits - 1)
        best, highest, bonus = 0, -1e300, CURIOSITY * daring * sqrt(node.visits)
        for i in range(spot.count):
            if is_bound and self.board.forbids(self.ban, self.board.offer(spot, i).move):
                continue
            edge, odds = node.edge(i), self.habits.odds[i] / total + WHIM / spot.count
            worth = (self.worth(edge) * edge.visits + mean) / (edge.visits + 1)
            urgency = worth + bonus * odds / (edge.visits + 1)
            if urgency > highest:
                best, highest = i, urgency
        return best

    def roll(self, position: Position, seed: int) -> Ending:
        board = self.board
        if self.habits and position.actor >= CHANCE:
            position = self.habits.play(position, seed, self.ban)
        request = board.request(board.rules.roller)
        ending = Ending(request.target)
        ending.how, ending.moves = BROKEN, 0
        if position.actor != BROKEN:
            request.source, request.seed, request.ban = position, seed, self.ban
            board.call(board.rules.roller)
        ending.moves += position.length - self.root.position.length
        return ending

    def score(self, ending: Ending) -> None:
        """Winning sides share 1. A draw, a fault or a game cut short is shared by all."""
        rules, seats, sides = self.board.rules, ending.seats, 0
        for seat in range(rules.players if ending.how == WON else 0):
            is_first = bool(seats[3 * seat])
            for other in range(seat):
                is_first = is_first and not (
                    seats[3 * other] and self.are_mates(ending, seat, other)
                )
            sides += is_first
        even = 1 / (2 if rules.has_teams else max(2, rules.players)) / (1 + rules.shares_fate)
        for seat in range(rules.players):
            wins = even if ending.how == DRAWN or ending.how == BROKEN else 0.0
            if sides and seats[3 * seat]:
                wins = 1 / sides
            self.wins[seat] = wins - (wins - even) * min(0.5, HASTE * ending.moves)
            self.points[seat] = 0.0 if ending.how == BROKEN else self.lead(ending, seat)
        self.done += 1
        surprise = self.points[self.seat] - self.mean
        self.mean += surprise / self.done
        self.squares += surprise * (self.points[self.seat] - self.mean)
        spread = sqrt(self.squares / self.done) + 1e-9
        self.win_worth = 1e-6 if self.for_score else 1.0
        self.point_worth = (0.5 if self.for_score else self.lead_weight) / spread

    def are_mates(self, ending: Ending, seat: int, other: int) -> bool:
        return ending.seats[3 * seat + 2] == ending.seats[3 * other + 2]

    def lead(self, ending: Ending, seat: int) -> float:
        """The seat's score; and if it plays to win, less that of its best rival."""
        rules, rival = self.board.rules, -1e300
        for other in range(0 if self.for_score else rules.players):
            if not self.are_mates(ending, seat, other):
                rival = max(rival, float(ending.seats[3 * other + 1]) * rules.direction)
        own = float(ending.seats[3 * seat + 1]) * rules.direction
        return own - RIVALRY * rival if rival > -1e300 else own


def new_tree(board: Board, starts: int, slots: int, room: int) -> Tree:
    """`room` is for the nodes. `slots` is a power of two."""
    tree, rules = Tree(board.take(size_of(Tree))), board.rules
    tree.board, tree.starts = board, Row[Position](board.take(starts))
    tree.luck, tree.chance = Luck(board.take(size_of(Luck))), Luck(board.take(size_of(Luck)))
    tree.heard = board.take(rules.players)
    tree.wins, tree.points = (
        Row[float](board.take(rules.players)),
        Row[float](board.take(rules.players)),
    )
    board.request(rules.roller).target = board.take(size_of(Ending) + 3 * rules.players)
    tree.path, tree.movers = Row[Edge](board.reserve(DEEPEST + 1)), board.reserve(DEEPEST + 1)
    tree.root, tree.here, tree.there = board.new_spot(), board.new_spot(), board.new_spot()
    tree.ranking = Row[Edge](board.reserve(rules.most_offers))
    tree.keys, tree.nodes, tree.slots = board.reserve(slots), Row[Node](board.reserve(slots)), slots
    tree.room = room + rules.most_offers * size_of(Edge)
    tree.memory = board.reserve(tree.room)
    return tree
