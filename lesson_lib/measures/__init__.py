"""Numbers that describe genes or clusterings."""
