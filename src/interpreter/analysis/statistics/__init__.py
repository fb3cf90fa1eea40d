"""Exact totals of many games go in, and estimates with intervals come out.

`estimates` is for one set of rules, and `effects` for the difference between two. `reach` reads
from the rules how far a game that has not come up could lie from those that have.
"""
