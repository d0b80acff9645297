"""Write a study's results to files."""

import csv
import io
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path

import matplotlib
import openpyxl
import pandas as pd
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from ..data.readers.files import File
from ..data.spreadsheets import guarded
from ..errors import InputError, check_choice
from ..study.study import Study
from .canvas import Picture
from .study_pictures import study_clusters, study_stages
from .style import course_style


def export(
    study: Study,
    folder: File,
    figures: str = "svg",
    *,
    pictures: Mapping[str, Picture] | None = None,
    overwrite: bool = False,
) -> list[Path]:
    """Write the labels, the tree, the figures and the script. If one is in the way, write none."""
    check_choice("figures", figures, ["svg", "png"])
    if not isinstance(folder, str | Path) or not str(folder).strip():
        raise InputError(f"folder must be the name of a folder; got {folder!r}.")
    rows = [(str(name), label) for name, label in study.labels.items()]
    heading = study.recipe.of.removesuffix("s"), "cluster"
    contents = {
        "labels.csv": _csv([heading, *((guarded(name), label) for name, label in rows)]),
        "labels.xlsx": _workbook([heading, *rows]),
        "reproduce.py": study.python().encode(),
    }
    if study.tree is not None:
        contents["tree.nwk"] = f"{study.tree.newick()}\n".encode()
    if study.biclusters:
        contents["biclusters.csv"] = _csv(_members(study.biclusters, study.table))
    drawn = {"preparation": study_stages(study), "clusters": study_clusters(study)}
    for name, picture in {**drawn, **(pictures or {})}.items():
        contents[f"{name}.{figures}"] = _image(picture, figures)

    paths = [Path(folder).expanduser() / name for name in contents]
    if not overwrite and (taken := [path.name for path in paths if path.exists()]):
        raise InputError(
            f"Nothing was written: '{folder}' already holds {', '.join(taken)}. Choose another "
            "folder, or ask to overwrite."
        )
    for path, content in zip(paths, contents.values(), strict=True):
        _write(path, content, overwrite)
    return paths


def keep_upload(name: str, content: bytes, folder: Path) -> Path:
    """Save an uploaded file, so that a script can read it later. No other file is replaced."""
    numbered = (folder / f"{number}_{Path(name).name}" for number in count(2))
    path = folder / Path(name).name
    while path.exists() and not (path.is_file() and path.read_bytes() == content):
        path = next(numbered)
    if not path.exists():
        _write(path, content, overwrite=False)
    return path


def _write(path: Path, content: bytes, overwrite: bool) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb" if overwrite else "xb") as file:
            file.write(content)
    except OSError as error:
        raise InputError(f"'{path}' cannot be written: {error.strerror}.") from None


def _csv(rows: Iterable[tuple]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _workbook(rows: list[tuple]) -> bytes:
    book, file = openpyxl.Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for number, (name, label) in enumerate(rows, start=1):
        cell = sheet.cell(number, 1, ILLEGAL_CHARACTERS_RE.sub(" ", name))
        cell.data_type, cell.number_format = "s", "@"  # text, even if it starts with =
        sheet.cell(number, 2, label)
    book.save(file)
    return file.getvalue()


def _members(biclusters: list, table: pd.DataFrame) -> Iterable[tuple]:
    yield "bicluster", "axis", "name", "sign"
    for number, bicluster in enumerate(biclusters):
        for row, sign in zip(bicluster.rows, bicluster.signs, strict=True):
            yield number, "row", guarded(str(table.index[row])), int(sign)
        for column in bicluster.columns:
            yield number, "column", guarded(str(table.columns[column])), 1


def _image(picture: Picture, kind: str) -> bytes:
    file = io.BytesIO()
    with course_style(), matplotlib.rc_context({"svg.fonttype": "none"}):  # words stay editable
        picture.figure.savefig(file, format=kind, dpi=200)
    return file.getvalue()
