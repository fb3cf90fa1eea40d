"""Parses the action language: a `Text` of the rule file goes in, a tree of `Syntax` comes out."""

from interpreter.syntax.parser import Syntax, parse, parse_value

__all__ = ["Syntax", "parse", "parse_value"]
