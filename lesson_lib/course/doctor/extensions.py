"""Check the extensions that JupyterLab sends to the browser.

`jupyter labextension list` would do part of this, but it may rewrite Jupyter's settings.
"""

import json
import sys
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from jupyter_core.paths import jupyter_config_path, jupyter_path
from jupyterlab.commands import get_app_dir
from jupyterlab_server.config import get_page_config

from .faults import Fault, run_module


class Extension(NamedTuple):
    name: str
    requirement: str  # what pip installs to get it
    first_version: str = ""  # how its version must begin


# ipywidgets 8 speaks to version 5 of the manager, which comes in jupyterlab-widgets 3.
WIDGETS = Extension("@jupyter-widgets/jupyterlab-manager", "jupyterlab-widgets==3.*", "5.")
SLIDES = Extension("@deathbeds/jupyterlab-deck", "jupyterlab-deck")
FONTS = Extension("@deathbeds/jupyterlab-fonts", "jupyterlab-fonts")  # the slides need it


def widget_faults() -> Iterator[Fault]:
    if int((found := version("jupyterlab")).split(".")[0]) < 4:
        cure = run_module('pip install --upgrade "jupyterlab>=4"')
        yield Fault(f"JupyterLab is version {found}, and the course needs 4.", cure)
    yield from _faults(WIDGETS)


def slide_faults() -> Iterator[Fault]:
    yield from _faults(SLIDES)
    yield from _faults(FONTS)


def _faults(extension: Extension) -> Iterator[Fault]:
    yield from _installation_faults(extension)
    yield from _setting_faults(extension.name)


def _installation_faults(extension: Extension) -> Iterator[Fault]:
    reinstall = run_module(f'pip install --force-reinstall --no-deps "{extension.requirement}"')
    places = (Path(folder, extension.name) for folder in jupyter_path("labextensions"))
    place = next((place for place in places if (place / "package.json").is_file()), None)
    if place is None:
        yield Fault(f"The extension {extension.name} is missing.", reinstall)
        return
    ours = place.is_relative_to(Path(sys.prefix, "share"))
    cure = reinstall if ours else f"Delete the folder {place}"
    try:
        about = json.loads((place / "package.json").read_bytes())
        found, script = about["version"], place / about["jupyterlab"]["_build"]["load"]
    except (ValueError, KeyError):
        yield Fault(f"The extension in {place} is damaged: package.json cannot be read.", cure)
        return
    if not found.startswith(extension.first_version):
        wanted = f"{extension.first_version}x"
        yield Fault(f"The extension in {place} is version {found}, and must be {wanted}.", cure)
    elif not script.is_file():
        yield Fault(f"The extension in {place} is damaged: {script.name} is missing.", cure)


def _setting_faults(name: str) -> Iterator[Fault]:
    settings = Path(get_app_dir(), "settings")
    folders = [settings, *(Path(folder, "labconfig") for folder in jupyter_config_path())]
    texts = {
        path: path.read_bytes()
        for folder in folders
        for path in [*folder.glob("page_config.json*"), *folder.glob("page_config.d/*.json")]
    }
    try:
        disabled: Any = get_page_config([], str(settings))["disabledExtensions"]
    except ValueError as error:
        files = " or ".join(map(str, texts))
        yield Fault(f"JupyterLab cannot read its settings: {error}.", f"Mend or delete {files}")
        return
    for entry in disabled:
        if entry.partition(":")[0] == name:  # all of it, or one of its plugins
            files = " and ".join(str(path) for path in texts if entry.encode() in texts[path])
            yield Fault(f"The extension {entry} is disabled.", f"Remove its entry from {files}")
