import csv

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.errors import BenchError
from harness.io.tables import NoHeaderError, decimal_mark, parse_number, read_rows, read_table

CELLS = [{"text": "café; or, not", "label": "3"}, {"text": "two\nlines", "label": ""}]


def read(path):
    return read_table(path, header=lambda names: "label" in names)


def cells(path):
    return [row.cells for row in read(path).rows]


@pytest.fixture
def save(tmp_path):
    def save(text, name="t.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    return workbook


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        'text,label\n"café; or, not",3\n"two\nlines",',
        'Text;LABEL;;\r\n;;;\r\n"café; or, not";3;;\r\n\r\n"two\r\nlines"\r\n',
        '"My" table, by label; draft\n\ntext\tlabel\ncafé; or, not\t3\n"two\nlines"\t\n',
        'sep=|\n text | label \n "café; or, not" | 3 \n"two\nlines" |\n',
        ',text,label\n0,"café; or, not",3\n,text,label\n1,"two\nlines",\n2,,\n',
    ],
)
def test_a_table_however_saved(save, text, encoding):
    path = save(text, encoding=encoding)
    assert (read(path).columns, cells(path)) == (["text", "label"], CELLS)


@given(
    texts=st.lists(st.text(" ,;|\t\"'\nab\\\u2028\0", max_size=8), max_size=5),
    separator=st.sampled_from(",;|\t"),
)
def test_whatever_a_csv_writer_writes_comes_back(tmp_path_factory, texts, separator):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = [["label", "text"], *(["x", text] for text in texts)]
        csv.writer(file, delimiter=separator).writerows(rows)
    assert [row["text"] for row in cells(path)] == [text.strip() for text in texts]


def test_a_very_long_cell(save):
    assert len(cells(save(f"text,label\n{'a' * 500_000},x"))[0]["text"]) == 500_000


def test_rows_are_numbered_as_an_editor_shows_them(save):
    table = read(save('Title\ntext,label\n"a\nb",x\n\nc,y'))
    assert [row.number for row in table.rows] == [3, 6]


def test_a_workbook(workbook):
    rows = [["Title"], [], [None, "Text", "Label"], [None, "café; or, not", 3.0]]
    path = workbook(notes=[["see data"]], data=[*rows, [None, "two_x000D_\nlines"]])
    assert (cells(path), [row.number for row in read(path).rows]) == (CELLS, [4, 5])


def test_json_lines(save):
    text = '{"Text": "café; or, not", "label": 3.0}\n\n{"text": "two\\nlines"}\n'
    assert cells(save(text, "t.JSONL")) == CELLS


def test_parquet(tmp_path):
    table = pa.table({"Text": [row["text"] for row in CELLS], "label": [3.0, float("nan")]})
    pyarrow.parquet.write_table(table, tmp_path / "t.parquet")
    assert cells(tmp_path / "t.parquet") == CELLS
    table = pa.table({"label": pa.array([0.1], pa.float32())})
    pyarrow.parquet.write_table(table, tmp_path / "t.parquet")
    assert cells(tmp_path / "t.parquet") == [{"label": "0.1"}]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.csv", "label,text,Label\na,b,c", "2 columns are named 'label'"),
        ("t.csv", "text,label\na,b,c\nd,e\nf,g,h", "(?s)2 problems.*row 2: cell 3.*row 4"),
        ("t.csv", "text,label,\na,b,c", "row 2: cell 3 is under no column name"),
        ("t.csv", 'text,label\na,x\n"b,y\nc,z', "row 3: a cell opens a quote"),
        ("t.csv", 'text,label\n"a,x\n"b",y', "row 2: a cell opens a quote"),
        ("t.tsv", 'text\tlabel\n"a\tx\nb"\ty', "row 2: a quote joins 2 lines"),
        ("t.jsonl", '{"label": 1}\n{"label"\n[1]', "(?s)row 2.*row 3"),
        ("t.jsonl", '{"label": 1}\n{"label": 1, "Label": 2}', "row 2.*occurs twice"),
        ("t.json", '[\n{"label": 1},\n]', "not valid JSON.*line 3"),
        ("t.parquet", "label", "not a Parquet file"),
        ("t.xlsx", "PK\x03\x04", "not an XLSX"),
        ("t.csv", "\n", "is empty"),
    ],
)
def test_a_doubtful_table_is_reported(save, name, text, cause):
    with pytest.raises(BenchError, match=cause) as error:
        read(save(text, name))
    assert name in str(error.value)


