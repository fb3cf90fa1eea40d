"""The machine code of the bot `search`. `docs/bots.md` describes the method.

Three routines are generated from each program: `stepping` plays one move, `observing` gives what a
seat sees, and `rolling` plays on at random. `tables` numbers the kinds of move and value for them.

The rest is one kernel for all games (see `native.llvm.structs`). `board` calls those routines. In
`history` a witness follows the true game, and writes down what one seat learns. From that alone,
`belief` keeps candidates for the whole history, with the help of `replay`, `changes` and
`mismatch`; and `tree` searches from where they end. After practice it plays on by `habits`, and
not at random. `tasks` is the kernel's entry, and `mind` is Python's side of it.
"""
