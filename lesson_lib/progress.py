"""A progress bar for the few jobs that can take more than a moment."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm.auto import tqdm

DELAY = 0.7  # seconds; a quicker job shows nothing


@contextmanager
def progress(job: str, total: int) -> Iterator[Any]:
    """Call `.update()` on it as the work goes. Set TQDM_DISABLE=1 to hide it."""
    # tqdm reads this variable itself, except in a notebook.
    hidden = bool(os.environ.get("TQDM_DISABLE"))
    with tqdm(desc=job, total=total, delay=DELAY, leave=False, disable=hidden) as bar:
        yield bar
