"""Tell the column of ids, and the columns that describe genes, from the samples."""

import re
from itertools import pairwise

from ...errors import InputError
from .numbers import is_gap, is_number

_THING = (
    "gene|probe|probe ?set|transcript|feature|protein|clone|spot|tracking|target|entrez|ensembl"
)
_IDS = re.compile(
    rf"(({_THING})s? ?)*(id|name|symbol|identifier|accession( number)?|number)?s?|.* ids?( "
    r"s)?|id ref|y?orf|"
    r"uid|uniqid|unique ?id|gid|cloid|locus( tag)?|acc ?num|refseq|unigene|systematic( "
    r"name)?|mirna|x|"
    r"row ?names?|unnamed 0|samples?|time( .*)?"
)
_ORDER = re.compile(r"|x|unnamed 0|index|row|no|(cl|g|row |sort )?order")
_ABOUT = re.compile(
    rf"(({_THING}|exon|eff|effective|tx|cds) ?)?(length|len|width|size|description|desc|title|"
    r"annotation|(bio)?type|start|end|stop|position|pos)( position)?( bp)?|g?weight|chr|"
    r"chrom(osome)?( name)?|seqnames?|strand|gc( content| percent)?|cluster|"
    r"p ?val(ue)?|q ?val(ue)?|p ?adj|adj p val|fdr|log2? ?(fc|fold ?change)|base ?mean|lfc ?se|"
    r"ave ?expr|stat"
)
_ON_A_CHROMOSOME = re.compile(r"chr.*|seqnames?|strand|length|width")
_NEARLY_A_NUMBER = re.compile(
    r"\W{0,2}\d[\d.,]*(e[-+]?\d+)? ?[^\d_]{0,3}|[\d.,]+|[-+]?inf|#.*[!?]", re.I
)


def _words(name: str) -> str:
    """'GeneID', 'gene_id' and 'Gene.ID' all give 'gene id'."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])ID", " id", name).lower()))


def names_ids(name: str) -> bool:
    return bool(_words(name) and _IDS.fullmatch(_words(name)))


def siblings(one: str, other: str) -> bool:
    """Names that differ only in their digits, such as s1 and s2, are names of samples."""
    return re.sub(r"\d+", "", one) == re.sub(r"\d+", "", other)


def is_text(cells: list[str]) -> bool:
    """Whether nearly all are words. A column of numbers with typos in it is not text."""
    if all(map(is_number, cells)):
        return False
    cells = [cell for cell in cells if not is_gap(cell)]
    numbers = sum(is_number(cell) or bool(_NEARLY_A_NUMBER.fullmatch(cell)) for cell in cells)
    return numbers < 0.2 * len(cells)


def described_by_name(names: list[str]) -> set[int]:
    """The columns whose names say that they hold ids, weights, coordinates or statistics."""
    words = [_words(name) for name in names]
    if "gweight" in words[:-1]:
        # In PCL and CDT files, the samples follow the weights and the order.
        last = max(place for place, word in enumerate(words) if word in ("gweight", "gorder"))
        return set(range(last + 1))
    innocent = {"", "x", "no", "sample", "samples"}
    interval = ("start", "end") in pairwise(words[:-1])
    if not interval and not any(map(_ON_A_CHROMOSOME.fullmatch, words)):
        innocent |= {"start", "end", "stop", "pos"}  # of an experiment; a positive control
    return {
        place
        for place, word in enumerate(words)
        if word not in innocent
        and not word.startswith("time")
        and any(pattern.fullmatch(word) for pattern in (_IDS, _ORDER, _ABOUT))
    }


def find_ids(names: list[str] | None, columns: list[list[str]]) -> int | None:
    """The position of the ids, judged from a sample of each column. None if there are none."""
    if names and len(names) > 2 and not names[0] and not any(columns[0]):  # an empty margin
        place = find_ids(names[1:], columns[1:])
        return None if place is None else place + 1
    first = [cell for cell in columns[0] if not is_gap(cell)]
    numeric = sum(map(is_number, first)) >= 0.5 * len(first)
    if any(re.fullmatch(r"0\d+", cell) for cell in first):
        return 0
    if names is None:
        return None if numeric else 0
    corner = _words(names[0])
    counting = all(map(str.isdigit, first)) and first[:2] in (["0", "1"], ["1", "2"])
    if corner == "gid" or (_ORDER.fullmatch(corner) and counting and is_text(columns[1])):
        return 1  # the first column only numbers the rows
    if not corner or names_ids(names[0]):
        return 0
    named = [place for place, name in enumerate(names) if names_ids(name)]
    if not numeric:
        return named[0] if named and _ABOUT.fullmatch(corner) else 0
    if worded := named or [place for place, cells in enumerate(columns) if is_text(cells)]:
        return worded[0]
    if siblings(*names[:2]) or not all(map(str.isdigit, first)) or len(set(first)) < len(first):
        return None
    raise InputError(
        f"The first column, '{names[0]}', holds whole numbers that could be ids or a sample. "
        f"Say which, with ids={names[0]!r} or ids=False."
    )
