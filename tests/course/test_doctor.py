"""Each fault is really made, in a Python and a home of the test's own."""

import json
import shutil
from pathlib import Path

import ipywidgets
import pytest

from lesson_lib.course.doctor.shadows import shadow_faults
from tests.course.setups import ROOT, Python, private_home, run

MANAGER, DECK = "@jupyter-widgets/jupyterlab-manager", "@deathbeds/jupyterlab-deck"
LESSONS = "from lesson_lib.course.cli import main; main()"


class Laptop:
    def __init__(self, folder):
        self.folder, self.home = folder, folder / "home"
        self.python = Python(folder / "python").borrow_libraries("kernels", "labextensions")
        self.python.see("course", ROOT)
        self.extensions = self.python.prefix / "share" / "jupyter" / "labextensions"
        # The user's folders come first, as they do for a Python that is not their own venv.
        self.variables = private_home(self.home) | {"JUPYTER_PREFER_ENV_PATH": "0"}

    def doctor(self, *options):
        """Its report. It must fail just when it finds a fault, and change nothing."""
        before = self.times()
        command = self.python.program, "-B", "-P", "-c", LESSONS, "doctor", *options
        status, said = run(*command, env=self.variables, cwd=self.home)
        assert self.times() == before
        assert "Traceback" not in said and said.count("Cause:") == said.count("Cure:")
        assert status == int("Cause:" in said)
        return said

    def times(self):
        return {path: path.lstat().st_mtime_ns for path in self.folder.rglob("*")}

    def write(self, name, text):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text if isinstance(text, str) else json.dumps(text))
        return path

    def add_kernel(self, program):
        argv = [str(program), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        spec = {"argv": argv, "display_name": "Python 3", "language": "python"}
        return self.write("data/kernels/python3/kernel.json", spec).parent


@pytest.fixture
def laptop(tmp_path):
    return Laptop(tmp_path)


def test_a_sound_set_up_passes_even_with_a_users_kernel_for_the_same_python(laptop):
    laptop.add_kernel(laptop.python.program)
    assert "No fault found" in laptop.doctor()


def test_missing_extensions_and_a_kernel_whose_python_is_gone(laptop):
    for name in MANAGER, DECK:
        shutil.rmtree(laptop.extensions / name)
    kernel = laptop.add_kernel(laptop.folder / "removed" / "python")
    said = laptop.doctor()
    for name, package in (MANAGER, "jupyterlab-widgets==3.*"), (DECK, "jupyterlab-deck"):
        assert f"{name} is missing" in said and f'--no-deps "{package}"' in said
    assert "does not start" in said and f"rename the folder {kernel}" in said
    assert said.count("Cause:") == 3


def test_disabled_extensions_and_a_kernel_whose_python_has_no_ipykernel(laptop):
    disabled = {MANAGER: True, f"{DECK}:plugin": True, "@deathbeds/jupyterlab-fonts": False}
    settings = laptop.write("config/labconfig/page_config.json", {"disabledExtensions": disabled})
    laptop.add_kernel(Python(laptop.folder / "bare").program)
    said = laptop.doctor()
    assert f"{MANAGER} is disabled" in said and f"{DECK}:plugin is disabled" in said
    assert f"entry from {settings}" in said and "No module named ipykernel_launcher" in said
    assert said.count("Cause:") == 3


def test_an_old_extension_in_front_a_damaged_one_and_a_kernel_without_the_course(laptop):
    old = laptop.home / "data" / "labextensions" / MANAGER
    shutil.copytree(laptop.extensions / MANAGER, old)
    about = json.loads((old / "package.json").read_bytes())
    laptop.write(old / "package.json", about | {"version": "3.1.1"})
    shutil.rmtree(laptop.extensions / DECK / "static")
    other = Python(laptop.folder / "other").borrow_libraries()
    kernel = laptop.add_kernel(other.program)
    said = laptop.doctor()
    assert "is version 3.1.1, and must be 5.x" in said and f"Delete the folder {old}" in said
    assert f"{laptop.extensions / DECK} is damaged" in said
    assert f"runs another Python, {other.program}" in said and "cannot import lesson_lib" in said
    assert f"rename the folder {kernel}" in said and said.count("Cause:") == 3


def test_broken_settings_and_a_kernel_with_another_lesson_lib(laptop):
    settings = laptop.write(laptop.extensions.with_name("lab") / "settings/page_config.json", "{,}")
    other = Python(laptop.folder / "other").borrow_libraries()
    shutil.copytree(ROOT / "lesson_lib", other.packages / "lesson_lib")
    laptop.add_kernel(other.program)
    said = laptop.doctor()
    assert f"Mend or delete {settings}" in said
    assert f"another lesson_lib, {other.packages / 'lesson_lib'}" in said


def test_old_packages_and_files_that_hide_libraries(laptop):
    old = laptop.python.packages / "ipywidgets"
    shutil.copytree(Path(ipywidgets.__file__).parent, old)
    text = (old / "_version.py").read_text().replace(ipywidgets.__version__, "7.8.1")
    (old / "_version.py").write_text(text)
    about = laptop.python.packages / "jupyterlab-3.6.8.dist-info" / "METADATA"
    laptop.write(about, "Name: jupyterlab\nVersion: 3.6.8\n")
    for name in "lectures/00_start.ipynb", "exercises/a/a.ipynb", "lectures/my_numpy.py":
        laptop.write(f"course/{name}", "")
    hiding = ["lesson_lib.py", "course/lectures/lesson_lib.py", "course/exercises/a/numpy.py"]
    paths = [laptop.write(name, "") for name in hiding]
    paths.append(laptop.write("course/lectures/scipy/__init__.py", "").parent)
    said = laptop.doctor("--folder=course")
    assert "JupyterLab is version 3.6.8" in said
    assert "has ipywidgets 7.8.1" in said and '"ipywidgets>=8.1,<9"' in said
    assert all(f"beside {path} import it" in said for path in paths) and said.count("Cause:") == 6


def test_a_clone_is_not_said_to_hide_its_own_package():
    assert not list(shadow_faults(ROOT))
