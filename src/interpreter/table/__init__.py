"""The browser table: a rule file and sockets' messages go in, and each seat's frames come out.

`scene` turns a file's `table` section and its types into things to draw. A `timeline`
is one game that can be wound back; `live` runs it on the clock for its `screens`, and
`designer` adds what only the host may see. `lobby` holds the tables and reloads the file,
`messages` is the protocol, and `static/` draws. Only `app` and `server` import a web library.
"""
