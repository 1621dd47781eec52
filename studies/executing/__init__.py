"""Runs lists of seeded tasks, here or on a cluster. Start at `executor`."""
