"""Files as people save them give the same frame as a clean one, or a message that says why not."""

import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from engine.data import read_table
from engine.data.reading import workbook
from engine.errors import LabError

CLEAN = "x,n,kind\n1.5,10,a\n-2.25,2000,b\n3,30,a\n4.5,40,b\n"
BODY = CLEAN.split("\n", 1)[1]
NAN = np.nan


def read(text, **settings):
    return read_table(text if isinstance(text, bytes) else text.encode(), **settings)


def notes(frame):
    return " ".join(frame.attrs["notes"])


def book(**sheets):
    made = openpyxl.Workbook()
    made.remove(made.active)
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for row in rows:
            sheet.append(row)
    made.save(file := io.BytesIO())
    return file.getvalue()


def test_a_clean_file_needs_no_notes():
    frame = read(CLEAN)
    assert frame.to_dict("list") == {
        "x": [1.5, -2.25, 3, 4.5], "n": [10, 2000, 30, 40], "kind": ["a", "b", "a", "b"],
    }  # fmt: skip
    assert frame.attrs["notes"] == []


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("sep=;\n" + CLEAN.replace(",", ";"), "separator"),
        ("Results of the survey\n\n" + CLEAN, "Results of the survey"),
        ("Survey,,\n,,\n" + CLEAN, "Survey"),
        ("Source,lab\nRows,4\n" + CLEAN, "2 rows above"),
        ("Exported,by me,today\n\n" + CLEAN, "Exported"),
        ("# made today, by me, at home\n# v2\n" + CLEAN, "2 rows above"),
        ("sizes,,other\n" + CLEAN, "sizes"),
        ("# " + CLEAN, ""),
        ("x,n,kind\ncm,kg,\n" + BODY, "units"),
        ("x,n,kind\n(furlongs),[1],-\n" + BODY, "units"),
        (" x , n,kind \n" + BODY, ""),
        (CLEAN.replace("\n", ",\n"), "empty column"),
        ("x,n,kind\n" + BODY.replace("\n", ",\n"), "empty cells"),
        (CLEAN.replace("\n3", "\n,,\n\n3"), "2 empty rows"),
        (CLEAN.replace("\n3", "\nx,n,kind\n3"), "repeat of the header"),
        (CLEAN + "Total,2080,\n", "totals"),
        (CLEAN + "6.75,2080,TOTAL\n", "totals"),
        (CLEAN + "6.75,2080,\n", "totals"),
        (CLEAN + "\nSource: the lab,,\n", "note"),
        (CLEAN + "(4 rows)\n", "note"),
        (
            '"x","n","kind"\n"1",1.5,10,"a"\n"2",-2.25,2000,"b"\n"3",3,30,"a"\n"4",4.5,40,"b"',
            "numbers the rows",
        ),
        ("x;n;kind\n1,5;10;a\n-2,25;2.000;b\n3;30;a\n4,5;40;b", "decimal comma"),
        ('x,n,kind\n"1,5",10,a\n"-2,25",2000,b\n3,30,a\n"4,5",40,b', "decimal comma"),
        ('x,n,kind\n$1.50,10%,a\n($2.25),"2,000%",b\n$3.00,30%,a\n$4.50,40%,b', "dropped “$”"),
        ("x;n;kind\n1,5 €;10 kg;a\n−2,25 €;2\xa0000 kg;b\n3 €;30 kg;a\n4,5 €;40 kg;b", "“kg”"),
        ("   x     n  kind\n 1.5    10  a\n-2.25 2000  b\n   3    30  a\n 4.5    40  b\n", ""),
        ('x, n, kind\n1.5, 10, "a"\n-2.25, 2000, "b" \n3, 30, a\n4.5, 40, b', ""),
        (
            "| x | n | kind |\n|---|---|---|\n"
            + "".join(f"| {r.replace(',', ' | ')} |\n" for r in BODY.split()),
            "",
        ),
        (CLEAN.replace("30,a", "30, A "), "merged “A” into “a”"),
    ],
)
def test_the_same_table_saved_another_way(text, note):
    frame = read(text)
    pd.testing.assert_frame_equal(frame, read(CLEAN))
    assert note in notes(frame)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2\n3,4\n5,7", {"column 1": [1, 3, 5], "column 2": [2, 4, 7]}),
        ("0.5\n1\n2", {"column 1": [0.5, 1, 2]}),
        ("wait\n0.5\n1", {"wait": [0.5, 1]}),
        ("Waiting times\n\nwait\n0.5\n1\n2", {"wait": [0.5, 1, 2]}),
        ("H\nT\nH", {"column 1": ["H", "T", "H"]}),
        ("city\nNew York\nParis\nRome\nOslo", {"city": ["New York", "Paris", "Rome", "Oslo"]}),
        ("0,1\n0.5,1.5\n2.5,3.5", {"0": [0.5, 2.5], "1": [1.5, 3.5]}),
        ("land,2019,2020\nA,5,6\nB,7,8", {"land": ["A", "B"], "2019": [5, 7], "2020": [6, 8]}),
        ("a,a,,a (2)\n1,2,3,4", {"a": [1], "a (3)": [2], "column 3": [3], "a (2)": [4]}),
        (
            "mpg,cyl\nMazda,21,6\nFiat,32,4",
            {"row names": ["Mazda", "Fiat"], "mpg": [21, 32], "cyl": [6, 4]},
        ),
        ("x,y\n1,APAC\n2,EUR\n3,NA", {"x": [1, 2, 3], "y": ["APAC", "EUR", "NA"]}),
        ("x,y\n1,None\n2,Low\n3,High", {"x": [1, 2, 3], "y": ["None", "Low", "High"]}),
        ("x,y\nNA,a\n2,b\n3,NA", {"x": [NAN, 2, 3], "y": ["a", "b", None]}),
        (
            "x,y\n?,a\nn/a,b\n3,#N/A\nNaN,a\n5,b",
            {"x": [NAN, NAN, 3, NAN, 5], "y": ["a", "b", None, "a", "b"]},
        ),
        ("x,y\noops,a\n2,b\n3,a\n4,b", {"x": [NAN, 2, 3, 4], "y": ["a", "b", "a", "b"]}),
        (
            "who,x\nAnn,absent\nBob,2\nCy,3\nDi,4",
            {"who": ["Ann", "Bob", "Cy", "Di"], "x": [NAN, 2, 3, 4]},
        ),
        (
            "1,,,a\n1,2,3,b\n4,5,6,a",
            {
                "column 1": [1, 1, 4],
                "column 2": [NAN, 2, 5],
                "column 3": [NAN, 3, 6],
                "column 4": ["a", "b", "a"],
            },
        ),
        (
            "kids,y\n0,a\n3+,b\n1,a\n3+,b\n2,a\n0,a\n1,b",
            {"kids": ["0", "3+", "1", "3+", "2", "0", "1"], "y": list("ababaab")},
        ),
        ("x,y\n1,01\n2,1\n3,02", {"x": [1, 2, 3], "y": ["01", "1", "02"]}),
        ("x,y\n5 kg,a\n5 g,b\n6 g,a", {"x": ["5 kg", "5 g", "6 g"], "y": ["a", "b", "a"]}),
        ("x,y\n1,Good\n2,Poor\n3,Average", {"x": [1, 2, 3], "y": ["Good", "Poor", "Average"]}),
        ("x,y\n1,none\n2,partial\n7,total", {"x": [1, 2, 7], "y": ["none", "partial", "total"]}),
        ("who,x\nA,1\nB,3\nTotal,4\nAverage,2", {"who": ["A", "B"], "x": [1, 3]}),
        ("x,y\n1,a\n2,b\n3", {"x": [1, 2, 3], "y": ["a", "b", None]}),
        (
            'x\ty\n1\t"open\n2\t5" nail\n3\t"a" b',
            {"x": [1, 2, 3], "y": ['"open', '5" nail', '"a" b']},
        ),
        ('x,y\n1,"open\n2,b\n3,"c, d"\n4,e', {"x": [1, 2, 3, 4], "y": ['"open', "b", "c, d", "e"]}),
        ('x,y\n1,"Roe, "Bo" B"\n2,b\n3,c', {"x": [1, 2, 3], "y": ['Roe, "Bo" B', "b", "c"]}),
        ("x,y\n1,'tis\n2,dogs'\n3,c\n4,d", {"x": [1, 2, 3, 4], "y": ["'tis", "dogs'", "c", "d"]}),
        ('x y\n1 "New York"\n2 Rome', {"x": [1, 2], "y": ["New York", "Rome"]}),
        ("x   y\n1   New York\n2   Rome", {"x": [1, 2], "y": ["New York", "Rome"]}),
        ("1,5;2,5\n3,5;4,5\n5,5;6,5", {"column 1": [1.5, 3.5, 5.5], "column 2": [2.5, 4.5, 6.5]}),
        (
            "1,5\t2,5\n3,5\t4,5\n5,5\t6,5",
            {"column 1": [1.5, 3.5, 5.5], "column 2": [2.5, 4.5, 6.5]},
        ),
        ("a\tb\n1,5\t2,5\n3,5\t4,5\n5,5\t6,5", {"a": [1.5, 3.5, 5.5], "b": [2.5, 4.5, 6.5]}),
        ("<b>,$a_b$\n=1+1,![x](y)\n%{x},b", {"<b>": ["=1+1", "%{x}"], "$a_b$": ["![x](y)", "b"]}),
    ],
)
def test_small_tables(text, expected):
    pd.testing.assert_frame_equal(read(text), pd.DataFrame(expected))


