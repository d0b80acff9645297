"""What the doctor reports."""

import sys
from typing import NamedTuple


class Fault(NamedTuple):
    cause: str
    cure: str


def run_module(arguments: str) -> str:
    """A command for this very Python, since a bare `pip` often belongs to another."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"Run: {python} -m {arguments}"
