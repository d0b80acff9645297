"""Turn pages and their outputs into the notebooks that Sphinx reads, and the files beside them."""

import mimetypes
import re
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from html import escape
from typing import Any
from urllib.parse import unquote

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from . import RECORDING
from .digests import digest
from .pages import Page
from .running import Outputs

TITLE = re.compile(r"\A\s*# +(.+)")
IMAGE = re.compile(r"(!\[[^\]]*\]\()([^)\s]+)")
PYTHON = {"language_info": {"name": "python", "pygments_lexer": "python"}}
ABOUT_THE_SITE = (
    "You are reading the course as a site, so there is nothing to run: every stepper and question "
    "works as it stands. To change the code or move the other controls, open the course in "
    "JupyterLab."
)
ABOUT_A_SET = (
    '<a href="{0}" download>Download this notebook</a> and open it in the course’s JupyterLab '
    "to write your answers and have them checked."
)
# A picture shrunk to a phone's width is too small to read, so there it scrolls sideways.
PICTURE = (
    '<div class="lesson-picture"><div class="lesson-window"></div><label>'
    '<input type="checkbox"> Swipe for the rest, or tick to see it whole</label></div>'
)


@dataclass
class Sources:
    title: str
    names: dict[str, str]  # from a notebook's path in the course to its page's name
    notebooks: dict[str, bytes] = field(default_factory=dict)  # for Sphinx
    files: dict[str, bytes] = field(default_factory=dict)  # for the site, as they are

    def all_files(self) -> dict[str, bytes]:
        return self.notebooks | self.files

    def add_asset(self, page: Page, content: bytes, suffix: str) -> str:
        """Its address from the page. It is named by its content, so equal ones are stored once."""
        name = f"_assets/{digest(content)}{suffix}"
        self.files[name] = content
        return "../" * page.name.count("/") + name


def sources_of(pages: list[Page], outputs: dict[str, Outputs]) -> Sources:
    start = pages[0]
    sources = Sources(_title(start) or start.path.stem, {str(p.path): p.name for p in pages})
    for page in pages:
        cells = _cells(page, outputs[page.name], sources)
        if not _title(page):
            cells.insert(0, new_markdown_cell(f"# {page.path.stem}"))
        if page is start:
            cells.insert(1, _note(ABOUT_THE_SITE))
            cells.append(new_markdown_cell(_contents(pages[1:])))
        elif page.download:
            cells.insert(1, _note(ABOUT_A_SET.format(page.path.name)))
            sources.files[f"{page.name}.ipynb"] = page.download
        for number, cell in enumerate(cells):
            cell.id = str(number)  # a random one would make every build look new
        text = nbformat.writes(new_notebook(cells=cells, metadata=PYTHON))
        sources.notebooks[f"{page.name}.ipynb"] = text.encode()
    return sources


def _title(page: Page) -> str | None:
    prose = [cell.source for cell in page.notebook.cells if cell.cell_type == "markdown"]
    return found[1] if prose and (found := TITLE.match(prose[0])) else None


def _note(html: str) -> Any:
    return new_markdown_cell(f'<p class="lesson-note">{html}</p>')


def _contents(pages: list[Page]) -> str:
    groups = {
        "Lessons": [page.name for page in pages if not page.download],
        "Problem sets": [page.name for page in pages if page.download],
    }
    return "\n".join(
        "\n".join(["```{toctree}", ":hidden:", f":caption: {caption}", *names, "```"])
        for caption, names in groups.items()
        if names
    )


def _cells(page: Page, outputs: Outputs, sources: Sources) -> list[Any]:
    """New cells, so that no stored output and no metadata is carried into the site."""
    cells, remaining = [], iter(outputs)
    for cell in page.notebook.cells:
        if cell.cell_type == "markdown":
            cells.append(new_markdown_cell(_with_images(cell, page)))
        elif cell.cell_type == "code":
            shown = [nbformat.from_dict(_output(o, page, sources)) for o in next(remaining)]
            cells.append(new_code_cell(cell.source, outputs=shown))
    return cells


def _with_images(cell: Any, page: Page) -> str:
    """Put an attached or neighbouring picture into the text itself."""

    def inlined(link: re.Match[str]) -> str:
        name = unquote(link[2])
        found = cell.get("attachments", {}).get(name.removeprefix("attachment:"), {})
        kind = mimetypes.guess_type(name)[0] or ""
        if not found and kind.startswith("image/") and (page.folder / name).is_file():
            found = {kind: b64encode((page.folder / name).read_bytes()).decode()}
        addresses = [f"data:{kind};base64,{''.join(data.split())}" for kind, data in found.items()]
        return link[1] + [*addresses, link[2]][0]

    return IMAGE.sub(inlined, cell.source)


def _output(output: dict[str, Any], page: Page, sources: Sources) -> dict[str, Any]:
    data = output.get("data", {})
    if "text/html" in data:
        html = BeautifulSoup(data["text/html"], "html.parser")
    elif "image/png" in data:
        alt = output["metadata"].get("image/png", {}).get("alt", "A picture made by the code above")
        image = f'<img alt="{escape(alt)}" src="data:image/png;base64,{data["image/png"]}">'
        html = BeautifulSoup(image, "html.parser")
    else:
        return output
    for picture in html.select('img[src^="data:image/png;base64,"]'):
        png = b64decode(str(picture["src"]).partition(",")[2])
        picture["src"] = sources.add_asset(page, png, ".png")
        # With its size known, nothing moves as it loads.
        picture["width"], picture["height"] = (
            str(int.from_bytes(png[n : n + 4])) for n in (16, 20)
        )
        frame = BeautifulSoup(PICTURE, "html.parser").select("div")
        picture.replace_with(frame[0])
        frame[1].append(picture)
    if RECORDING in data:  # a script, since a page opened from disk may not fetch
        call = f'playLesson(document.currentScript, "{data[RECORDING]}");\n'
        address = sources.add_asset(page, call.encode(), ".js")
        html.select(".lesson-stepper")[0].append(html.new_tag("script", src=address, defer=""))
    return {"output_type": "display_data", "data": {"text/html": str(html)}, "metadata": {}}
