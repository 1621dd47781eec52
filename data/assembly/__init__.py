"""From checked matches and clubs to a whole season."""
