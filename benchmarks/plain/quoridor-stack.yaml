# The same Quoridor, with a depth-first search that stops at the first cell of the far row.
format: 1
extends: quoridor-flood.yaml
add:
  state:
    todo: list of Cell
steps:
  flood(p): |
    clear seen, todo
    seen[pawn[p]] = true
    add pawn[p] to todo
    while not empty(todo):
      let c = take todo
      if c.row == goal(p):
        stop
      for d in orthogonal if open(c, d):
        if not seen[step(c, d)]:
          seen[step(c, d)] = true
          add step(c, d) to todo
    ok = false