@pytest.mark.parametrize("rows", [20, 500])
@pytest.mark.parametrize("stray", ["oops", "inf", "1e999"])
def test_a_stray_cell_is_named(rows, stray):
    lines = ["x,y", "", *(f"{k}.5,a" for k in range(rows)), f"{stray},b", "1,b"]
    frame = read("\n".join(lines))
    assert frame["x"].isna().tolist() == [False] * rows + [True, False]
    assert f"row {rows + 3}" in notes(frame)


@pytest.mark.parametrize("rows", [1, 300])
@pytest.mark.parametrize(
    ("row", "point", "comma"),
    [
        ("1,234\ta", 1234, 1.234),
        ("1,234;a", 1234, 1.234),
        ("1.234;a", 1.234, 1234),
        ('"1,234",a', 1234, 1.234),
    ],
)
def test_an_ambiguous_number_is_refused_until_the_mark_is_chosen(row, point, comma, rows):
    text = f"x{row[-2]}y\n" + f"{row}\n" * rows + row.replace("234", "567")
    with pytest.raises(LabError, match=r"in row 2 could be 1\.234 or 1234.*decimal mark"):
        read(text)
    assert [read(text, decimal=mark)["x"][0] for mark in ".,"] == [point, comma]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("x;y\n1,234;0,5\n2,345;1", 1.234),
        ("x;y\n1.234;0,5\n2.345;1", 1234),
        ("x;y\n1,234;0.5\n2,345;1", 1234),
        ("x;y\n1.234;0.5\n2.345;1", 1.234),
        ("x\ty\n1.234\ta\n2.345\tb", 1.234),
        ("x\ty\n1,234\ta\n2,5\tb", 1.234),
        ("x\ty\n$1,234\ta\n$2,345\tb", 1234),
        ("x\ty\n1,250\ta\n950\tb", 1250),
        ("x;y\n1.250;a\n950;b", 1250),
    ],
)
def test_the_rest_of_the_file_settles_an_ambiguous_number(text, first):
    frame = read(text)
    assert frame["x"][0] == first
    assert ("thousands" in notes(frame)) == (first > 1000)


