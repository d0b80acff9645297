"""The site's folder. A file in it is replaced or removed only if it is as `publish` left it."""

import json
import os
from pathlib import Path

from ...data.saving import write_whole
from ...errors import InputError
from ..folders import PACKAGE
from .digests import digest, digest_of_file

OWN = ".publish"  # holds the record of the files, and the kept runs
COURSE_PARTS = ("lectures", "exercises", "solutions")
FOR_THE_HOST = "CNAME"  # this and hidden files, such as .git, may be there before the site is


class Destination:
    def __init__(self, folder: Path, course: Path) -> None:
        self.folder = folder.expanduser().resolve()
        self.record, self.runs = self.folder / OWN / "files.json", self.folder / OWN / "runs"
        self._check_safe(course.resolve())
        try:
            record = json.loads(self.record.read_bytes()) if self.record.exists() else {}
            self.stamp = record.get("stamp")
            # After an interruption a file has two digests, of its old and its new content.
            self.made: dict[str, list[str]] = dict(record.get("files", {}))
        except (ValueError, TypeError, AttributeError):
            raise InputError(f"{self.record} is damaged. Publish into a new folder.") from None

    def is_built_from(self, stamp: str) -> bool:
        return stamp == self.stamp and all(map(self._is_ours, self.made))

    def update(self, files: dict[str, bytes], stamp: str) -> tuple[int, int]:
        """Make it hold `files`, and say how many were written and how many removed."""
        wanted = {name: digest(content) for name, content in files.items()}
        changed = [name for name in files if digest_of_file(self.folder / name) != wanted[name]]
        gone = [name for name in self.made if name not in files and self._is_ours(name)]
        for name in changed:
            self._check_free(name)
        self._save(None, self.made | {n: [*self.made.get(n, []), wanted[n]] for n in changed})
        # Pages come after what they load and before removals, so each works at every moment.
        for name in sorted(changed, key=lambda name: name.endswith(".html")):
            partial = self.record.with_name(f"partial-{os.getpid()}")
            partial.write_bytes(files[name])
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            partial.replace(self.folder / name)
        for name in gone:
            (self.folder / name).unlink()
        self._save(stamp, {name: [wanted[name]] for name in sorted(files)})
        return len(changed), len(gone)

    def _save(self, stamp: str | None, made: dict[str, list[str]]) -> None:
        write_whole(self.record, json.dumps({"stamp": stamp, "files": made}, indent=0).encode())
        self.stamp, self.made = stamp, made

    def _is_ours(self, name: str) -> bool:
        path = self.folder / name
        return path.resolve() == path and digest_of_file(path) in self.made.get(name, [])

    def _check_free(self, name: str) -> None:
        path = self.folder / name
        blocked = any(parent.is_file() for parent in path.parents)
        if blocked or path.resolve() != path or (path.exists() and not self._is_ours(name)):
            raise InputError(
                f"The site was left as it was. It needs {path}, but what is there was made, "
                "changed or linked by someone else. Move that away, and publish again."
            )

    def _check_safe(self, course: Path) -> None:
        folder, instead = self.folder, "Name a new folder, as in `lessons publish site`."
        if any(path.is_file() for path in [folder, *folder.parents]):
            raise InputError(f"{folder} is a file, or within one. {instead}")
        for name, path in ("the course", course), ("your home folder", Path.home().resolve()):
            if path.is_relative_to(folder):
                raise InputError(f"{folder} is or holds {name}. {instead}")
        for part in PACKAGE, *(course / name for name in COURSE_PARTS):
            if folder.is_relative_to(part):
                raise InputError(f"{folder} is among the course's own files. {instead}")
        if folder.exists() and not (folder / OWN).is_dir():
            names = sorted(path.name for path in folder.iterdir())
            if others := [n for n in names if not n.startswith(".") and n != FOR_THE_HOST]:
                raise InputError(
                    f"{folder} is not a published site, and already holds {others[0]}. {instead}"
                )
