"""How many layouts the setup constraints allow: a game goes in, and its `Setups` come out."""

from interpreter.analysis.setups.counting import Setups, count_setups, shown

__all__ = ["Setups", "count_setups", "shown"]
