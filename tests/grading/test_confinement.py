"""What a submission can reach. It is only ever pointed at what the test itself has set up."""

import json
import socket

import pytest

from lesson_lib.grading.classroom import confinement
from tests.grading.classes import Class, lost, rows_of

PROBE = """
import importlib.util, json, os, socket

def works(action):
    try:
        action()
    except OSError:
        return False
    return True

def fork():
    if not os.fork():
        os._exit(0)

def fill():
    for number in range(8):
        with open(f"filler{{number}}", "wb") as file:
            file.write(bytes(10 * 2**20))

reached = {{name: works(lambda: open(path).close()) for name, path in {files!r}.items()}}
reached |= {{
    "write": works(lambda: open({written!r}, "w").close()),
    "server": works(lambda: socket.create_connection(("127.0.0.1", {port}), 2).close()),
    "key": bool(importlib.util.find_spec("lesson_lib.problem_sets.set_03_linkage")),
    "environment": "INSTRUCTORS_NOTE" in os.environ,
    "process": works(fork),
    "disk": works(fill),
}}
why_chains = json.dumps(reached)
"""


def test_confined_code_reaches_nothing_that_unconfined_code_does(tmp_path, monkeypatch, confined):
    group = Class(tmp_path / "course", ["ann", "bob"])
    monkeypatch.setenv("INSTRUCTORS_NOTE", "private")
    files = {
        "solution": group.root / "solutions" / "answers.txt",
        "other submission": group.inbox / "bob.txt",
        "grades": group.folder / "old-grades.csv",
        "notes": tmp_path / "notes.txt",
    }
    for path in files.values():
        path.parent.mkdir(exist_ok=True)
        path.write_text("private")
    files = {name: str(path) for name, path in files.items()}
    files["secret"] = str(group.folder.parent / "secret")

    with socket.create_server(("127.0.0.1", 0)) as server:
        written = str(group.folder / "planted.txt")
        probe = PROBE.format(files=files, written=written, port=server.getsockname()[1])
        group.submit("ann.ipynb", group.solved("ann", why_chains=probe))
        for options, expected in ([], False), (["--unconfined"], True):
            assert lost(group.grade(*options)["ann"]) == {}
            reached = json.loads(rows_of(group.folder / "written.csv")[0]["answer"])
            assert reached == dict.fromkeys(reached, expected) and len(reached) == 11


def test_a_class_kept_among_the_libraries_is_still_hidden(tmp_path, monkeypatch, confined):
    library = tmp_path / "site-packages"
    key = library / "lesson_lib" / "problem_sets" / "set.py"
    key.parent.mkdir(parents=True)
    group = Class(library, ["ann"])
    paths = [library / "module.txt", key, group.folder.parent / "secret"]
    for path in paths[:2]:
        path.touch()
    monkeypatch.setattr("sys.path", [*confinement.sys.path, str(library)])
    probe = f"import os\nwhy_chains = str([os.path.exists(p) for p in {list(map(str, paths))}])"
    group.submit("ann.ipynb", group.solved("ann", why_chains=probe))
    group.grade()
    assert rows_of(group.folder / "written.csv")[0]["answer"] == "[True, False, False]"


def test_without_bubblewrap_nothing_runs(tmp_path, monkeypatch):
    group = Class(tmp_path, ["ann"])
    group.submit("ann.ipynb", group.solved("ann"))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match="cannot be confined.*--unconfined"):
        group.grade()
    assert not (group.folder / "results").exists()
