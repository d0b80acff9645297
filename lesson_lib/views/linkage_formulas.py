"""Each linkage rule as a formula, in symbols and in numbers."""

from string import Template

from ..algorithms.linkages import ON_SQUARES, RULES, LanceWilliams, Rule
from ..algorithms.shrinking import Update
from .captions import Formula, term, tex

_SYMBOLS = {"nr": "n_r", "ns": "n_s", "ni": "n_i"}
_COEFFICIENTS = {
    "alpha_r": r"\alpha_r",
    "alpha_s": r"\alpha_s",
    "beta": r"\beta",
    "gamma": r"\gamma",
}
_AVERAGE = r"\frac{$nr \cdot $ir + $ns \cdot $is}{$nr + $ns}"
_GENERAL = r"$alpha_r \cdot $ir + $alpha_s \cdot $is + $beta \cdot $rs + $gamma \cdot |$ir - $is|"
_NAMED = {
    "single": (r"\min($ir, $is)", "keeps the smaller"),
    "complete": (r"\max($ir, $is)", "keeps the larger"),
    "average": (_AVERAGE, "weights each by its cluster's size"),
    "weighted": (r"\frac{$ir + $is}{2}", "takes their plain mean"),
    "centroid": (
        _AVERAGE + r" - \frac{$nr \cdot $ns \cdot $rs}{($nr + $ns)^2}",
        "measures to the new centre",
    ),
    "median": (r"\frac{$ir + $is}{2} - \frac{$rs}{4}", "measures to the midpoint"),
    "ward": (
        r"\frac{($nr + $ni) \cdot $ir + ($ns + $ni) \cdot $is - $ni \cdot $rs}{$nr + $ns + $ni}",
        "counts the spread that a join would add",
    ),
}
_OF_RULE = {RULES[name]: (f"{name.capitalize()} linkage", *rest) for name, rest in _NAMED.items()}


def described(rule: Rule) -> tuple[str, str, str]:
    """The rule's name, its formula, and what it does with two distances."""
    if isinstance(rule, LanceWilliams):
        return "The Lance-Williams rule", _GENERAL, "blends them by its coefficients"
    return _OF_RULE.get(rule, ("Your rule", r"f($ir, $is, $rs, $nr, $ns, $ni)", "combines them"))


def update_formula(rule: Rule, update: Update, d_rs: float, sizes: tuple[int, ...]) -> Formula:
    """`update` and `d_rs` are plain distances; `sizes` are those of r, s and i."""
    power = "^2" if rule in ON_SQUARES else ""
    distances = {"ir": update.d_ir, "is": update.d_is, "rs": d_rs}
    symbols = {pair: f"D_{{{pair}}}{power}" for pair in distances} | _SYMBOLS | _COEFFICIENTS
    numbers = {pair: term(value) + power for pair, value in distances.items()}
    numbers |= dict(zip(_SYMBOLS, map(str, sizes), strict=True))
    numbers |= {name: term(getattr(rule, name, 0)) for name in _COEFFICIENTS}
    template = Template(described(rule)[1])
    sides = template.substitute(symbols), template.substitute(numbers)
    return Formula("D_{it}" + power, *sides, tex(update.d_it) + power)
