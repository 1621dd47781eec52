"""A season under way: the parts of `forecast`, `ask`, `coefficients` and `cup`."""
