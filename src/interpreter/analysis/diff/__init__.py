"""How two games differ: both go in, and their changes, layouts and first difference come out.

`changes` compares the texts, `overlap` the layouts, and `proof` the compiled rules. `witness`
searches the play of `twins`. The effect on wins and measures is an estimate, and comes from
`analysis.comparison`.
"""

from interpreter.analysis.diff.findings import Findings, diff

__all__ = ["Findings", "diff"]
