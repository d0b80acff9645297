import os

import pytest
from hypothesis import settings

# The tests run in several processes, which would each start a thread for every core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ["TQDM_DISABLE"] = "1"  # whether a bar appears depends on timing, which nbval would see

settings.register_profile("course", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("course")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep together the cells that share a kernel, and the browser tests that share a server."""
    for item in items:
        if item.path.suffix == ".ipynb" or item.path.parent.name == "browser":
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
