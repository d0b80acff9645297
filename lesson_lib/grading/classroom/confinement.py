"""The command that starts a submission's process, inside bubblewrap or not.

Inside, there is only what is listed here: Python, its libraries, and lesson_lib without its keys.
"""

import os
import platform
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from errno import ENOSYS, EPERM
from pathlib import Path
from typing import IO

from ..sets import KEYS

PACKAGE = KEYS.parent
INSIDE = "/course"
SCRATCH_BYTES = 64 * 2**20
SYSTEM = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib"]
SYSTEM += ["/etc/ld.so.cache", "/etc/alternatives"]
SETTINGS = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MPLBACKEND": "Agg"}

# The memory cap holds for one process, so it may not start others or keep memory in the kernel.
# By machine: its audit code, clone, then fork, vfork, unshare, memfd_create, shmget and msgget.
SYSTEM_CALLS = {
    "x86_64": (0xC000003E, 56, (57, 58, 272, 319, 29, 68)),
    "aarch64": (0xC00000B7, 220, (97, 279, 194, 186)),
}
CLONE3, CLONE_THREAD = 435, 0x10000


class Unconfined:
    """A process of its own in a scratch folder, with all the rights of whoever runs it."""

    def start(self, job: IO[bytes], reports: IO[bytes], scratch: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            _python(str(PACKAGE.parent)),
            stdin=job,
            stdout=reports,
            stderr=reports,
            cwd=scratch,
            env=os.environ | SETTINGS,
            start_new_session=True,
        )


class Confined:
    def __init__(self, private: Sequence[Path]) -> None:
        """`private` paths stay hidden even if they lie among Python's own files."""
        self.options = [
            *("--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"),
            *("--proc", "/proc", "--dev", "/dev", "--size", str(SCRATCH_BYTES), "--tmpfs", "/tmp"),
            *_mounts(private),
            *("--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/"),
            *("--chdir", "/tmp"),
        ]

    def obstacle(self) -> str:
        """Why this machine cannot confine code, or "" if it can."""
        if sys.platform != "linux" or platform.machine() not in SYSTEM_CALLS:
            return "that needs Linux on x86-64 or ARM64"
        if not shutil.which("bwrap"):
            return "bubblewrap is not installed (on Debian: apt install bubblewrap)"
        with tempfile.TemporaryFile() as said:
            if self._start([sys.executable, "-I", "-c", ""], subprocess.DEVNULL, said).wait():
                said.seek(0)
                return f"bubblewrap does not start: {said.read().decode(errors='replace').strip()}"
        return ""

    def start(self, job: IO[bytes], reports: IO[bytes], scratch: str) -> subprocess.Popen[bytes]:
        return self._start(_python(INSIDE), job, reports)

    def _start(
        self, command: list[str], job: IO[bytes] | int, reports: IO[bytes]
    ) -> subprocess.Popen[bytes]:
        with tempfile.TemporaryFile() as rules:
            rules.write(_system_call_filter())
            rules.seek(0)
            program = shutil.which("bwrap") or "bwrap"
            return subprocess.Popen(
                [program, *self.options, "--seccomp", str(rules.fileno()), *command],
                stdin=job,
                stdout=reports,
                stderr=reports,
                pass_fds=[rules.fileno()],
                env={"HOME": "/tmp", "LANG": "C.UTF-8", **SETTINGS},
                start_new_session=True,
            )


def _libraries() -> list[str]:
    return [path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")]


def _python(package_parent: str) -> list[str]:
    path = f"sys.path.insert(0, {package_parent!r}); sys.path += {_libraries()!r}"
    code = f"import sys; {path}; from lesson_lib.grading.inside import main; main()"
    return [sys.executable, "-I", "-X", "utf8", "-c", code]


def _mounts(private: Sequence[Path]) -> list[str]:
    program = Path(sys.executable)
    homes = {Path(sys.prefix), Path(sys.base_prefix), program.resolve().parents[1]}
    while program.is_symlink():  # each link on the way to the real program has to be there
        program = program.parent / program.readlink()
        homes.add(program.parent.parent)
    parts = [Path(home, part) for home in homes for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    listed = [*map(Path, SYSTEM + _libraries()), *parts]
    shown = {path: path.resolve() for path in listed if path.exists()}
    shown = {
        path: real
        for path, real in shown.items()
        if not any(parent in shown for parent in path.parents)
    } | {Path(INSIDE, PACKAGE.name): PACKAGE}

    options: list[str | Path] = []
    for path, real in shown.items():
        options += ["--ro-bind", real, path]
    copies = [Path(library, PACKAGE.name, KEYS.name) for library in _libraries()]
    places = {
        path / secret.relative_to(real): secret.is_dir()
        for secret in (path.resolve() for path in [KEYS, *copies, *private] if path.exists())
        for path, real in shown.items()
        if secret.is_relative_to(real)
    }
    for place, is_folder in places.items():
        if places.keys().isdisjoint(place.parents):
            empty_folder: list[str | Path] = ["--tmpfs", place, "--remount-ro", place]
            options += empty_folder if is_folder else ["--ro-bind", os.devnull, place]
    return list(map(str, options))


def _system_call_filter() -> bytes:
    """A seccomp program. An instruction is (operation, skip if true, skip if false, operand)."""
    machine, clone, refused = SYSTEM_CALLS[platform.machine()]
    load, equals, at_least, has_bit, give = 0x20, 0x15, 0x35, 0x45, 0x06
    allow, refuse, absent = (
        (give, 0, 0, v) for v in (0x7FFF0000, 0x50000 | EPERM, 0x50000 | ENOSYS)
    )
    program = [(load, 0, 0, 4), (equals, 1, 0, machine), refuse, (load, 0, 0, 0)]
    program += [(at_least, 0, 1, 0x40000000), refuse]  # the same calls by their x32 numbers
    program += [(equals, 0, 1, CLONE3), absent]  # its flags cannot be read; libc then uses clone
    for number in refused:
        program += [(equals, 0, 1, number), refuse]
    program += [
        (equals, 0, 3, clone),
        (load, 0, 0, 16),
        (has_bit, 1, 0, CLONE_THREAD),
        refuse,
        allow,
    ]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)
