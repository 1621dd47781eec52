"""The parts of `elo`: which results count, how ratings are dated, and tuning."""