def test_another_table_can_be_told_from_a_broken_one(save):
    with pytest.raises(NoHeaderError, match="It begins: 'text', 'class'"):
        read(save("text;class\na;b"))


def test_a_doubtful_workbook_is_reported(workbook):
    with pytest.raises(BenchError, match="several sheets: train, test"):
        read(workbook(train=[["label"], ["a"]], test=[["label"], ["b"]]))
    with pytest.raises(BenchError, match="row 2: a formula has no stored result"):
        read(workbook(data=[["label"], ["=1+1"]]))


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("a,1.5,2,,\n\n,,,\nb,,\n", "1.5"),
        ("a;1,5;2\r\nb\r\n", "1,5"),
        ('a,"1,5",2\nb', "1,5"),
        ('a,"1;5",2\nb,', "1;5"),
        ("a\t1,5\t2\nb\t\t", "1,5"),
    ],
)
def test_rows_without_a_header(save, text, number):
    assert read_rows(save(text)) == [["a", number, "2"], ["b", "", ""]]


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        **{"3": 3, " -2,5 ": -2.5, "1.234": 1.234, "0,234": 0.234, "1234,567": 1234.567},
        **{".5": 0.5, "1,5E-3": 0.0015, "−1": -1, "1,234.5": 1234.5, "1.234,5": 1234.5},
    }.items(),
)
def test_numbers(cell, value):
    assert parse_number(cell) == value


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_printed_float_comes_back(value):
    assert parse_number(repr(value)) == value


@pytest.mark.parametrize(
    "cell", ["", "NA", "nan", "inf", "1e999", "1_0", "1,2,3", "5%", ".", "1 2"]
)
def test_what_is_no_finite_number(cell):
    with pytest.raises(BenchError, match="not a finite number"):
        parse_number(cell)


def test_a_column_settles_what_a_cell_leaves_open():
    assert parse_number("1,234", decimal_mark(["1,234", "7", "2,5"])) == 1.234
    assert parse_number("1.234", decimal_mark(["1.234", "2.5"])) == 1.234
    for column in (["1,234", "7"], ["1,234", "2.5"], ["1.234", "2,5"]):
        with pytest.raises(BenchError, match=r"could be 1\.234 or 1234"):
            parse_number(column[0], decimal_mark(column))


def test_the_real_table_of_posts(real_data):
    path = real_data("depression_severity") / "Reddit_depression_dataset.csv"
    with path.open(encoding="utf-8-sig") as file:
        expected = [{k: v.strip() for k, v in row.items()} for row in csv.DictReader(file)]
    assert (cells(path), len(expected)) == (expected, 3553)


def test_an_unquoted_tsv_keeps_its_quotes(save):
    texts = ['"fine" is all I said', '"never closed', 'closed"', '"whole"', "plain"]
    path = save("Title\ntext\tlabel\n" + "".join(f"{text}\tx\n" for text in texts), "t.tsv")
    assert [row["text"] for row in cells(path)] == texts


@pytest.mark.parametrize("first", ['"a ""b"" c"\tx', '"two\nlines"\tx'])
def test_a_mistake_in_a_quoted_tsv_is_still_refused(save, first):
    with pytest.raises(BenchError, match="a cell opens a quote"):
        read(save(f'text\tlabel\n{first}\n"fine" is all\ty\n', "t.tsv"))
