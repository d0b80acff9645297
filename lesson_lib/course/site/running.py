"""Run each page's code in a kernel of its own, unless an earlier run still holds."""

import functools
import json
import os
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeAlias

from nbformat.v4 import new_code_cell, new_notebook

from ...errors import InputError
from ...grading.classroom.files import write
from ..folders import PACKAGE
from .digests import digest, digest_of_file
from .pages import Page

Outputs: TypeAlias = list[list[dict[str, Any]]]  # for each code cell
SHAPE_OUTPUTS = (
    *("numpy", "scipy", "pandas", "matplotlib", "seaborn"),
    *("pillow", "latex2mathml", "pygments", "ipywidgets", "ipykernel"),
)
RUNNING_TAGS = {"raises-exception", "skip-execution"}
RECORDER = f"__import__('importlib').import_module('{__package__}.recording')"
# Bars would only be dropped, and each kernel keeps to one core.
ENVIRONMENT = {"TQDM_DISABLE": "1", "OPENBLAS_NUM_THREADS": "1"}


def run_pages(pages: list[Page], folder: Path, jobs: int) -> dict[str, Outputs]:
    """Each run is kept in `folder` as soon as it ends, so an interruption loses little."""
    runs = Runs(folder)
    kept = {page.name: runs.kept(page) for page in pages}
    outputs = {name: found for name, found in kept.items() if found is not None}
    stale = [page for page in pages if page.name not in outputs]
    if stale:
        print(f"Running {len(stale)} of {len(pages)} notebooks", flush=True)
    with ThreadPoolExecutor(jobs) as pool:
        try:
            started = {pool.submit(runs.run, page): page for page in stale}
            for count, ended in enumerate(as_completed(started), start=1):
                outputs[started[ended].name] = ended.result()
                print(f"[{count}/{len(stale)}] {started[ended].path}", flush=True)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            runs.stop()
    for gone in set(folder.glob("*.json")) - {runs.file_of(page) for page in pages}:
        gone.unlink()
    return outputs


class Runs:
    """A run holds while its code and every file of the course that it read stay the same."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.stopped = folder, threading.Event()
        self.clients: list[Any] = []
        self.tools = [*sys.version_info[:2], *map(version, SHAPE_OUTPUTS)]
        self.tools.append(digest_of_file(Path(__file__)))
        # Taken before anything runs, so that an edit made meanwhile is noticed next time.
        self.digest_of = functools.cache(digest_of_file)
        for path in [*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.toml")]:
            self.digest_of(path)

    def file_of(self, page: Page) -> Path:
        return self.folder / f"{page.name.replace('/', '-')}.json"

    def kept(self, page: Page) -> Outputs | None:
        try:
            run = json.loads(self.file_of(page).read_bytes())
            return run["outputs"] if run["key"] == self._key(page, run["read"]) else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def run(self, page: Page) -> Outputs:
        cells = [new_code_cell(cell.source, metadata={"tags": _tags(cell)}) for cell in page.code]
        read = self._execute(page, cells) if cells else {}
        outputs = [_fit_to_publish(cell.outputs) for cell in cells]
        run = {"key": self._key(page, read), "read": read, "outputs": outputs}
        write(self.file_of(page), json.dumps(run))
        return outputs

    def stop(self) -> None:
        self.stopped.set()
        for client in self.clients:
            provisioner = client.km and client.km.provisioner
            if process := provisioner and provisioner.process:
                process.kill()

    def _key(self, page: Page, read: dict[str, list[str]]) -> str:
        roots = _roots(page)
        files = [self.digest_of(roots[root] / name) for root in read for name in read[root]]
        return digest([self.tools, files, [[cell.source, _tags(cell)] for cell in page.code]])

    def _execute(self, page: Page, cells: list[Any]) -> dict[str, list[str]]:
        """Fill in the cells' outputs, and say which files they read."""
        from jupyter_client.kernelspec import KernelSpecManager
        from nbclient import NotebookClient

        roots = {root: str(path) for root, path in _roots(page).items()}
        first = new_code_cell(f"{RECORDER}.begin()")
        last = new_code_cell(f"{RECORDER}.report_files_read({roots!r})")
        place = "as it started"

        def before(cell: Any, cell_index: int) -> None:
            nonlocal place
            if self.stopped.is_set():
                raise InterruptedError
            if cell is not first and cell is not last:
                place = f"in code cell {cell_index}:\n\n{cell.source}"

        def after(cell: Any, **_: Any) -> None:
            """A widget that fails as it is shown leaves an error in a cell that succeeds."""
            for output in cell.outputs:
                if output.output_type == "error" and "raises-exception" not in _tags(cell):
                    raise RuntimeError(f"{output.ename}: {output.evalue}")

        client = NotebookClient(
            new_notebook(cells=[first, *cells, last]),
            store_widget_state=False,
            record_timing=False,
            coalesce_streams=True,
            shutdown_kernel="immediate",
            on_cell_start=before,
            on_cell_executed=after,
            resources={"metadata": {"path": page.folder}},
        )
        # With no folders to search, the only kernel is this Python, whatever else is installed.
        client.create_kernel_manager().kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
        self.clients.append(client)
        try:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as settings:
                environment = {**os.environ, **ENVIRONMENT, "IPYTHONDIR": settings}
                client.execute(env=environment, stderr=subprocess.DEVNULL)
        except RuntimeError as error:
            raise InputError(
                f"The site was left as it was. {page.path} failed {place}\n\n{error}"
            ) from None
        return json.loads(last.outputs[-1].data["text/plain"])


def _roots(page: Page) -> dict[str, Path]:
    return {"library": PACKAGE, "course": page.folder.resolve().parents[len(page.path.parts) - 2]}


def _tags(cell: Any) -> list[str]:
    return sorted(RUNNING_TAGS.intersection(cell.metadata.get("tags", [])))


def _fit_to_publish(outputs: list[Any]) -> list[Any]:
    """Warnings and tracebacks name the folders of this machine, so they are left out."""
    for output in outputs:
        if output.output_type == "error":
            output.traceback = [f"{output.ename}: {output.evalue}"]
    return [output for output in outputs if output.get("name") != "stderr"]
