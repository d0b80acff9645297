"""Write a lesson's sheets and their key, as two files."""

from pathlib import Path

from ...errors import InputError, check_choice, check_count
from ...grading.classroom.files import write
from ...progress import progress
from .catalogue import LESSONS, MOST_VARIANTS, find_lesson, variants
from .pages import document, key_page, sheet_page


def list_worksheets() -> None:
    for lesson, problems in LESSONS.items():
        print(lesson)
        for problem in problems:
            print(f"    {problem.name:12}{problem.title}")


def write_worksheets(asked: str, count: int, seed: int, only: list[str], folder: Path) -> None:
    lesson = find_lesson(asked)
    check_count("--variants", count, 1, MOST_VARIANTS)
    check_count("--seed", seed, 0)
    for name in only:
        check_choice(f"--only, for {lesson},", name, [problem.name for problem in LESSONS[lesson]])
    nearest = next(path for path in [folder, *folder.absolute().parents] if path.exists())
    if not nearest.is_dir():
        raise InputError(f"{nearest} is not a folder. Choose another --folder.")

    paths = folder / f"{lesson}_sheets.html", folder / f"{lesson}_key.html"
    files = dict(zip(paths, sheets_and_key(lesson, count, seed, only), strict=True))
    for path, text in files.items():  # both, before either is written
        if path.exists() and not (path.is_file() and path.read_bytes() == text.encode()):
            raise InputError(
                f"{path} exists and is different, so nothing was written. "
                "Move it, or choose another --folder."
            )
    for path, text in files.items():
        write(path, text)
    print(f"To hand out: {paths[0]}\nTo keep:     {paths[1]}\nPrint them from a web browser.")


def sheets_and_key(lesson: str, count: int, seed: int, only: list[str]) -> tuple[str, str]:
    problems = [problem for problem in LESSONS[lesson] if not only or problem.name in only]
    streams = [variants(lesson, problem, seed) for problem in problems]
    title, sheets, keys = f"Lesson {int(lesson[:2])}", [], []
    with progress("Variants", count) as done:
        for number in range(1, count + 1):
            for problem, stream in zip(problems, streams, strict=True):
                variant, heading = next(stream), f"{title} · Variant {number}"
                sheets.append(sheet_page(heading, problem, variant))
                keys.append(key_page(f"{heading} · Seed {seed}", problem, variant))
            done.update()
    return document(f"{title}: worksheets", sheets), document(f"{title}: answer key", keys)
