"""Tests a rule file for its author: a `RuleFile` goes in, and `Finding`s come out.

`survey` loads the file in every way that it offers. `scenarios` groups its examples of play,
`spelling` and `checking` find the mistakes in them, `rehearsal` plays one and `checks` judges it.
`playouts` plays at random, `shrink` shortens a game that went wrong, `coverage` notes what never
ran, and `suite` does it all for one file. `positions` gives other tools the end of a scenario.
"""
