"""An algorithm's pseudocode and its real source, with a step's lines lit."""

import functools
import inspect
from html import escape
from textwrap import dedent
from typing import Any

from IPython.display import Markdown
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..algorithms.steps import Place


def source(*functions: Any) -> Markdown:
    """Show the code that really runs, for algorithms, functions or classes."""
    code = "\n\n".join(
        dedent(inspect.getsource(inspect.unwrap(function))) for function in functions
    )
    return Markdown(f"```python\n{code}```")


def pseudocode(code: str) -> dict[int, str]:
    """The `#:` comments by line number, indented as they are in the function's body.

    A `with` block, which only shows progress, adds no indent.
    """
    found = {}
    open_withs: list[int] = []
    for number, line in enumerate(code.splitlines()):
        if not (text := line.lstrip()):
            continue
        indent = len(line) - len(text)
        open_withs = [outer for outer in open_withs if outer < indent]
        if text.startswith("with "):
            open_withs.append(indent)
        elif text.startswith("#: "):
            found[number] = " " * (indent - 4 - 4 * len(open_withs)) + text[3:]
    return found


def lit_lines(place: Place) -> range:
    """From the step's pseudocode comment down to its yield."""
    above = [number for number in pseudocode(place.source) if number <= place.line]
    return range(max(above, default=place.line), place.line + 1)


def pseudocode_html(place: Place) -> str:
    lines = {number: escape(line) for number, line in pseudocode(place.source).items()}
    return _listing("lesson-pseudocode", lines, lit_lines(place))


def source_html(place: Place) -> str:
    return _listing("lesson-source highlight", _coloured(place.source), lit_lines(place))


@functools.cache
def _coloured(code: str) -> dict[int, str]:
    html = highlight(code, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    return dict(enumerate(html.splitlines()))


def _listing(css_class: str, lines: dict[int, str], lit: range) -> str:
    rows = (
        f"<mark>{line}</mark>" if number in lit else f"<div>{line or ' '}</div>"
        for number, line in lines.items()
    )
    return f'<div class="{css_class}">{"".join(rows)}</div>'
