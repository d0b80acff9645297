import subprocess
import sys
from functools import partial

from scipy.cluster.hierarchy import linkage

import lesson_lib as ll

from .timing import Row, expression_like, race

# In a process of its own, so that the peak of memory is this job's.
LARGE = """
import resource, time
import lesson_lib as ll
from tests.benchmarks.timing import expression_like
table, start = expression_like(20_000, 80), time.perf_counter()
assert ll.click(table).labels.max() == 9
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def rows():
    for genes, conditions, target in (500, 13, None), (3000, 80, 1 / 5):
        table = expression_like(genes, conditions)
        ours, theirs = partial(ll.click, table), partial(linkage, table, "average", "correlation")
        yield race(
            f"CLICK, {genes:,} x {conditions}", ours, "SciPy's average linkage", theirs, target
        )

    seconds, peak = map(float, subprocess.check_output([sys.executable, "-c", LARGE]).split())
    megabytes = peak / 1e6 * (1 if sys.platform == "darwin" else 1024)
    yield Row("CLICK, 20,000 x 80", seconds, "the notes, 20,275 x 217", 32.5 * 60, unit="s")
    yield Row("CLICK, 20,000 x 80, peak memory", megabytes, "the limit", 4000, 1, "MB")