@pytest.mark.parametrize(
    "text",
    [
        "p\n1,234.50\n999.00",
        "p\n$1,234\n$999",
        "p\n1 234\n2 345\n12 000",
        "Height in cm\n170 cm\n180 cm",
        "1,5\n2\n2,5\n3,5",
    ],
)
def test_one_column_of_numbers_is_never_silently_split(text):
    with pytest.raises(LabError, match="could be one number"):
        read(text)
    assert read(text, separator="", decimal=".").dtypes.map(lambda t: t.kind in "fi").tolist() == [
        True
    ]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("1,75\n1,80\n1,65", "Split rows"),
        ("full name\nAnn Lee\nBob Roe", "Split rows"),
        ("x,y\n50%,a\n0.5,b\n25%,a", "not all are marked alike"),
    ],
)
def test_a_doubtful_reading_is_noted(text, note):
    assert note in notes(read(text))


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n2,4\n3,6\n6,12",
        "age,sex\n,m\n31,f\n25,f\n40,m",
        "who,a,b\nAnn,absent,absent\nBob,1,2\nCy,3,4\nDi,5,6",
        "who,a,b\nAnn,1,2\nBob,2,5\nMax,7,",
        "400,410,420,class\n0.5,0.6,0.7,a\n0.1,0.2,0.4,b\n0.3,0.1,0.2,a",
        "spam,text\nspam,win cash now\nham,see you at five\nham,ok then",
        "x,y\r\n1,a\r\n3,b\x1a",
        "wait\n~0.5\n1.25\n3\n2.75",
    ],
)
def test_each_line_under_the_header_is_a_row(text):
    names, *lines = text.splitlines()
    frame = read(text)
    assert (list(frame), len(frame)) == (names.split(","), len(lines))
    assert "\x1a" not in frame.to_csv()


