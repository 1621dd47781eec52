"""The parts of `elo`: which results count, and how ratings are dated."""
