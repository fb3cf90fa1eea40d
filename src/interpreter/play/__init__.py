"""Playing whole games: a `Game` and who sits where go in, and matches and records come out."""
