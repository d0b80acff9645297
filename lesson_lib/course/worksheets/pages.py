"""The sheets and the key as self-contained HTML, one problem a page."""

import re
from collections.abc import Iterable
from html import escape, unescape
from itertools import zip_longest
from pathlib import Path

from ...views.captions import Caption
from ...views.maths import mathml
from .problem import Grid, Problem, Variant

STYLE = Path(__file__).with_name("paper.css")


def document(title: str, pages: Iterable[str]) -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en-GB">\n<meta charset="utf-8">\n'
        f"<title>{escape(title)}</title>\n<style>\n{STYLE.read_text('utf-8')}</style>\n"
        + "\n".join(pages)
        + "\n</html>\n"
    )


def sheet_page(heading: str, problem: Problem, variant: Variant) -> str:
    """Of the variant, it reads only what is given."""
    task = "".join(f"<p>{_text(paragraph)}</p>" for paragraph in problem.task)
    parts = [_given(variant), _figure(problem.sketch, "", "space"), *map(_table, problem.blanks)]
    spare = "<footer>You may not need every row or table. Work below, or on the back.</footer>"
    header = f'<b>{heading}</b><span class="name">Name</span>'
    return _page(problem, header, f'{task}<div class="parts">{"".join(parts)}</div>{spare}')


def key_page(heading: str, problem: Problem, variant: Variant) -> str:
    filled = (
        _table(blank._replace(rows=blank.rows[: len(cells)], cells=cells), "answer")
        for blank, cells in zip(problem.blanks, variant.answers, strict=True)
        if cells
    )
    parts = [_given(variant), _figure(problem.sketch, variant.sketch, "answer"), *filled]
    working = "".join(map(_line, variant.working))
    body = f'<div class="parts">{"".join(parts)}</div><h2>Working</h2>{working}'
    return _page(problem, f"<b>{heading}</b><b>Answer key</b>", body, "key")


def _page(problem: Problem, header: str, body: str, kind: str = "sheet") -> str:
    return (
        f'<section class="{kind}" data-problem="{problem.name}"><header>{header}</header>'
        f"<h1>{problem.title}</h1>{body}</section>"
    )


def _given(variant: Variant) -> str:
    picture = _figure("The same graph, drawn", variant.picture, "given") if variant.picture else ""
    return "".join(_table(grid, "given") for grid in variant.given) + picture


def _figure(title: str, svg: str, kind: str) -> str:
    return title and f'<figure class="half {kind}"><figcaption>{title}</figcaption>{svg}</figure>'


def _table(grid: Grid, kind: str = "blank") -> str:
    widths = grid.widths or [1] * len(grid.columns)
    head = "".join(
        f'<th style="width:{width / sum(widths):.1%}">{_text(column)}</th>'
        for column, width in zip(grid.columns, widths, strict=True)
    )
    rows = "".join(
        _row(name, cells)
        for name, cells in zip_longest(grid.rows, grid.cells, fillvalue=[""] * (len(widths) - 1))
    )
    classes = kind + " half" * grid.half + " tall" * grid.tall
    caption = f"<caption>{_text(grid.title)}</caption>"
    return f'<table class="{classes}">{caption}<tr>{head}</tr>{rows}</table>'


def _row(name: object, cells: Iterable[object]) -> str:
    filled = "".join(f"<td>{escape(str(cell))}</td>" for cell in cells)
    return f"<tr><th>{_text(str(name))}</th>{filled}</tr>"


def _line(caption: Caption) -> str:
    sides = dict.fromkeys(caption.formula or ())  # "4 = 4" says nothing twice
    formula = " = ".join(map(mathml, sides))
    return f'<p class="line">{escape(caption.sentence)} <span>{formula}</span></p>'


def _text(text: str) -> str:
    """LaTeX stands between dollar signs. A stop or comma after it stays on its line."""
    return re.sub(
        r"\$(.+?)\$([.,:]?)",
        lambda found: f'<span class="maths">{mathml(unescape(found[1]))}{found[2]}</span>',
        escape(text, quote=False),
    )
