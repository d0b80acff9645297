"""Find the pages, run those that have changed, lay them out, and only then touch the site."""

import os
from importlib.metadata import version
from pathlib import Path

from ...errors import check_count
from ..folders import PACKAGE
from .destination import Destination
from .digests import digest, digest_of_file
from .pages import pages_of
from .running import run_pages
from .sources import sources_of

MOST_JOBS = 4  # by default, since each kernel needs some hundreds of megabytes
GENERATORS = ("sphinx", "myst-nb", "myst-parser", "furo", "latex2mathml", "pygments")
HERE = Path(__file__).parent
STATIC = [PACKAGE / "widgets" / "style.css", PACKAGE / "widgets" / "keys.js", HERE / "static"]


def publish(course: Path, folder: Path, jobs: int | None = None) -> None:
    jobs = min(os.cpu_count() or 1, MOST_JOBS) if jobs is None else jobs
    check_count("--jobs", jobs, 1)
    pages, site = pages_of(course), Destination(folder, course)
    sources = sources_of(pages, run_pages(pages, site.runs, jobs))
    code = [PACKAGE / "views" / "maths.py", *HERE.glob("*.py")]
    design = sorted([*code, *STATIC[:-1], *STATIC[-1].iterdir()])
    stamp = digest(
        [[name, digest(content)] for name, content in sources.all_files().items()]
        + [digest_of_file(path) for path in design]
        + [version(name) for name in GENERATORS]
    )
    if site.is_built_from(stamp):
        print(f"Nothing has changed. Open {site.folder / 'index.html'}")
        return
    from .generator import generate  # Sphinx takes a second to import

    print(f"Laying out {len(pages)} pages", flush=True)
    written, removed = site.update(generate(sources, STATIC), stamp)
    print(f"Files written: {written}, removed: {removed}. Open {site.folder / 'index.html'}")
