"""A build hook. A wheel goes to a whole class, so it must not carry anybody's answers."""

import re
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BlankExercises(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # it holds no copy
            return
        for path in sorted(Path(self.root).glob("exercises/*/*.ipynb")):
            if re.search(rb'"execution_count": ?\d', path.read_bytes()):
                raise RuntimeError(
                    f"{path} has been run, and may hold answers. Build from a fresh clone."
                )
