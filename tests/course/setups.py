"""Private Pythons and homes, which tests may install into and break."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).parents[2]
START = "lectures/00_start.ipynb"
EXERCISE = "exercises/03_linkage/03_linkage.ipynb"


def private_home(home):
    """Environment variables under which nothing of the user's own set-up is seen."""
    home.mkdir(parents=True, exist_ok=True)
    theirs = ("JUPYTER", "IPYTHON", "PYTHON", "XDG_", "VIRTUAL_ENV")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
    return kept | {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
    }


class Python:
    """A new virtual environment with nothing in it."""

    def __init__(self, prefix):
        venv.create(prefix, symlinks=os.name != "nt")
        paths = sysconfig.get_paths("venv", {"base": prefix, "platbase": prefix})
        self.prefix, self.packages = prefix, Path(paths["purelib"])
        self.programs = Path(paths["scripts"])
        self.program = shutil.which("python", path=self.programs)

    def borrow_libraries(self, *jupyter_parts):
        """Those of the running Python, without lesson_lib. This needs no network."""
        self.see("libraries", sysconfig.get_path("purelib"))
        for part in jupyter_parts:
            shared = Path("share", "jupyter", part)
            shutil.copytree(sys.prefix / shared, self.prefix / shared)
        return self

    def see(self, name, folder):
        (self.packages / f"{name}.pth").write_text(str(folder))


def run(*command, **options):
    """The exit status, and all that was printed."""
    done = subprocess.run(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=600,
        **options,
    )
    return done.returncode, done.stdout


def succeed(*command, **options):
    status, said = run(*command, **options)
    assert status == 0, said
    return said


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def project_files():
    return succeed("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).split("\0")[:-1]


def build_wheel(source, folder):
    """By way of the source distribution."""
    succeed(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, source)
    return next(folder.glob("*.whl"))


def pip_install(python, *arguments):
    options = ["--no-deps", "--no-index", "--no-compile", "--ignore-installed"]
    succeed(
        sys.executable, "-m", "pip", "--python", python.program, "install", *options, *arguments
    )
