"""LaTeX as MathML, which the browser lays out by itself, at once and offline."""

import functools
from html import unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

FUNCTIONS = {"ln", "log", "exp"}
BEFORE_A_SIGN = set("=<>≤≥≈(,")


@functools.lru_cache(maxsize=1024)
def mathml(latex: str, block: bool = False, wraps: bool = False) -> str:
    """A `block` has a line to itself. One that `wraps` may break before an equals sign."""
    # latex2mathml's own `convert` would let \text{<b>} through as a tag.
    formula = convert_to_element(latex, display="block" if block else "inline")
    del formula.attrib["xmlns"]  # HTML needs none
    for part in formula.iter():
        part.text = part.text and unescape(part.text)
    for part in formula.iter():
        _space_as_tex_does(part)
    pieces = _split_before_equals(formula) if wraps else [formula]
    return "".join(tostring(piece, encoding="unicode") for piece in pieces)


def _split_before_equals(formula: Element) -> list[Element]:
    """A browser never wraps MathML, and on a phone a long sum would lose its last digits."""
    pieces = [Element("math", formula.attrib)]
    for part in formula[0]:
        if part.text == "=":
            part.set("form", "infix")
            pieces.append(Element("math", formula.attrib))
        pieces[-1].append(part)
    return pieces


def _space_as_tex_does(part: Element) -> None:
    if part.tag == "mo" and part.text in ("|", "/"):
        part.attrib.update(lspace="0", rspace="0")
    if part.tag == "mi" and part.text in FUNCTIONS:
        part.tag = "mo"
        part.attrib.update(lspace="0.15em", rspace="0.15em")
    for before, sign in pairwise(part):
        if sign.text == "\N{MINUS SIGN}" and before.text in BEFORE_A_SIGN:
            sign.set("form", "prefix")
