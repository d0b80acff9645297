"""Checks, feedback, variants and marking a class. See docs/writing-a-problem-set.md."""