def test_overrides():
    assert read(CLEAN, header=0).shape == (5, 3)
    assert list(read("1,2\n3,4\n5,6", header=2)) == ["3", "4"]
    assert list(read("a;b,c\n1;2,3", separator=",")) == ["a;b", "c"]
    assert read("h\n1,75\n1,8", separator="")["h"].tolist() == [1.75, 1.8]
    assert read("x,y\n1,é".encode("cp850"), encoding="cp850")["y"][0] == "é"
    assert read("x,y\n1,AA\n2,Aa\n3,aa", merge=False)["y"].nunique() == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("plain_rows", [0, 40_000])
def test_encodings(encoding, plain_rows):
    text = "x;city\r\n" + "0;Oslo\r\n" * plain_rows + "1;Zürich\r\n2;Besançon\r\n3;café\r\n"
    assert read(text.encode(encoding))["city"].tolist()[-3:] == ["Zürich", "Besançon", "café"]


@pytest.mark.parametrize("name", ["price (£)", "area m²", "Gruyère", "Muñoz", "Tromsø"])
def test_a_western_table_with_one_special_letter(name):
    assert list(read(f"{name},y\r\n5,yes\r\n6,no\r\n".encode("cp1252"))) == [name, "y"]


@pytest.mark.parametrize("word", ["café", "España", "Köln", "naïve", "Málaga"])
def test_a_western_label_on_many_rows(word):
    text = "x,y\r\n" + "".join(f"{k}.5,{word}\r\n{k}.7,tea\r\n" for k in range(15))
    assert set(read(text.encode("cp1252"))["y"]) == {word, "tea"}


def test_unicode_forms_merge():
    assert read("x,y\n1,caf\xe9\n2,cafe\u0301\n3,tea")["y"].nunique() == 2


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        (b"", {}, "empty"),
        (b"a,b\n", {}, "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "not a text file"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
        (b"x,y\n1,a\n2,b,c\n3,a\n4,b", {}, "Row 3 has 3 cells"),
        (b"x,y\n1,5,a\n1,25,b\n2,5,a", {}, "decimal comma"),
        (b"height\n1,75\n2\n1,8\n1,6", {}, "“1,75” could be one number"),
        (b"x,y\n1,2\n3,4\n\nother,table\n5,6", {}, "second table"),
        (b"x,y\n1,\xe9", {"encoding": "utf-8"}, "encoding"),
        (b"x,y\n1,2", {"encoding": "klingon"}, "encoding"),
        (b"x,y\n1,2", {"header": 9}, "Row 9"),
        (b"x,y\n1,2", {"separator": "ab"}, "single character"),
        pytest.param(b"1," * 6000 + b"1", {}, "6,001 columns", id="wide"),
        pytest.param(b"x\n" + b"1\n" * 5_001_000, {}, "limit is 5,000,000", id="long"),
    ],
)
def test_refusals_name_the_cause(content, settings, message):
    with pytest.raises(LabError, match=message):
        read(content, **settings)


def test_a_large_file_is_refused_unread(tmp_path):
    with (path := tmp_path / "large.csv").open("wb") as file:
        file.truncate(300 * 2**20)
    with pytest.raises(LabError, match="300 MB"):
        read_table(path)


def test_the_frame_can_be_edited():
    frame = read(CLEAN + BODY * 100)
    frame.loc[0, ["x", "n"]] = 7
    assert frame.loc[0].tolist() == [7, 7, "a"]


