"""Sphinx, with MyST-NB and the Furo theme, makes the pages, the navigation and the search."""

import posixpath
import sys
import tempfile
from functools import partial
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from docutils import nodes  # type: ignore[import-untyped]
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from ...errors import InputError
from ...views.maths import mathml
from .sources import Sources

SETTINGS = {
    "extensions": ["myst_nb", "sphinx.ext.githubpages", __name__],
    "nb_execution_mode": "off",
    # Read Markdown as JupyterLab does.
    "myst_enable_extensions": ["dollarmath", "amsmath", "strikethrough"],
    "myst_dmath_double_inline": True,
    "myst_all_links_external": True,
    "smartquotes": False,
    "suppress_warnings": ["myst.header", "myst.strikethrough"],
    "html_theme": "furo",
    "html_math_renderer": "mathml",
    "html_css_files": ["style.css", "site.css"],
    "html_js_files": ["keys.js", "player.js"],
    "html_copy_source": False,
    "html_use_index": False,
    "html_show_copyright": False,
    "html_show_search_summary": False,  # it fetches the pages, which a page on disk may not
    "pygments_style": "a11y-high-contrast-light",
}
UNWANTED = (".buildinfo", ".map", "objects.inv")


def generate(sources: Sources, static: list[Path]) -> dict[str, bytes]:
    """The site's files. Sphinx works elsewhere, since its own records name local folders."""
    with tempfile.TemporaryDirectory() as scratch, patch_docutils(), docutils_namespace():
        source, site, trees = (Path(scratch, part) for part in ("source", "site", "trees"))
        for name, content in sources.notebooks.items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_bytes(content)
        settings = SETTINGS | {
            "html_title": escape(sources.title),
            "html_static_path": [str(path) for path in static],
        }
        sphinx = Sphinx(source, None, site, trees, "html", settings, None, sys.stderr)
        sphinx.connect("doctree-read", partial(_link_pages, sources.names))
        sphinx.build()
        made = [p for p in site.rglob("*") if p.is_file() and not p.name.endswith(UNWANTED)]
        return sources.files | {p.relative_to(site).as_posix(): p.read_bytes() for p in made}


def setup(sphinx: Sphinx) -> None:
    """Sphinx calls this, as this module is among its extensions."""
    sphinx.add_html_math_renderer("mathml", (_write_maths, None), (_write_maths, None))
    sphinx.connect("html-page-context", _give_captions_a_level, priority=900)


def _give_captions_a_level(sphinx: Sphinx, name: str, template: str, page: Any, tree: Any) -> None:
    """Sphinx calls the navigation's captions headings, and a screen reader needs their level."""
    page["furo_navigation_tree"] = page["furo_navigation_tree"].replace(
        'role="heading"', 'role="heading" aria-level="2"'
    )


def _write_maths(writer: Any, node: nodes.Element) -> None:
    block = isinstance(node, nodes.math_block)
    try:
        html = mathml(node.astext(), block, wraps=not block)
    except Exception as error:  # latex2mathml's errors have no common class
        raise InputError(
            f"The site was left as it was. In {writer.builder.current_docname}, this formula "
            f"cannot be read ({type(error).__name__}): {node.astext()}"
        ) from None
    writer.body.append(f'<span class="lesson-{"display" if block else "maths"}">{html}</span>')
    raise nodes.SkipNode


def _link_pages(names: dict[str, str], sphinx: Sphinx, tree: nodes.document) -> None:
    """A link to a notebook goes to its page. One to any other file becomes plain text."""
    here = sphinx.env.docname
    [path] = [path for path, name in names.items() if name == here]
    for link in list(tree.findall(nodes.reference)):
        address = urlsplit(link.get("refuri", ""))
        if "refuri" not in link or address.scheme or address.netloc:
            continue
        target = posixpath.join(posixpath.dirname(path), unquote(address.path))
        if name := names.get(posixpath.normpath(target)) if address.path else here:
            section = f"#{nodes.make_id(unquote(address.fragment))}" if address.fragment else ""
            link["refuri"] = sphinx.builder.get_relative_uri(here, name) + section
            link["internal"] = True
        else:
            print(f"{path} links to {address.path}, which is not in the site.", file=sys.stderr)
            link.replace_self(link.children)
