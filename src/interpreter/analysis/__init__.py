"""Analysis: checked games go in, and answers about them come out, as data that is ready for JSON.

Nothing here prints. The estimates come from playing many games, and the exact answers from search.
"""
