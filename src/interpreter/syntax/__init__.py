"""Parses the action language: a `Text` of the rule file goes in, and a `tree` comes out.

`tokens` splits the text, `parser` feeds Lark, and `building` makes the nodes. A mistake becomes an
`Invalid` node, and `recovery` lets the rest of its block be read. Only this package imports Lark.
"""
