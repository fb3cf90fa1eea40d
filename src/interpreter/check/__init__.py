"""Checks types and secrets: a `Model` goes in, and a typed `Checked` tree comes out.

Each expression becomes an IR expression as it is checked. The arguments of definitions and steps
need no declared types, since they get them from each use. Checking goes on after a mistake, and
stays silent about whatever depends on it.
"""

from interpreter.check.cleared import Cleared
from interpreter.check.enclosing import noting
from interpreter.check.forms import watching
from interpreter.check.game import Request, check
from interpreter.check.tree import Checked
from interpreter.check.values import Setting

__all__ = ["Checked", "Cleared", "Request", "Setting", "check", "noting", "watching"]
