"""The browser table: a rule file and sockets' messages go in, and each seat's frames come out.

`painting` describes the game's scene to the page. `live` runs a timeline for its `screens`, with
`pacing` for bots and chance and `lateness` for races, and `designer` adds what only the host may
see. `threads` runs the work of each table. `lobby` holds the tables, and carries them over the
edits that `watching` notices, with `changes` where their choices no longer fit. `saving` keeps each
as a `journal` on the `shelf`. `messages` is the protocol, and `static/` draws. Only `app` and
`server` import a web library.
"""
