"""The browser table: a rule file and sockets' messages go in, and each seat's frames come out.

`painting` describes the game's scene to the page. `live` runs a timeline for its `screens`, and
`designer` adds what only the host may see. `lobby` holds the tables and reloads the file,
`messages` is the protocol, and `static/` draws. Only `app` and `server` import a web library.
"""
