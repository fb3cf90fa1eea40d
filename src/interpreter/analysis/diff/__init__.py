"""How two games differ: both go in, and a `Diff` comes out.

`changes` compares the texts, `overlap` the layouts, and `proof` the compiled rules. `witness`
searches the play of `twins`. Only the effect on wins and measures, from `comparison`, is estimated.
"""

from interpreter.analysis.diff.answer import Diff, diff

__all__ = ["Diff", "diff"]
