"""Play in a terminal: a match and key presses go in, and drawings come out.

`looks`, `places` and `drawing` paint a picture as lines of text, which `wrapping` fills. `screen`
and `keyboard` are the device, and `display` what is on it. `choosing` builds a move from answers.
`live` and `racing` run a live game, `typed` one that is read line by line, and `story` tells one
that nobody sits at.
"""
