"""How many layouts the setup constraints allow: a game goes in, and its `Setups` come out."""

from interpreter.analysis.setups.counting import Example, Setups, count_setups

__all__ = ["Example", "Setups", "count_setups"]
