"""Perft: a position goes in, and the number of move sequences of each length comes out."""

from interpreter.analysis.perft.counting import DEEPEST, Counts, perft

__all__ = ["DEEPEST", "Counts", "perft"]
