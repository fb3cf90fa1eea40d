"""A game being played: a `Game` and who sits where go in, and matches and records come out.

A `lineup` says who sits where: people, the file's bots, Python bots, or the built-in `mcts` and
`search`. A `match` seats it, and plays on. A `timeline` is a match that people follow: it keeps
each seat's history, and can be wound back. `clock` times their races. The terminal and the browser
table share both. `privacy` says what people at one screen must keep from each other. `records`,
`record_files` and `output` keep games.
"""
