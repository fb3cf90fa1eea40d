"""The reports of `balance`.

`labels` names choices, sides and verdicts, and `headline` gives the answer in a few sentences.
`study` is the report of one set of rules, and `sweep` that of one for each value of a parameter.
"""

from interpreter.report.balance.study import balance
from interpreter.report.balance.sweep import sweep

__all__ = ["balance", "sweep"]
