"""The parts of `executor`."""
