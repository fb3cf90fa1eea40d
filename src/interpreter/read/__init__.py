"""Reading: a file's name or text goes in, and a tree of `nodes` with a trusted shape comes out.

Bytes become text (`files`), text becomes a tree (`tree`), the tree is checked against the JSON
Schema and pruned (`shape`), shorthand is written out (`document`), and editions and variants are
merged (`variants`). The code inside the tree stays text. Only this package imports PyYAML and
jsonschema.
"""

from interpreter.read.document import declarations, main_key
from interpreter.read.files import bundled, data_folder
from interpreter.read.rulefile import RuleFile, Trial, read_rules, rules_from_sources
from interpreter.read.shape import validate
from interpreter.read.tree import read_tree

__all__ = [
    "RuleFile",
    "Trial",
    "bundled",
    "data_folder",
    "declarations",
    "main_key",
    "read_rules",
    "read_tree",
    "rules_from_sources",
    "validate",
]
