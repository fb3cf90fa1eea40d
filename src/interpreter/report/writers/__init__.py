"""A `Document` goes in, and one string comes out: for a terminal, as HTML, or as Markdown.

Each writer handles every kind of block, and escapes all text in its own way. Only `text` imports
rich. `html` has `inline` for its text, and `bars` and `charts` to draw; only `charts` imports
matplotlib.
"""
