"""Who sits in each seat: names such as `child:forgets=20` go in, and a `Lineup` comes out."""

from interpreter.bots.lineup import HUMAN, Agent, Lineup, Searcher, split_bots

__all__ = ["HUMAN", "Agent", "Lineup", "Searcher", "split_bots"]
