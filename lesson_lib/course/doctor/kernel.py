"""Start the kernel that the notebooks ask for, and see what it imports."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from queue import Empty
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel
from jupyter_client.manager import KernelManager
from jupyter_core.paths import jupyter_path

from ..folders import PACKAGE
from .faults import Fault, run_module

NAME = "python3"
PATIENCE = 90  # seconds; the first import of SciPy on a new laptop is slow
LIBRARIES = ["lesson_lib", "ipywidgets", "matplotlib", "numpy", "pandas", "scipy"]
PROBE = """
import importlib, json, sys
found = {{"python": sys.executable, "prefix": sys.prefix}}
for name in {libraries!r}:
    try:
        module = importlib.import_module(name)
        found[name] = {{"file": module.__file__, "version": getattr(module, "__version__", "")}}
    except Exception as error:
        found[name] = {{"error": type(error).__name__ + ": " + str(error)}}
with open({report!r}, "w", encoding="utf-8") as report:
    json.dump(found, report)
"""


def kernel_faults() -> Iterator[Fault]:
    specs = KernelSpecManager(kernel_dirs=jupyter_path("kernels"))
    place = specs.find_kernel_specs().get(NAME)
    if place is None:
        yield Fault(f"There is no kernel called {NAME}.", run_module("pip install ipykernel"))
        return
    built_in = Path(place).name != NAME  # ipykernel's own, used when no folder has that name
    if built_in or Path(place).is_relative_to(Path(sys.prefix, "share")):
        restore = run_module("pip install --force-reinstall --no-deps ipykernel")
    else:
        restore = f"Delete or rename the folder {place}"
    try:
        found = _ask_kernel(specs)
    except (OSError, RuntimeError, ValueError, NoSuchKernel, Empty) as error:
        yield Fault(f"The kernel in {place} does not start: {error}", restore)
        return
    if Path(found["prefix"]).resolve() == Path(sys.prefix).resolve():
        yield from _library_faults(found)
    else:
        causes = [f"The kernel in {place} runs another Python, {found['python']}."]
        causes += [fault.cause for fault in _library_faults(found)]
        yield Fault("\n         ".join(causes), restore)


def _library_faults(found: dict[str, Any]) -> Iterator[Fault]:
    for name in LIBRARIES:
        if error := found[name].get("error"):
            cure = run_module(f"pip install --force-reinstall {name}")
            if name == "lesson_lib":  # on PyPI that name is not ours
                cure = "Install the course into this Python again, in the way that you first did."
            yield Fault(f"The kernel cannot import {name} ({error}).", cure)
    if (file := found["lesson_lib"].get("file")) and Path(file).resolve().parent != PACKAGE:
        yield Fault(
            f"The kernel imports another lesson_lib, {file}, and not the one in {PACKAGE}.",
            "Remove it, or take its folder out of the kernel's PYTHONPATH.",
        )
    if (version := found["ipywidgets"].get("version")) and not _is_supported(version):
        yield Fault(
            f"The kernel has ipywidgets {version} ({found['ipywidgets']['file']}), "
            "and the course needs 8.1 or a later 8.x.",
            run_module('pip install "ipywidgets>=8.1,<9"'),
        )


def _is_supported(ipywidgets: str) -> bool:
    return ipywidgets.startswith("8.") and not ipywidgets.startswith("8.0.")


def _ask_kernel(specs: KernelSpecManager) -> dict[str, Any]:
    """Whatever the kernel writes goes to a scratch folder."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        report, log = Path(scratch, "report.json"), Path(scratch, "log")
        private = {"IPYTHONDIR": scratch, "MPLCONFIGDIR": scratch, "PYTHONDONTWRITEBYTECODE": "1"}
        manager = KernelManager(
            kernel_name=NAME,
            kernel_spec_manager=specs,
            connection_file=str(Path(scratch, "connection.json")),
        )
        manager.log.disabled = True  # the fault says it better than a traceback
        with log.open("wb") as said:
            manager.start_kernel(
                cwd=scratch, env=os.environ | private, stdout=subprocess.DEVNULL, stderr=said
            )
        client = manager.blocking_client()
        client.start_channels()
        try:
            client.wait_for_ready(PATIENCE)
            code = PROBE.format(libraries=LIBRARIES, report=str(report))
            client.execute(code, reply=True, timeout=PATIENCE)
        except RuntimeError as error:
            last_words = log.read_text(encoding="utf-8", errors="replace").strip().splitlines()
            raise RuntimeError(last_words[-1] if last_words else error) from None
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)
        return dict(json.loads(report.read_bytes()))
