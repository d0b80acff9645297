"""Nothing that a learner runs may need Linux. This imitates Windows; it does not run there."""

import re
import sys

from tests.course.setups import ROOT, private_home, project_files, succeed

# The libraries choose by platform for themselves, so only lesson_lib is kept from these modules.
LIKE_WINDOWS = """
import builtins, os, signal, sys, warnings
import ipywidgets, jupyterlab.labapp

POSIX = {"crypt", "curses", "fcntl", "grp", "posix", "pty", "pwd", "readline", "resource",
         "syslog", "termios", "tty"}
real_import = builtins.__import__
def windows_import(name, globals=None, *rest, **named):
    if name in POSIX and (globals or {}).get("__name__", "").startswith("lesson_lib"):
        raise ModuleNotFoundError(name)
    return real_import(name, globals, *rest, **named)
builtins.__import__ = windows_import
for name in "alarm setitimer ITIMER_PROF SIGALRM SIGHUP SIGKILL SIGPROF".split():
    vars(signal).pop(name, None)
for name in "fork geteuid getuid killpg sched_getaffinity setsid sysconf".split():
    vars(os).pop(name, None)
warnings.filterwarnings("error", category=EncodingWarning, module="lesson_lib")
"""
LEARNER = """
import importlib, json, pathlib, pkgutil
import lesson_lib as ll
from lesson_lib.course.cli import main

for module in pkgutil.walk_packages(ll.__path__, "lesson_lib."):
    importlib.import_module(module.name)
main(["copy", "--folder=\\u5b66 course"])
for path in sys.argv[1:]:
    names = {"display": repr}
    for cell in json.loads(pathlib.Path(path).read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
print("Checked:", *sorted(set(names["work"].progress().status)))
ll.datasets.landmark_genes().rename(index="\\u03b1{}".format).to_csv("genes.csv")
ll.export(ll.Study("genes.csv"), "results")
"""
REFUSED = re.compile(r'[<>:"\\|?*\x00-\x1f]|[. ](/|$)|(^|/)(con|prn|aux|nul|com\d|lpt\d)([./]|$)')


def test_a_learners_path_needs_no_posix_and_no_default_encoding(tmp_path):
    notebooks = ROOT / "lectures/00_start.ipynb", ROOT / "solutions/03_linkage/03_linkage.ipynb"
    variables = private_home(tmp_path) | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "cp1252"}
    command = sys.executable, "-X", "warn_default_encoding", "-c", LIKE_WINDOWS + LEARNER
    said = succeed(*command, *notebooks, env=variables, cwd=tmp_path)
    assert "\\u5b66 course" in said and (tmp_path / "results" / "labels.csv").is_file()
    assert "Checked: recorded right\n" in said


def test_windows_and_macos_can_hold_every_file():
    names = [name.lower() for name in project_files()]
    assert len(set(names)) == len(names)  # they ignore case
    assert not [name for name in names if REFUSED.search(name) or not name.isascii()]
    assert max(map(len, names)) < 120  # of Windows' 260, which leaves room for the folder
