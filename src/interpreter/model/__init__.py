"""What the author wrote: a `RuleFile` and a choice of variants go in, and a `Model` comes out.

A model holds typed `declarations`, the `sections` beside the rules, and syntax trees in which each
name is bound once (`binding`). `reading` makes it, and is the last code to see the YAML document.
`seating` tells which code depends on the number of players.
It is made whatever mistakes the file has: a declaration is then `broken`, or a tree has an
`Invalid` node. Types and values are the checker's; `Game.parameters` has the parameters' values.
"""

from interpreter.model.reading import model_of
from interpreter.model.whole import Model

__all__ = ["Model", "model_of"]
