"""A translator's catalogue: rules and a language go in, and the text of a PO file comes out.

`messages` lists all that there is to translate, and `updating` merges that with the work done.
Finding and reading catalogues is in `read`, and using them in `wording`.
"""

from interpreter.translation.updating import Update, update

__all__ = ["Update", "update"]
