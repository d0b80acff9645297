"""Each algorithm with its limit, and how its time and memory grow.

python -m tests.size.jobs [NAME ...] measures them at a usual size, at ten times that, and at the
limit or 60,000 rows. Each is a process of its own under a memory cap, so this needs Linux.
"""

import json
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import psutil

import lesson_lib as ll
from tests.benchmarks.timing import expression_like

COLUMNS = 20
MODEL = ll.MateModel(0.1, 0.5, 0.15, 0, 0.25)
INPUTS = {
    "table": lambda table: table,
    "D": ll.distances,
    "S": ll.similarities,
    "W": lambda table: ll.similarities(table) - 0.3,
}


class Job(NamedTuple):
    takes: str
    run: Callable
    limit: int  # rows
    usual: int = 200


def tree(table):
    return ll.agglomerate(ll.distances(table))


def every_tenth(rows):
    return np.arange(len(rows)) % 10


JOBS = {
    "distances": Job("table", ll.distances, 15_000),
    "similarities": Job("table", ll.similarities, 15_000),
    "agglomerate": Job("D", ll.agglomerate, 15_000),
    "divide": Job("D", ll.divide, 5_000, 100),
    "neighbor_join": Job("D", ll.neighbor_join, 5_000, 100),
    "kmeans": Job("table", lambda table: ll.kmeans(table, 10), 5_000_000, 500),
    "kmedoids": Job("D", lambda D: ll.kmedoids(D, 10), 15_000),
    "gaussian_mixture": Job(
        "table", lambda table: ll.gaussian_mixture(table, 10, "spherical"), 5_000_000, 500
    ),
    "fit_mate_model": Job("S", ll.fit_mate_model, 10_000),
    "min_cut": Job("D", ll.min_cut, 2_000, 30),
    "basic_click": Job("W", ll.basic_click, 2_000, 30),
    "click": Job("table", ll.click, 25_000),
    "click_graph": Job("S", lambda S: ll.click_graph(S, MODEL), 3_000, 50),
    "hcs": Job("S", lambda S: ll.hcs(S, 0.5), 2_000, 30),
    "som": Job("table", lambda table: ll.som(table, (2, 5), iterations=2000), 5_000_000, 500),
    "cheng_church": Job("table", lambda table: ll.cheng_church(table, 0.5), 25_000),
    "silhouette": Job("D", lambda D: ll.silhouette(D, every_tenth(D)), 15_000),
    "choose_k": Job(
        "table", lambda table: ll.choose_k(table, ll.kmeans, [2, 3], references=2), 15_000, 100
    ),
    "wadp": Job(
        "table", lambda table: ll.wadp(table, lambda t: tree(t).cut(k=10), repeats=1), 15_000, 100
    ),
    "consensus_tree": Job(
        "table", lambda table: ll.consensus_tree(table, tree, repeats=2), 15_000, 100
    ),
}


def cost(name, rows):
    """Processor seconds, and the peak of memory in bytes on top of the input."""
    job = JOBS[name]
    data = INPUTS[job.takes](pd.DataFrame(expression_like(rows, COLUMNS)))
    tracemalloc.start()
    try:
        start = time.process_time()
        job.run(data)
        return time.process_time() - start, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def refusal(name, rows):
    """The seconds taken and the message. A large input repeats one row, so it takes no room."""
    job = JOBS[name]
    row = np.arange(COLUMNS, dtype=float) if job.takes == "table" else np.zeros(rows)
    data = pd.DataFrame(np.broadcast_to(row, (rows, len(row))), copy=False)
    if data.size < 2e6:
        data = data.add(np.arange(rows), axis=0)
    start = time.process_time()
    try:
        message = f"No refusal: {type(job.run(data))}"
    except (ll.InputError, MemoryError) as error:
        message = f"{type(error).__name__}: {error}"
    return time.process_time() - start, message


def capped(function, cases, gigabytes):
    """Call `function` on each case, in a process that may grow by only so much."""
    code = f"from tests.size.jobs import *; serve({function.__name__}, {cases!r}, {gigabytes})"
    root = Path(__file__).parents[2]
    return json.loads(subprocess.check_output([sys.executable, "-c", code], cwd=root))


def serve(function, cases, gigabytes):
    for name in dir(ll):  # imports are not what is being measured
        getattr(ll, name)
    process = psutil.Process()
    cap = process.memory_info().vms + int(gigabytes * 1e9)
    process.rlimit(psutil.RLIMIT_AS, (cap, cap))
    print(json.dumps([function(*case) for case in cases]))


if __name__ == "__main__":
    for name in sys.argv[1:] or JOBS:
        sizes = JOBS[name].usual, 10 * JOBS[name].usual, min(JOBS[name].limit, 60_000)
        costs = zip(sizes, capped(cost, [(name, rows) for rows in sizes], 8), strict=True)
        cells = [f"{rows:,}: {s:.2f} s, {peak / 1e6:,.1f} MB" for rows, (s, peak) in costs]
        print(f"| `{name}` |", " | ".join(cells), "|", flush=True)
