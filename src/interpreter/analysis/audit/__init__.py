"""Which guesses about the rulebook matter: a game and a `Plan` go in, and an `Audit` comes out.

`ties` reads the assumptions and citations, and `verdicts` plays each alternative and judges it.
"""

from interpreter.analysis.audit.answer import Audit, Threshold
from interpreter.analysis.audit.verdicts import BUDGET, audit

__all__ = ["BUDGET", "Audit", "Threshold", "audit"]
