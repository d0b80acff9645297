"""Keep a name in a CSV file from being run as a formula, or turned into a number or a date."""

import re

_MONTH = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|"
    "oct(ober)?|nov(ember)?|dec(ember)?"
)
_AT_RISK = re.compile(
    rf"\s*[=+\-@].*|[\d\s.,:/()$€£%-]+(e[-+]?\d+| ?[ap]m?)?|true|false|#.*|"
    rf"({_MONTH})[-/ ]?\d+|\d+[-/ ]?({_MONTH})([-/ ]?\d+)?",
    re.IGNORECASE | re.DOTALL,
)


def guarded(name: str) -> str:
    """CSV has no way to say "text", not even quotation marks, but an apostrophe does it."""
    return f"'{name}" if _AT_RISK.fullmatch(name.lstrip("'")) else name


def unguarded(name: str) -> str:
    return name[1:] if guarded(name[1:]) == name else name
