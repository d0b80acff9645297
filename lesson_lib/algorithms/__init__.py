"""One file an algorithm, each a generator of steps. Start with steps.py."""
