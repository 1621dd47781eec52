"""From tallies to curves and intervals, and those set against other people's figures."""
