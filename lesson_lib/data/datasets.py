"""Published measurements that ship with the course."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..errors import check_choice

FOLDER = Path(__file__).parent / "bundled"
CREDITS = tomllib.loads((FOLDER / "credits.toml").read_text(encoding="utf-8"))
NAMES = tuple(CREDITS)
LANDMARKS = {
    **{"CLN1": "YMR199W", "CLN2": "YPL256C", "RNR1": "YER070W"},  # G1
    **{"HTA1": "YDR225W", "HTB1": "YDR224C", "HHT1": "YBR010W"},  # S
    **{"CLB1": "YGR108W", "CLB2": "YPR119W", "SWI5": "YDR146C"},  # M
    **{"SIC1": "YLR079W", "ASH1": "YKL185W", "EGT2": "YNL327W"},  # M/G1
}


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    table: pd.DataFrame
    labels: pd.Series | None  # indexed by gene or by sample, as `about` says
    about: str
    descriptions: pd.Series | None = None  # of the genes

    def __repr__(self) -> str:
        return self.about


def load(name: str) -> Dataset:
    """A fresh copy of one of the sets in `NAMES`."""
    check_choice("name", name, NAMES)
    credit = CREDITS[name]
    about = (
        f"{credit['what']}\nStudy: {credit['study']}\n"
        f"Taken from: {credit['package']} (licence: {credit['licence']})"
    )
    table = _read(FOLDER / f"{name}.tsv.gz").astype(float)
    return Dataset(table, _column(name, "labels"), about, _column(name, "genes"))


def landmark_genes() -> pd.DataFrame:
    """Twelve well-studied rows of `spellman` under their common names, three from each wave."""
    return load("spellman").table.loc[list(LANDMARKS.values())].set_axis(list(LANDMARKS))


def _read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", index_col=0, dtype={"id": str}).rename_axis(index=None)


def _column(name: str, part: str) -> pd.Series | None:
    path = FOLDER / f"{name}.{part}.tsv.gz"
    return _read(path).iloc[:, 0] if path.exists() else None
