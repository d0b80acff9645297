"""Time the course against what a learner would otherwise use, side by side.

python run.py benchmark [NAME ...], where a name is that of a bench_NAME.py file here.
"""

import importlib
import sys
from pathlib import Path

known = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)
if unknown := set(sys.argv[1:]) - set(known):
    sys.exit(f"No benchmark is called {unknown.pop()}. Choose from: {', '.join(known)}.")

print("| Job | Ours | Peer | Peer's | Ratio | Target |\n|---|--:|---|--:|--:|---|")
for name in sys.argv[1:] or known:
    for row in importlib.import_module(f"tests.benchmarks.bench_{name}").rows():
        print(row, flush=True)
