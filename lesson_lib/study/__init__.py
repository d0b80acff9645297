"""A whole analysis of one table: its choices, results and checks."""