def test_workbooks():
    day = datetime.date(2024, 1, 31)
    rows = [[], [None, "Title"], [None, "x", "day"], [None, 1.234, day], [None, "2,5", day]]
    content = book(Notes=[["Read me"]], Data=rows, More=[["a"], [1]])
    frame = read(content)
    assert frame.to_dict("list") == {"x": [1.234, 2.5], "day": ["2024-01-31"] * 2}
    assert frame.attrs["reading"]["sheets"] == ["Notes", "Data", "More"]
    assert frame.attrs["reading"]["header"] == 3
    assert read(content, sheet="More").to_dict("list") == {"a": [1]}
    with pytest.raises(LabError, match="no sheet"):
        read(content, sheet="Less")


def test_a_cell_merged_down_a_column_fills_its_rows():
    made = openpyxl.Workbook()
    for row in [], ["group", "x"], ["a", 1.5], [None, 2.5], ["b", 4.5], [None, 5.5], [None, 7.5]:
        made.active.append([None, *row])
    made.active.merge_cells("B3:B4")
    made.active.merge_cells("B5:B6")
    made.save(file := io.BytesIO())
    assert read(file.getvalue())["group"].fillna("gap").tolist() == ["a", "a", "b", "b", "gap"]


def test_workbook_limits(monkeypatch):
    with pytest.raises(LabError, match="ZZ90000"):
        made = openpyxl.Workbook()
        made.active["A1"] = made.active["ZZ90000"] = 1
        made.save(file := io.BytesIO())
        read(file.getvalue())
    monkeypatch.setattr(workbook, "MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(LabError, match="unpacks"):
        read(book(Data=[["a"], [1]]))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("table.csv", CLEAN)
    with pytest.raises(LabError, match="archive"):
        read(file.getvalue())


def test_arff():
    frame = read(
        "% about\n@RELATION r\n@attribute 'the x' REAL\n@attribute grade {1,2}\n"
        "@attribute say string\n@DATA\n1.5, 2, 'it\\'s, so'\n% aside\n?,1,\"b\"\n{2 c}\n"
    )
    expected = {"the x": [1.5, NAN, 0], "grade": ["2", "1", "1"], "say": ["it's, so", "b", "c"]}
    pd.testing.assert_frame_equal(frame, pd.DataFrame(expected))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("broken", [0, 1, 60_000])
def test_a_large_file_with_late_line_breaks_in_its_cells(tmp_path, end, broken):
    cells = ["a, b"] * 120_000 + [f"7{end}8,b{end}9"] * broken
    text = f"x,y{end}" + "".join(f'{k},"{cell}"{end}' for k, cell in enumerate(cells))
    (path := tmp_path / "large.csv").write_bytes(text.encode())
    assert read_table(path).to_dict("list") == {"x": list(range(len(cells))), "y": cells}


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("names", [["age", "blood pressure", "y"], ["my age", "b p", "the y"]])
def test_a_printed_frame(names, index):
    frame = pd.DataFrame([[30 + i, 99.5 + i, "ab"[i % 2]] for i in range(12)], columns=names)
    assert read(frame.to_string(index=index)).to_dict("list") == frame.to_dict("list")


@pytest.mark.parametrize("text", ['[{"a":1,"b":2},\n{"a":2,"b":3}]', '[\n {\n  "a": 1\n }\n]'])
def test_json_is_named(text):
    with pytest.raises(LabError, match="JSON"):
        read(text)


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("Total,16 a,1 a,2 b,5 b,8", [1, 2, 5, 8]),
        ("a,1 a,2 Subtotal,3 b,5 b,8 Subtotal,13 Total,16", [1, 2, 5, 8]),
        ("a,1 a,2 a_Total,3 b,5 b,8 b_Total,13", [1, 2, 5, 8]),
        ("Total,7 Shell,1 BP,2 Eni,5 Esso,8", [7, 1, 2, 5, 8]),
    ],
)
def test_totals_away_from_the_foot(rows, kept):
    frame = read("\n".join(["who,x", *rows.split()]))
    assert frame["x"].tolist() == kept
    assert ("totals" in notes(frame)) == (len(kept) == 4)


def test_an_aligned_table_whose_first_value_with_a_space_comes_late():
    frame = pd.DataFrame({"size": range(100, 130), "the city": ["Rome"] * 29 + ["New York"]})
    text = "\n".join(f"{n:>4}  {city:>8}" for n, city in [frame.columns, *frame.to_numpy()])
    assert read(text).to_dict("list") == frame.to_dict("list")
