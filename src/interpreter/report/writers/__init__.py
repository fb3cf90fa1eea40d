"""A `Document` goes in, and one string comes out: for a terminal, as HTML, or as Markdown.

Each writer handles every kind of block, and escapes all text in its own way. Only `text` imports
rich, and only `charts`, which draws for `html`, imports matplotlib.
"""
