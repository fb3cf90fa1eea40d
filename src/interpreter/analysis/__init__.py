"""Analysis: checked games go in, and an answer about them comes out, as a frozen dataclass.

Each question has a package: `simulation`, `diff`, `audit`, `solve`, `setups` and `perft`. Estimates
come from many games, which `workers` play as `jobs` and `statistics` sums up. Exact answers come
from search, by `stepping`. Nothing here prints, and `answers` turns any answer into JSON.
"""
