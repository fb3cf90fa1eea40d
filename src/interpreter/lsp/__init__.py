"""The language server: an editor's texts and questions go in, and answers with positions come out.

`server` speaks the protocol, `session` keeps what is open, and `desk` decides what is worked on
next. `texts` turns spans into positions, and `projects` finds the files that belong together.
`findings` runs `check`.

An `index` lists where each of the `symbols` is written. Those in code come from the model's
bindings and the checker's types (`code`). The others are keys (`keys`), or stand in scenarios and
on the table (`beside`), or in texts and catalogues (`wording`). `trees` reads YAML that is still
being typed. `hover`, `completion`, `renaming`, `outline` and `colours` answer from these.
Only this package imports pygls.
"""
