"""One table, taken through one recipe."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import cached_property
from inspect import signature
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..data import datasets
from ..data.readers.expression import read_table
from ..data.readers.files import File
from ..errors import InputError, check_choice
from .recipe import IMPORTS, Line, Recipe
from .scales import Scale, guess_scale


class Stage(NamedTuple):
    line: Line
    table: pd.DataFrame


class Study:
    """`source` is a file or a bundled set; `reading` holds options for `read_table`.

    A study never changes: `choose` gives a new one. Results are worked out when first asked for.
    """

    def __init__(self, source: File = "spellman", **reading: Any) -> None:
        self.known: pd.Series | None = None  # labels that came with the data
        if isinstance(source, str) and source in datasets.NAMES and not reading:
            data = datasets.load(source)
            table, self.known, self.name = data.table, data.labels, source
            code = f"table = ll.datasets.load({source!r}).table"
        else:
            for option in reading:
                check_choice("An option", option, list(signature(read_table).parameters)[1:])
            table, path = read_table(source, **reading), Path(source).expanduser().resolve()
            options = "".join(f", {option}={value!r}" for option, value in reading.items())
            code, self.name = f"table = ll.read_table({str(path)!r}{options})", path.name
        self.notes: tuple[str, ...] = table.attrs.pop("notes", ())
        self.raw, self._done = table, [Stage(Line("as read", code), table)]
        self.scale: Scale = guess_scale(table)
        self.recipe = Recipe(log=self.scale.log)

    def __repr__(self) -> str:
        return f"Study of {self.name}: {self.recipe.of} by {self.recipe.method}"

    def choose(self, **choices: Any) -> "Study":
        """The same data with other choices, which are the fields of `Recipe`."""
        for choice in choices:
            check_choice("A choice", choice, [field.name for field in fields(Recipe)])
        other = object.__new__(Study)
        kept = {name: value for name, value in vars(self).items() if not hasattr(Study, name)}
        vars(other).update(kept, recipe=replace(self.recipe, **choices))
        return other

    @cached_property
    def stages(self) -> list[Stage]:
        """The table after each line. Stages that an earlier study shares are not done again."""
        stages = self._done[:1]
        for place, line in enumerate(self.recipe.preparation(), start=1):
            if place < len(self._done) and self._done[place].line == line:
                stages.append(self._done[place])
                continue
            self._done, table = stages, stages[-1].table
            if line.stage == "logged":
                _check_loggable(table, self.recipe.log)
            stages.append(Stage(line, _run(line.code, table)["table"]))
            if len(stages[-1].table) < 2:
                stages.pop()
                raise InputError(
                    f"Fewer than two genes are left at the stage '{line.stage}'. Allow more gaps, "
                    "or check that the genes are in the rows."
                )
        self._done = stages
        return list(stages)

    @property
    def table(self) -> pd.DataFrame:
        """The prepared values, with whatever is being clustered in the rows."""
        return self.facing(self.stages[-1].table)

    @property
    def labels(self) -> pd.Series:
        return self._results["labels"].rename("cluster")

    @property
    def tree(self) -> Any:
        """None if the method builds no tree."""
        return self._results.get("tree")

    @property
    def biclusters(self) -> list[Any]:
        return self._results.get("biclusters", [])

    def facing(self, genes_by_samples: pd.DataFrame) -> pd.DataFrame:
        return genes_by_samples.T if self.recipe.of == "samples" else genes_by_samples

    def method(self) -> Callable[[pd.DataFrame], pd.Series]:
        """The chosen method, as a function from a prepared table to labels."""
        return lambda table: _run(self.recipe.clustering(), table)["labels"]

    def python(self) -> str:
        """A script that gives the same `table` and `labels`."""
        lines = [self._done[0].line.code, *(line.code for line in self.recipe.preparation())]
        lines += ["table = table.T  # cluster the samples"] * (self.recipe.of == "samples")
        return "\n".join([IMPORTS, "", *lines, self.recipe.clustering(), ""])

    @cached_property
    def _results(self) -> dict[str, Any]:
        results = _run(self.recipe.clustering(), self.table)
        return {name: results[name] for name in ("labels", "tree", "biclusters") if name in results}


def _run(code: str, table: pd.DataFrame) -> dict[str, Any]:
    """`code` comes from a recipe, which holds only checked numbers and words from fixed lists."""
    namespace = {"table": table}
    exec(f"{IMPORTS}\n{code}", namespace)
    return namespace


def _check_loggable(table: pd.DataFrame, log: str) -> None:
    least = np.nanmin(table.to_numpy())
    if least < 0 and log != "log2, floored at 1":
        raise InputError(
            f"The least value is {least:g}, which has no logarithm. If the values are "
            "logs already, "
            "choose 'none'. If they are intensities, choose 'log2, floored at 1'."
        )
    if least == 0 and log == "log2":
        raise InputError("Some values are 0, which has no logarithm. Choose 'log2(x + 1)'.")
    if log == "log2 counts per million" and not (totals := table.sum()).all():
        raise InputError(
            f"The sample '{totals.idxmin()}' has no counts. Read the file with "
            f"drop={totals.idxmin()!r}."
        )
