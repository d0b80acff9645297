import pandas as pd
import pytest

import lesson_lib as ll
from tests.helpers import square

pytestmark = pytest.mark.filterwarnings("error")
RIGHT = square([[0, 1.5, 2, 3], [1.5, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]])
SQUARE = RIGHT.to_csv(lineterminator="\n")
LOWER = "A\nB 1.5\nC 2 4\nD 3 5 6\n"
SAME = {
    "square": SQUARE,
    "named corner": "species" + SQUARE,
    "no corner": SQUARE[1:],
    "no header": SQUARE.partition("\n")[2],
    "no row names": RIGHT.to_csv(index=False),
    "columns in another order": RIGHT[list("DBCA")].to_csv(),
    "as a spreadsheet saves it": "\ufeffMy tree;;;;\r\n\r\n" + RIGHT.to_csv(sep=";", decimal=","),
    "lower, padded": ",A,B,C,D\nA,0,,,\nB,1.5,0,,\nC,2,4,0,\nD,3,5,6,0\n",
    "lower, ragged": ",A,B,C,D\nA,0\nB,1.5,0\nC,2,4,0\nD,3,5,6,0\n",
    "lower, no header": LOWER,
    "upper, dashes": ",A,B,C,D\nA,-,1.5,2,3\nB,,-,4,5\nC,,,-,6\nD,,,,-\n",
    "upper, aligned": "  A B C D\nA 0 1.5 2 3\nB 0 4 5\nC 0 6\nD 0\n",
    "as R prints a dist": "    A   B   C\nB 1.5        \nC 2.0 4.0    \nD 3.0 5.0 6.0\n",
    "upper, trimmed": ",B,C,D\nA,1.5,2,3\nB,,4,5\nC,,,6\n",
    "phylip square": "  4\n" + RIGHT.to_csv(sep="\t", header=False),
    "phylip lower": "4\n" + LOWER,
    "phylip wrapped": "4\n" + LOWER.replace(" 6", "\n  6"),
    "phylip upper": "4\nA 1.5 2 3\nB 4 5\nC 6\nD\n",
}


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "file").write_bytes(text.encode())
        return tmp_path / "file"

    return write


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_matrix(file, form):
    pd.testing.assert_frame_equal(ll.read_distances(file(SAME[form])), RIGHT)


@pytest.mark.parametrize(
    "text, names",
    [
        ("2\nSp 1      \nSp 2      0.5\n", ["Sp 1", "Sp 2"]),
        ("2\nABCDEFGHIJ0.0 0.5\nKLMNOPQRST0.5 0.0\n", ["ABCDEFGHIJ", "KLMNOPQRST"]),
        ("2\nHomo_sapiens_1\nPan_troglodytes 0.5\n", ["Homo_sapiens_1", "Pan_troglodytes"]),
        ("2\nHomo sapiens 0.0 0.5\nPan troglodytes 0.5 0.0\n", ["Homo sapiens", "Pan troglodytes"]),
        ("2\n007 0 0.5\n008 0.5 0\n", ["007", "008"]),
        (",007,NA\n007,0,0.5\nNA,0.5,0\n", ["007", "NA"]),
        (",0,1\n0,0,0.5\n1,0.5,0\n", ["0", "1"]),
        ('"1" "2"\n"1" 0 0.5\n"2" 0.5 0\n', ["1", "2"]),
        ("0 0.5\n0.5 0\n", ["0", "1"]),
    ],
)
def test_names_stay_as_typed(file, text, names):
    assert ll.read_distances(file(text)).equals(square([[0, 0.5], [0.5, 0]], names))


@pytest.mark.parametrize(
    "text, message",
    [
        (SQUARE.replace("C,2.0", "C,2.O"), "'2.O' in the row 'C' on line 4"),
        (SQUARE.replace("C,2.0", "C,2.5"), "row 'A', column 'C'.*mirror"),
        (SQUARE.replace("C,2.0,", "C,"), r"Line 4 \('C'\) has 3"),
        (SQUARE.replace("\nC", "\nc"), "'c' has no column"),
        (SQUARE + "Total,1,2,3,4\n", "'Total' has no column"),
        (SQUARE.rpartition("D")[0], "'D' has no row"),
        ("4\n" + LOWER.replace("5 6", "5x 6"), "'5x' in the row 'D' on line 5"),
        ("4\n" + LOWER.replace("2 4", "2"), r"Line 4 \('C'\) has 1"),
        ("5\n" + LOWER, "promises 5 rows"),
        ("90000\n" + LOWER, "GB"),
        ("gene,a,b\nx,1,2\ny,3,4\n", "read_table"),
        (",A,B\n", "empty"),
    ],
)
def test_a_fault_is_named_with_its_place(file, text, message):
    with pytest.raises(ll.InputError, match=message):
        ll.read_distances(file(text))


def test_labels_are_text_under_their_names(file):
    text = "Patients\nid;kind;batch\n007;ALL;1\nNA;AML;2\nx;;2\n"
    assert ll.read_labels(file(text)).to_dict() == {"007": "ALL", "NA": "AML"}
    assert ll.read_labels(file(text), "batch").tolist() == ["1", "2", "2"]
    assert ll.read_labels(file('"kind"\n"a" "G1"\n"b" "S"\n')).to_dict() == {"a": "G1", "b": "S"}
    for more, message in ("007;AML;1\n", "Line 6 labels '007'"), ("y;1\nz;a;1\n", "Line 6 has 2"):
        with pytest.raises(ll.InputError, match=message):
            ll.read_labels(file(text + more))
