"""Play in a terminal: a match and key presses go in, and drawings come out.

`looks`, `places` and `drawing` turn a view into lines of text. `screen` and `keyboard` are the
device. `choosing` builds a move from answers. `sitting` and `racing` run a live game, `typed` one
that is read line by line, and `story` tells one that nobody sits at.
"""
