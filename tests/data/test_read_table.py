import bz2
import datetime
import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import lesson_lib as ll
from lesson_lib.data.readers import expression
from lesson_lib.data.readers.notes import ReadingWarning

CLEAN = "gene,a,b,c\n007,0.5,-1.25,1200.5\n1e5,1.5,,3\nNA,2,4,-0.5\nTNF-α,1,2,3\n"
TABS = CLEAN.replace(",", "\t")
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
RIGHT = pd.DataFrame(
    [[0.5, -1.25, 1200.5], [1.5, np.nan, 3], [2, 4, -0.5], [1, 2, 3]],
    index=["007", "1e5", "NA", "TNF-α"],
    columns=["a", "b", "c"],
)
ROWS = [line.split("\t", 1) for line in TABS.splitlines()[1:]]
pytestmark = pytest.mark.filterwarnings("error")


def rows(template):
    return "".join(
        template.format(n=n, id=id, values=v) + "\n" for n, (id, v) in enumerate(ROWS, 1)
    )


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return ll.read_table(path, **options)

    return read


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, content in sheets.items():
        sheet = book.create_sheet(title)
        for row in content:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


CELLS = [["gene", *RIGHT], *RIGHT.astype(object).where(RIGHT.notna(), None).itertuples(name=None)]
GEO = '!Series_title\t"A, b"\n\n!series_matrix_table_begin\n"ID_REF"\t"a"\t"b"\t"c"\n'
GCT = "#1.2\n4\t3\nName\tDescription\ta\tb\tc\n" + rows("{id}\t{n}\t{values}")
SAME = {
    "csv": CLEAN,
    "tabs": TABS,
    "bars": CLEAN.replace(",", "|"),
    "aligned": CLEAN.replace(",,", ",NA,").replace(",", "   "),
    "decimal commas": GERMAN,
    "decimal commas and tabs": TABS.replace(".", ","),
    "thousands": GERMAN.replace("1200", "1.200"),
    "quoted thousands": CLEAN.replace("1200.5", '"1,200.5"'),
    "typographic minus": CLEAN.replace(",-", ",−"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": TABS.encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "blank rows": CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "title": "Heat shock, 2024\n\n" + CLEAN,
    "padded title": "Heat shock,,,\nExported,2024,,\n" + CLEAN,
    "comments": "# one, two, three, four\n" + CLEAN + "# the end\n",
    "commented header": "#" + TABS,
    "spaces": CLEAN.replace(",", " , "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in rows": CLEAN.replace("\n", ",\n").replace("c,\n", "c\n"),
    "row of dashes": CLEAN.replace("c\n", "c\n,-,-,-\n"),
    "ids last": "a\tb\tc\tgene\n" + rows("{values}\t{id}"),
    "write.table": '"a" "b" "c"\n'
    + rows('"{id}"\t{values}').replace("\t\t", "\tNA\t").replace("\t", " "),
    "write.csv": '"","a","b","c"\n' + rows('"{id}"\t{values}').replace("\t", ","),
    "pcl": "YORF\tNAME\tGWEIGHT\tGORDER\ta\tb\tc\nEWEIGHT\t\t\t\t1\t1\t1\n"
    + rows('{id}\t5" end; x, y\t1\t{n}\t{values}'),
    "cdt": "GID\tUID\tNAME\tGWEIGHT\ta\tb\tc\nAID\t\t\t\tARRY0X\tARRY2X\tARRY1X\n"
    "EWEIGHT\t\t\t\t1\t1\t1\n" + rows("GENE{n}X\t{id}\t{id}\t1\t{values}"),
    "gct 1.2": GCT,
    "gct 1.3": "#1.3\n4\t3\t1\t1\nid\tmass\ta\tb\tc\ndose\tna\t1\t2\t3\n"
    + rows("{id}\t{n}.5\t{values}"),
    "gct 1.3, bare": "#1.3\n4\t3\t0\t0\n" + TABS,
    "geo": GEO
    + rows('"{id}"\t{values}').replace("\t\t", "\tnull\t")
    + "!series_matrix_table_end\n",
    "featureCounts": '# Program:featureCounts; Command:"x" "-a"\n'
    "Geneid\tChr\tStart\tEnd\tStrand\tLength\ta\tb\tc\n"
    + rows("{id}\t2\t{n}\t9{n}\t+\t80\t{values}"),
    "statistics": "gene\tbaseMean\tpadj\ta\tb\tc\n" + rows("{id}\t5.5\t0.01\t{values}"),
    "two-line description": "gene\tdescription\ta\tb\tc\n" + rows('{id}\t"one\ntwo"\t{values}'),
    "xlsx": workbook(data=CELLS),
    "xlsx with a margin": workbook(data=[["Title"], [], *([None, *row] for row in CELLS)]),
    **{
        f"gap {gap}": CLEAN.replace(",,", f",{gap},")
        for gap in ["NA", "n/a", "#N/A", "NaN", "-", "."]
    },
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_table(read, form):
    pd.testing.assert_frame_equal(read(SAME[form]), RIGHT)


REFUSED = {
    "typo": (CLEAN.replace("-0.5", "-0.5Q"), r"'-0.5Q' on line 4 \(row 'NA'\), column 'c'"),
    "typo after blank lines": ("\n\n" + CLEAN.replace("1.5,", "l.5,"), "'l.5' on line 5"),
    "a column of typos": ("gene,a,b\nx,1,5%\ny,2,7%\n", "'5%' on line 2"),
    "half a column of words": ("gene,a,b\nx,1,5\ny,2,high\n", "'high' on line 3"),
    "typo in the only row": ("gene,a,b\nx,1,6.8QQ\n", "'6.8QQ' on line 2"),
    "stray comma": (TABS.replace("1.5", "1,500"), "'1,500' on line 3.*decimal mark"),
    "infinity": (CLEAN.replace("1.5", "-Inf"), "on line 3.*not a finite"),
    "spreadsheet error": (workbook(s=[*CELLS, ["x", 1, "#DIV/0!", 2]]), "'#DIV/0!' on line 6"),
    "short row": (CLEAN.replace("2,4,", "2,"), r"Line 4 \('NA'\) has 3 cells"),
    "long row": (CLEAN.replace("2,4,", "2,4,4,"), "Line 4 .* has 5 cells"),
    "long first row": (CLEAN.replace("007,", "007,1,"), "Line 2 .* has 5 cells"),
    "short header": (CLEAN.replace("a,b", "a"), "header on line 1 has 3 cells"),
    "very short header": (CLEAN.replace("a,b,c", "a"), "Line 1 has too few names"),
    "unnamed column": (CLEAN.replace("b", ""), "Column 3 has no name, but line 2"),
    "open quote": (CLEAN.replace("NA", '"NA'), "Line 4 opens a quotation"),
    "units": (CLEAN.replace("c\n", "c\nid,mM,mM,mM\n"), "Lines 1 and 2 .*skip=2"),
    "thousands or decimals": ("gene\ta\tb\nx\t1,234\t17\n", "'1,234' could be"),
    "header or gene": ("CLN1,1,2\nCLN2,3,4\n", "Line 1 could be a header"),
    "times or gene": ("strain,-30,0,30\nx,3,4,1\n", "Line 1 could be a header"),
    "ids or sample": ("wt,ko\n10,2\n30,4\n", "ids='wt' or ids=False"),
    "nothing": ("", "empty"),
    "header alone": ("gene,a,b\n", "empty"),
    "no samples": ("gene,length\nx,100\n", "empty"),
    "empty geo": (GEO + "!series_matrix_table_end\n", "GEO file is empty"),
    "cut geo": (GEO + rows("{id}\t{values}"), "cut short"),
    "cut gct": (GCT.rpartition("TNF")[0], "promises 4 rows"),
    "cut gzip": (gzip.compress(CLEAN.encode())[:-12], "cannot be read"),
    "two sheets": (workbook(one=CELLS, two=CELLS), "'one', 'two'.*sheet="),
    "picture": (b"\x89PNG\r\n\x1a\n\0\0\0", "not a text table"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_fault_is_named_with_its_place(read, fault):
    content, message = REFUSED[fault]
    with pytest.raises(ll.InputError, match=message):
        read(content)


def test_each_option_settles_its_question(read):
    def content(fault):
        return REFUSED[fault][0]

    assert read(content("thousands or decimals"), decimal=".").iat[0, 0] == 1234
    assert read(content("thousands or decimals"), decimal=",").iat[0, 0] == 1.234
    assert list(read(content("header or gene"), header=True)) == ["1", "2"]
    assert list(read(content("header or gene"), header=False).index) == ["CLN1", "CLN2"]
    assert list(read(content("ids or sample"), ids="wt").index) == ["10", "30"]
    assert list(read(content("ids or sample"), ids=False)) == ["wt", "ko"]
    assert list(read(content("a column of typos"), drop="b")) == ["a"]
    assert read(content("units"), skip=2).equals(RIGHT)
    assert read(content("two sheets"), sheet="two").equals(RIGHT)
    assert read(CLEAN.replace(",,", ",999.0,"), gaps=999).equals(RIGHT)
    assert read(CLEAN.replace(",,", ",bad,"), gaps=["bad", -1]).equals(RIGHT)


@pytest.mark.parametrize("option", ["gaps", "decimal", "header", "ids", "drop", "skip", "sheet"])
def test_a_bad_option_is_named(read, option):
    with pytest.raises(ll.InputError, match=option):
        read(CLEAN, **{option: object()})


def test_a_bad_path_is_refused(tmp_path):
    for path, message in (tmp_path / "x", "no file"), (tmp_path, "cannot be read"), (3, "path"):
        with pytest.raises(ll.InputError, match=message):
            ll.read_table(path)


def test_names_that_only_look_special_are_samples(read):
    assert list(read("gene,0,10,20\nx,1,2,3\ny,4,5,6\n")) == ["0", "10", "20"]
    assert list(read("gene,Start,Mid,End,lipid\nx,1,2,3,4\n")) == ["Start", "Mid", "End", "lipid"]
    assert list(read("gene,10 µM,37°C\nx,1,2\n".encode("cp1252"))) == ["10 µM", "37°C"]


def test_row_numbers_give_way_to_names_but_numeric_ids_stay(read):
    assert list(read('"","gene","a"\n"1","x",5\n"2","y",6\n').index) == ["x", "y"]
    assert list(read("EntrezID,a\n7157,5\n672,6\n").index) == ["7157", "672"]


def test_bare_numbers_lose_no_row_or_column(read):
    assert read(" 46  2 -3\n 70 59  8\n").to_numpy().tolist() == [[46, 2, -3], [70, 59, 8]]


def test_htseq_counts_keep_their_first_gene(read):
    with pytest.warns(ReadingWarning, match="__no_feature"):
        assert read("A1BG\t5\nA2M\t0\n__no_feature\t9\n")[0].to_dict() == {"A1BG": 5, "A2M": 0}


def test_surprises_are_reported(read):
    def warned(content, message):
        with pytest.warns(ReadingWarning, match=message):
            table = read(content)
        assert any(message in note for note in table.attrs["notes"])
        return table

    repeats = warned("gene,a\nx,1\nx,2\nx (2),3\n", "Repeated ids")
    assert repeats["a"].to_dict() == {"x": 1, "x (3)": 2, "x (2)": 3}
    assert list(warned("gene,a,a\nx,1,2\n", "Repeated sample")) == ["a", "a (2)"]
    assert list(warned("gene,a,call,b,call2\nx,1,P,2,A\n", "'call', 'call2'")) == ["a", "b"]
    assert list(warned("gene,well,family,a,b\nx,17,kinase,1,2\n", "'well'")) == ["a", "b"]
    assert list(warned("gene,a\nx,1\n__no_feature,9\nTotal,10\n", "totals").index) == ["x"]
    assert list(warned("gene,a\nx,1\n,2\n", "no id").index) == ["x", "line 3"]
    warned("gene,a,b\nx,999,1\ny,999,999\n", "gaps=999")
    warned(workbook(s=[["gene", "a"], [datetime.date(2024, 9, 2), 1]]), "SEPT2")


LARGE = pd.DataFrame(
    np.random.default_rng(0).integers(500, size=(3000, 20)).astype(float),
    index=[f"{i:05}" for i in range(3000)],
    columns=[f"s{i}" for i in range(20)],
)
LARGE_TEXT = "# counts\n" + LARGE.astype(int).to_csv(lineterminator="\n")


def test_a_large_tidy_file_is_not_read_line_by_line(read, monkeypatch):
    monkeypatch.delattr(expression, "read_lines")
    assert read(LARGE_TEXT).equals(LARGE)


@pytest.mark.parametrize("new", ["02900,1,", "02900,x", "02900", '"02900,', "02900,inf,1\n0,"])
def test_a_fault_deep_in_a_large_file_is_still_placed(read, new):
    with pytest.raises(ll.InputError, match="ine 2903"):
        read(LARGE_TEXT.replace("02900,", new))


def test_a_large_untidy_file_gives_the_same_table(read):
    assert read(LARGE_TEXT + ",,,\n# end\n").equals(LARGE)
    assert read(LARGE_TEXT + "," * 20 + "\n").equals(LARGE)
    assert read(gzip.compress(LARGE_TEXT.encode())).equals(LARGE)
    assert read(LARGE_TEXT.encode("utf-16")).equals(LARGE)
    assert read(LARGE_TEXT.replace("02999", "é").encode("cp1252")).index[-1] == "é"


@pytest.mark.parametrize("first", ["CLN2", "0000000", "TRUE"])
def test_ids_that_look_like_numbers_stay_as_typed_far_down_a_large_file(tmp_path, first):
    ids = [first, *(f"{i:07}" for i in range(1, 400_000))]
    path = tmp_path / "large.csv"
    path.write_text("gene,a,b\n" + "".join(f"{name},1.5,2\n" for name in ids))
    assert ll.read_table(path).index.tolist() == ids
