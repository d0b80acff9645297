"""Six panels that share one study, so that a choice in one is followed by the rest."""

import ast
import warnings
from collections.abc import Callable
from functools import cached_property, partial
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets

from ..data.readers.annotations import read_labels
from ..data.readers.files import File
from ..data.readers.notes import ReadingWarning, some
from ..errors import InputError
from ..measures.distances import METRICS
from ..study.checks import against_labels, against_shuffled
from ..study.recipe import LOGS, METHODS
from ..study.study import Study
from ..views import study_pictures as pictures
from ..views.canvas import Picture
from ..views.frames import paragraph
from ..views.study_files import export, keep_upload
from .panel import Panel
from .parts import Parts

UPLOADS = Path("uploads")
KEEP = (50, 100, 200, 500, 1000, 2000, 5000)
PREPARING = ("transpose", "log", "most_gaps", "keep", "impute", "standardize")
CLUSTERING = ("of", "method", "metric", "k", "threshold", "residue")
PANELS = ("file", "prepare", "cluster", "judge", "interpret", "export")
Content = tuple[Picture | None, str]


def desk(source: File = "spellman", **reading: Any) -> "Desk":
    """Open a file, with the options of `read_table`, or a bundled set."""
    return Desk(source, reading)


class Desk:
    def __init__(self, source: File, reading: dict[str, Any]) -> None:
        self.study = _quietly_open(source, reading)
        self.known = self.study.known
        self.parts, self._scores_wanted, self._loading = Parts(), True, False
        self.inputs = self._inputs()
        self.inputs["path"].value = str(source)
        self.inputs["options"].value = ", ".join(f"{k}={v!r}" for k, v in reading.items())
        self._show_recipe()
        for name in *PREPARING, *CLUSTERING:
            self.inputs[name].observe(self._choose, "value")
        self.inputs["noise"].observe(lambda _: self._refresh("judge"), "value")
        for name, box, then in (
            ("upload", "path", self._open),
            ("upload_labels", "labels", self._label),
        ):
            self.inputs[name].observe(partial(self._uploaded, box, then), "value")

    def __repr__(self) -> str:
        return f"A desk with the panels {', '.join(PANELS)}. {self.study!r}."

    @cached_property
    def file(self) -> Panel:
        row = [*self._row("upload", "path", "options"), self.parts.button("Open", self._open)]
        return Panel("file", [row], self._overview)

    @cached_property
    def prepare(self) -> Panel:
        rows = [self._row(*PREPARING[:3]), self._row(*PREPARING[3:])]
        return Panel("prepare", rows, lambda: (pictures.study_stages(self.study), ""))

    @cached_property
    def cluster(self) -> Panel:
        rows = [self._row(*CLUSTERING[:3]), self._row(*CLUSTERING[3:])]
        return Panel("cluster", rows, self._clusters)

    @cached_property
    def judge(self) -> Panel:
        row = [self.parts.button("Judge", self._judge), *self._row("noise")]
        return Panel("judge", [row], self._scores)

    @cached_property
    def interpret(self) -> Panel:
        row = self._row("upload_labels", "labels", "label_options")
        return Panel("interpret", [[*row, self.parts.button("Match", self._label)]], self._match)

    @cached_property
    def export(self) -> Panel:
        row = [*self._row("folder", "figures", "overwrite"), self.parts.button("Save", self._save)]
        return Panel("export", [row], lambda: (None, f"<pre>{escape(self.study.python())}</pre>"))

    def _inputs(self) -> dict[str, Any]:
        def make(kind: type, label: str, **traits: Any) -> Any:
            return self.parts.make(kind, description=label, **traits)

        menu, text = partial(make, ipywidgets.Dropdown), partial(make, ipywidgets.Text)
        switch = partial(make, ipywidgets.Checkbox, indent=False)
        slider = partial(make, ipywidgets.SelectionSlider, continuous_update=False)
        tenths = [tenth / 10 for tenth in range(1, 10)]
        return {
            "upload": make(ipywidgets.FileUpload, "Upload"),
            "path": text("or name"),
            "options": text("Options", placeholder="gaps=999, skip=2"),
            "transpose": switch("Samples are in rows"),
            "log": menu("Logarithm", options=list(LOGS)),
            "most_gaps": slider(
                "Gaps allowed", options=[(f"{s:.0%}", s) for s in (0, 0.05, 0.1, 0.2, 0.5, 1)]
            ),
            "keep": slider("Genes kept", options=KEEP),
            "impute": switch("Fill gaps"),
            "standardize": switch("Standardise genes"),
            "of": menu("Cluster the", options=["genes", "samples"]),
            "method": menu("Method", options=list(METHODS)),
            "metric": menu("Distance", options=METRICS),
            "k": slider("Clusters", options=range(2, 21)),
            "threshold": slider("Threshold", options=tenths),
            "residue": slider("δ / H", options=tenths),
            "noise": menu(
                "Noise, as a share of a gene's spread", options=[0.1, 0.3, 0.5, 1], value=0.3
            ),
            "upload_labels": make(ipywidgets.FileUpload, "Upload labels"),
            "labels": text("or name"),
            "label_options": text("Options", placeholder="column='tissue'"),
            "folder": text("Folder", value="results"),
            "figures": menu("Figures", options=["svg", "png"]),
            "overwrite": switch("Overwrite"),
        }

    def _row(self, *names: str) -> list[Any]:
        return [self.inputs[name] for name in names]

    def _refresh(self, first: str, last: str = "") -> None:
        """Panels that have not been shown yet cost nothing."""
        for name in PANELS[PANELS.index(first) : PANELS.index(last or first) + 1]:
            if name in vars(self):
                getattr(self, name).refresh()

    def _show_recipe(self) -> None:
        self._loading = True
        for name in *PREPARING, *CLUSTERING:
            self.inputs[name].value = getattr(self.study.recipe, name)
        for name in CLUSTERING[2:]:
            self.inputs[name].disabled = not self.study.recipe.uses(name)
        self._loading = False

    def _choose(self, change: Any) -> None:
        if self._loading:
            return
        choices = {name: self.inputs[name].value for name in (*PREPARING, *CLUSTERING)}
        self.study = self.study.choose(**choices)
        self._show_recipe()
        self._refresh("prepare" if change.owner in self._row(*PREPARING) else "cluster", "export")

    def _uploaded(self, box: str, then: Callable[[], None], change: Any) -> None:
        for file in change.new:
            with (self.file if box == "path" else self.interpret).working():
                self.inputs[box].value = str(
                    keep_upload(file["name"], bytes(file["content"]), UPLOADS)
                )
                then()

    def _open(self) -> None:
        with self.file.working():
            try:
                self.study = _quietly_open(self._typed("path"), _options(self._typed("options")))
            except InputError as error:
                raise InputError(f"{error} The panels still show {self.study.name}.") from None
            self.known, self.inputs["labels"].value = self.study.known, ""
            self._show_recipe()
            self._refresh("file", "export")

    def _label(self) -> None:
        with self.interpret.working():
            options = _options(self._typed("label_options"))
            if unknown := set(options) - {"column", "skip", "sheet"}:
                raise InputError(f"The options are column, skip and sheet; got {unknown.pop()}.")
            self.known = read_labels(self._typed("labels"), **options)
            self.interpret.refresh()

    def _judge(self) -> None:
        self._scores_wanted = True
        self.judge.refresh()

    def _save(self) -> None:
        with self.export.working():
            shown = {name: vars(self).get(name) for name in ("judge", "interpret")}
            paths = export(
                self.study,
                self._typed("folder"),
                self.inputs["figures"].value,
                pictures={name: p.picture for name, p in shown.items() if p and p.picture},
                overwrite=self.inputs["overwrite"].value,
            )
            self.inputs["overwrite"].value = False  # permission is for one time only
            self.export.refresh()
            told = f"Saved in {paths[0].parent}: {', '.join(path.name for path in paths)}."
            self.export.page.value = paragraph(told, "lesson-right") + self.export.page.value

    def _typed(self, box: str) -> str:
        return self.inputs[box].value.strip().strip('"' if box in ("path", "labels") else "")

    def _overview(self) -> Content:
        rows, columns = (some(list(names[:3])) for names in self.study.raw.axes)
        lines = [f"Rows begin {rows}. Columns begin {columns}.", *self.study.notes]
        if self.study.raw.shape[1] > 2 * len(self.study.raw):
            lines.append("There are far more columns than rows. Are the samples in the rows?")
        return pictures.study_overview(self.study), "".join(paragraph(x, "") for x in lines)

    def _clusters(self) -> Content:
        code = escape(self.study.recipe.clustering())
        return pictures.study_clusters(self.study), f"<pre>{code}</pre>"

    def _scores(self) -> Content:
        """This clusters the table dozens of times, so after a change it waits to be asked."""
        wanted, self._scores_wanted = self._scores_wanted, False
        if not wanted:
            return None, paragraph("The choices have changed. Press Judge.", "lesson-prompt")
        scores = against_shuffled(self.study, noise=self.inputs["noise"].value)
        return pictures.shuffled_control(scores), ""

    def _match(self) -> Content:
        if self.known is None:
            return None, paragraph("Upload or name a file of labels.", "lesson-prompt")
        return pictures.label_match(against_labels(self.study, self.known)), ""


def _quietly_open(source: File, reading: dict[str, Any]) -> Study:
    with warnings.catch_warnings(action="ignore", category=ReadingWarning):  # the panel lists them
        return Study(source, **reading)


def _options(text: str) -> dict[str, Any]:
    """Keyword arguments as they are typed in Python. Nothing is run."""
    try:
        call = ast.parse(f"f({text})", mode="eval").body
        if isinstance(call, ast.Call) and not call.args:
            return {str(word.arg): ast.literal_eval(word.value) for word in call.keywords}
    except (SyntaxError, ValueError):
        pass
    raise InputError(f"Write options as in gaps=999, decimal=','. Got: {text}.")
