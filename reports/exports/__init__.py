"""A result's tables and posterior, as the bytes of their files."""
