"""Tables as people save them. Every sample here is made up."""

import csv
import datetime
import io
import re
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ipywidgets import FileUpload

from lecturekit import datasets
from lecturekit._reader import files
from lecturekit.datasets import read_table, save_table

CLEAN = {"len": [1.5, 3.5, 5.0], "mass": [2, 4, 6], "kind": ["a", "b", "a"]}
BODY = "1.5,2,a\n3.5,4,b\n5,6,a\n"
TABLE = "len,mass,kind\n" + BODY


def read(content, **options):
    table = read_table(content.encode() if isinstance(content, str) else content, **options)
    return table.astype(object).where(table.notna(), None).to_dict("list")


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def rezipped(data, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
    return file.getvalue()


ROWS = [list(CLEAN), *zip(*CLEAN.values())]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (TABLE, "3 rows, 3 columns (2 numeric); separated by commas, UTF-8, header on line 1.\n"),
        (TABLE.replace(",", "\t"), "tabs"),
        (TABLE.replace(",", "|"), "bars"),
        (TABLE.replace(",", "   "), "spaces"),
        (TABLE.replace(",", ";").replace(".", ","), "semicolons, UTF-8, decimal commas"),
        (TABLE.replace("\n", "\r\n"), "header on line 1"),
        (TABLE.replace("\n", "\r"), "header on line 1"),
        (TABLE.replace("\n", "\r\r\n") + "\x1a", "header on line 1"),
        (TABLE.replace(",", " , "), "Spaces around the cells of 'kind'"),
        (TABLE.replace("\n", ",,\n"), "3 columns"),
        ("len,mass,kind\n" + BODY.replace("\n", ",\n"), "3 columns"),
        ("sep=;\n" + TABLE.replace(",", ";"), "header on line 2"),
        ("My birds\n" + TABLE, "title: line 1 ('My birds')"),
        ("My birds,,\n,,\n" + TABLE, "header on line 3"),
        ("Birds, May 2024\nBy:,me\n\n" + TABLE, "title: lines 1, 2"),
        ("# one, two, three, four\n" + TABLE, "title: line 1"),
        ("\n\nlen,mass,kind\n\n1.5,2,a\n,,\n3.5,4,b\n  \n5,6,a\n\n", "blank: lines 4, 6, 8"),
        (" len , mass,kind \n" + BODY, "header on line 1"),
        ('"len", "mass" , "kind"\n' + BODY, "header on line 1"),
        ("len,mass,kind\nmm,g,\n" + BODY, "units: line 2 ('mm g')"),
        ("Size,,Species\n" + TABLE, "group names: line 1 ('Size Species')"),
        (workbook(a=[["Size", None, "Species"], *ROWS]), "header on line 2"),
        (TABLE + "\nSource: made up\n", "footnote: line 6"),
        ("len,mass,kind\n1.5,2,a\n" + TABLE.replace("1.5,2,a\n", ""), "header: line 3"),
        (f"```csv\n{TABLE}```\n", "```"),
        (workbook(birds=ROWS), "sheet 'birds'"),
        (workbook(a=[[None, "Birds"], [], *([None, *row] for row in ROWS)]), "header on line 3"),
        (workbook(empty=[], cover=[["Read me"]], b=ROWS), "Other sheets: ['empty', 'cover']"),
        (rezipped(workbook(a=ROWS), lambda xml: xml.replace(b"A1:C4", b"A1:A1")), "3 rows"),
    ],
    ids=lambda value: "xlsx" if isinstance(value, bytes) else None,
)
def test_every_form_gives_the_clean_table_and_says_what_it_found(content, said, capsys):
    table = read_table(content.encode() if isinstance(content, str) else content)
    pd.testing.assert_frame_equal(table, pd.DataFrame(CLEAN))
    assert said in capsys.readouterr().out


@pytest.mark.parametrize("separator", "\t,;")
def test_stray_quotes_swallow_no_rows(separator, capsys):
    content = 'text\tlabel\n"so dull\tneg\nlovely\tpos\nwhat a mess"\tneg\nfine\tpos\n'
    assert read(content.replace("\t", separator)) == {
        "text": ['"so dull', "lovely", 'what a mess"', "fine"],
        "label": ["neg", "pos", "neg", "pos"],
    }
    assert "lines 2, 4" in capsys.readouterr().out
    assert len(read(content, quotes=True)["text"]) == 2


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('text\tlabel\n"so\ndull"\tneg\nfine\tpos', ["so\ndull", "fine"]),
        ('text,label\n"well, so\ndull",neg\nfine,pos', ["well, so\ndull", "fine"]),
        ('label,text\nneg,"so\n\nvery, dull"\npos,fine', ["so\n\nvery, dull", "fine"]),
        ('text,label\n"open,neg\n"so\ndull",neg\n5" nail,pos', ['"open', "so\ndull", '5" nail']),
        ('text\tlabel\n"Up" is good\tpos\n"a ""b"""\tneg', ['"Up" is good', 'a "b"']),
        ("text\ngreat plot\ntoo long\n", ["great plot", "too long"]),
        ("text\ngreat, great plot\ntoo long\nfine\n", ["great, great plot", "too long", "fine"]),
        ("text\nwell, no\nyes, sir\n", ["well, no", "yes, sir"]),
        ("Title\ntext, label\na, x\nb, y\nc, x\n", ["a", "b", "c"]),
        ("text\tlabel\na\nb\nc\nd\tx\n", ["a", "b", "c", "d"]),
        ("text,,n\na,x,1\nb,y,2\n", ["a", "b"]),
        ("text,,n\na,x,NA\nb,y,2\nc,y,3\n", ["a", "b", "c"]),
        ("text,,kind\na,x,p\nb,y,q\n", ["a", "b"]),
        ("text,2023,2024\na,1,2\n", ["a"]),
        ("text\n1,5\n2,25\n", [1.5, 2.25]),
        ("text,label\na;b;c,x\nd;e;f,y\n", ["a;b;c", "d;e;f"]),
        ("text,label\n" + "long " * 40_000 + '"x",a\n', ["long " * 40_000 + '"x"']),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_cells_keep_their_quotes_breaks_and_separators(content, texts):
    limit = csv.field_size_limit()
    assert read(content)["text"] == texts
    assert csv.field_size_limit() == limit


def test_words_that_look_missing_are_missing_only_among_numbers(capsys):
    words = "word,label\nnull,NA\nnan,EU\nrain,None\n"
    assert read(words) == {"word": ["null", "nan", "rain"], "label": ["NA", "EU", "None"]}
    assert "missing=['NA']" in capsys.readouterr().out
    assert read(words, missing=["NA"])["label"] == [None, "EU", "None"]
    numbers = "x,y\n1,a\nNA,a\n?,b\n,b\n#DIV/0!,a\n2,a\n"
    assert read(numbers)["x"] == [1, None, None, None, None, 2]
    assert "['#DIV/0!', '?', 'NA'] is read as missing" in capsys.readouterr().out
    assert read("x,y\n1,a\n-999,b", missing=[-999])["x"] == [1, None]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_needs_no_guess(encoding, capsys):
    content = "text,label\ncafé – 5€,a\n".encode(encoding)
    assert read(content) == {"text": ["café – 5€"], "label": ["a"]}
    assert "guess" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("texts", "encoding"),
    [
        ("café – 5€|un thé à la menthe|la crème brûlée était très bonne|déjà fermé", "cp1252"),
        ("it’s “fine” – £5", "cp1252"),
        ("Größe und Gewicht der Vögel", "cp1252"),
        ("blåbær på øya", "cp1252"),
        ("Bu film çok güzeldi|Oyuncular başarılı değildi|Işıklar ve müzik harikaydı", "cp1254"),
        ("这部电影非常好看|演员的表演让人失望|故事太长了", "gb18030"),
        ("이 영화는 정말 재미있었어요|배우들의 연기가 아쉬웠다|이야기가 너무 길어요", "cp949"),
        ("Это очень хороший фильм и мне он понравился", "cp1251"),
        ("この映画はとても面白かったです", "cp932"),
    ],
)
def test_an_older_encoding_is_guessed_and_called_a_guess(texts, encoding, capsys):
    content = "text;label\n" + "".join(f"{text};a\n" for text in texts.split("|"))
    assert read(content.encode(encoding))["text"] == texts.split("|")
    assert "is a guess" in capsys.readouterr().out


def test_an_accent_far_down_the_file_is_found_and_shown(capsys):
    content = "text,label\n" + "a good meal,a\n" * 20_000 + "it’s Müller’s café,b\n"
    assert read(content.encode("cp1252"))["text"][-1] == "it’s Müller’s café"
    assert "'café' looks wrong" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("form", "separator"), [("{!r}", ","), ("{:.18e}", " "), ("{:.40f}", "\t"), ("{:,.4f}", ";")]
)
def test_every_number_is_read_to_its_last_bit(form, separator):
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=2000) * 10.0 ** rng.integers(-8, 12, size=2000)
    cells = [form.format(number) for number in numbers.tolist()]
    expected = [float(cell.replace(",", "")) for cell in cells]
    content = f"x{separator}y\n" + "".join(f"{cell}{separator}a\n" for cell in cells)
    assert read(content)["x"] == expected
    if separator != ",":
        assert read(content.translate(str.maketrans(".,", ",.")))["x"] == expected


@pytest.mark.parametrize(
    ("cells", "options", "values"),
    [
        (["107", "007", "207"], {}, ["107", "007", "207"]),
        (["-123", "-999", "-456", "-999"], {"missing": ["-999"]}, [-123, None, -456, None]),
        (["-999", "-123", "-456"], {"missing": ["-999"]}, [None, -123, -456]),
        (["1.234", "0.234", "5.678"], {}, [1.234, 0.234, 5.678]),
        (["inf", "inf", "2e999", "2e100", "2e999"], {}, [np.inf] * 3 + [2e100, np.inf]),
        (["−1.234,5 €", "−6.789,1 €"], {}, [-1234.5, -6789.1]),
        (["#DIV/0!", "12", "#DIV/0!", "34"], {}, [None, 12, None, 34]),
        (["1", "a1", "a2"], {}, ["1", "a1", "a2"]),
        (["x" * 40 + "a", "x" * 40 + "b"], {}, ["x" * 40 + "a", "x" * 40 + "b"]),
    ],
)
def test_cells_of_one_form_keep_their_own_values(cells, options, values):
    assert read("x;y\n" + "".join(f"{cell};a\n" for cell in cells), **options)["x"] == values


def test_numbers_in_either_convention():
    continental = "len;mass;kind\n1,5;2,25;a\n3,5;4,75;b\n"
    assert read(continental) == {"len": [1.5, 3.5], "mass": [2.25, 4.75], "kind": ["a", "b"]}
    assert read("a;b;c\n1,5;1,234;1.234") == {"a": [1.5], "b": [1.234], "c": [1234]}
    assert read('a,b,c,d\n"1,234.5",−2e3,1 000,5%') == {
        "a": [1234.5],
        "b": [-2000],
        "c": [1000],
        "d": [5],
    }
    assert read("a,b\n1.234,３９．１") == {"a": [1.234], "b": [39.1]}
    assert read("a;b\n1,234;x", decimal=",")["a"] == [1.234]
    assert read("a;b\n1,234;x", decimal=".")["a"] == [1234]


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (["12", "007", "3"], "'007' on line 3"),
        (["1", "12345678901234567891", "3"], "on line 3"),
        (["1", "2", "about 3"], "'about 3' on line 4"),
        (["1,5", "2.5", "3"], "mixes decimal marks"),
        (["39.1 mm", "40 mm", "38.5 mm"], "because of its 'mm'"),
        (["5$", "5€", "3€"], "or units"),
    ],
)
def test_a_column_that_numbers_would_change_stays_text_with_a_note(cells, said, capsys):
    assert read("x;y\n" + "".join(f"{cell};a\n" for cell in cells))["x"] == cells
    assert said in capsys.readouterr().out


def test_no_row_is_lost_without_a_header(capsys):
    assert list(read(BODY).values()) == list(CLEAN.values())
    assert "no header" in capsys.readouterr().out
    assert read("great plot,pos\ntoo long,neg\nfine,pos")["column 2"] == ["pos", "neg", "pos"]
    assert read("1.5,,\n" + BODY)["column 1"] == [1.5, 1.5, 3.5, 5]
    assert read("1,5;2,25\n3,5;4,75") == {"column 1": [1.5, 3.5], "column 2": [2.25, 4.75]}
    assert list(read("word,label\nword,noun\nrun,verb\ncat,noun")) == ["word", "label"]


def test_odd_names_and_short_rows_are_reported(capsys):
    assert read(",x,x,x 2\n0,1,2,3\n1,4,5\n") == {
        "column 1": [0, 1],
        "x": [1, 4],
        "x 2'": [2, 5],
        "x 2": [3, None],
    }
    said = capsys.readouterr().out
    assert "Too few cells on line 3" in said and "no name of their own" in said


def test_near_duplicate_labels_are_named_and_the_remedy_merges_them(capsys):
    names = {"table": read_table(b"text,label\na,Spam\nb,spam \nc,SPAM\nd,ham\n")}
    said = capsys.readouterr().out
    assert "'Spam', 'spam ', 'SPAM'" in said and names["table"]["label"].nunique() == 4
    exec(said.split("To merge: ")[1], names)
    assert names["table"]["label"].tolist() == ["spam", "spam", "spam", "ham"]


def test_every_guess_can_be_overridden():
    assert read("a:b\n1:2", separator=":") == {"a": [1], "b": [2]}
    assert read("a,b\nc,d", separator="") == {"a,b": ["c,d"]}
    assert read("a,b\nc,d", header=False)["column 1"] == ["a", "c"]
    assert read("10,20\n1,2", header=True) == {"10": [1], "20": [2]}
    assert read("x,y,z\n" + TABLE, skip=1) == CLEAN
    assert read(workbook(a=[list("xyz"), *ROWS]), skip=1) == CLEAN
    assert read('a,b\n"c",d', quotes=False)["a"] == ['"c"']
    assert read("a,b\n 1,2", text=["a"])["a"] == [" 1"]
    assert read("a,b\nłódź,2".encode("cp1250"), encoding="cp1250")["a"] == ["łódź"]
    assert read(workbook(a=ROWS, b=[["x"], [1]]), sheet="b") == {"x": [1]}


def test_workbook_values_and_saved_formulas():
    data = workbook(a=[["x", "day", "sum"], [1.234, datetime.date(2024, 1, 2), "=1+1"]])
    saved = rezipped(
        data, lambda xml: xml.replace(b"<v />", b"<v>2</v>").replace(b"<v></", b"<v>2</")
    )
    assert (
        read(saved) == read(saved, decimal=",") == {"x": [1.234], "day": ["2024-01-02"], "sum": [2]}
    )
    with pytest.raises(ValueError, match="formula on line 2 has no saved result"):
        read(data)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        ("a,b\n", {}, "only row"),
        ("a;b\n7;x\n1,234;y\n", {}, r"'1,234' on line 3 is ambiguous.*1234.*1\.234"),
        ("a;b\n1.234;x\n", {}, "ambiguous"),
        (workbook(a=[["a", "b"], ["39,1", "3.750"]]), {}, "'3.750' on line 2 is ambiguous"),
        ("text,label\nfine,pos\nwell, dull,neg\nok,pos", {}, "Line 3 has 3 cells"),
        ('a,b\n"x,1\n', {"quotes": True}, "quotes on line 2"),
        pytest.param("a,b\n1,x\0y\n", {}, "text with NUL", id="short_with_nul"),
        ("a,b\n1,x\0y\n" + "2,fine\n" * 50, {}, "Line 2 holds a NUL"),
        ("a,b\nééé,1\n".encode() + b"\xe9,2", {"encoding": "UTF-8"}, "Line 3 is not valid UTF-8"),
        ('[{"a": 1, "b": 2}]', {}, "JSON"),
        ("<!DOCTYPE html>\n<p>a,b</p>", {}, "web page"),
        (b"%PDF-1.7", {}, "PDF"),
        (b"\xd0\xcf\x11\xe0", {}, "old .xls"),
        (np.random.default_rng(0).bytes(3000), {}, "binary|not valid"),
        (workbook(a=ROWS)[:900], {}, "damaged"),
        (rezipped(workbook(a=ROWS), lambda xml: xml[:-40]), {}, "damaged"),
        (workbook(a=ROWS), {"sheet": "b"}, r"no sheet 'b'.*\['a'\]"),
        (TABLE, {"encoding": "klingon"}, "unknown"),
        (TABLE, {"separator": "tab"}, "one character"),
        (TABLE, {"header": 0}, "True or False"),
        (TABLE, {"skip": -1}, "0 or more"),
        (TABLE, {"decimal": ";"}, "decimal must"),
        (TABLE, {"text": "size"}, "no column 'size'"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,
)
def test_what_cannot_be_read_gets_its_cause(content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_a_long_run_of_short_rows_shifts_nothing(capsys):
    lines = [f"{i},{i / 4}" if 200 <= i < 800 else f"{i},{i / 4},w{i}" for i in range(1000)]
    assert read("\n".join(["id,quarter,word", *lines])) == {
        "id": list(range(1000)),
        "quarter": [i / 4 for i in range(1000)],
        "word": [None if 200 <= i < 800 else f"w{i}" for i in range(1000)],
    }
    assert "Too few cells on lines 202, 203, 204 and 597 more" in capsys.readouterr().out


def test_limits(tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(ValueError, match="limit is 200 MB"):
        read_table(tmp_path / "big.csv")
    (tmp_path / "big.csv").unlink()
    with pytest.raises(ValueError, match="over 5,000,000 lines.*sample"):
        read_table(b"1\n" * 5_000_001, encoding="utf-8")
    packed = workbook(a=[["same"] * 10] * 500)
    monkeypatch.setattr(files, "MOST_BYTES", 2 * len(packed))
    with pytest.raises(ValueError, match="unpacked workbook"):
        read_table(packed)
    monkeypatch.setattr(files, "MOST_CELLS", 7)
    for content in (TABLE, workbook(a=ROWS)):
        with pytest.raises(ValueError, match="over 7 cells"):
            read(content)


def test_uploads_paths_and_open_files(tmp_path, capsys):
    upload = FileUpload()
    with pytest.raises(ValueError, match="Nothing is uploaded"):
        read_table(upload)
    if isinstance(upload.value, dict):  # ipywidgets 7
        upload.set_trait("value", {"mine.csv": {"metadata": _UPLOADED, "content": TABLE.encode()}})
        first = upload.value["mine.csv"]
    else:
        upload.value = [{"name": "mine.csv", "content": memoryview(TABLE.encode())} | _UPLOADED]
        first = upload.value[0]
    (path := tmp_path / "données 1.txt").write_text(TABLE)
    for source in (upload, upload.value, first, path, io.StringIO(TABLE)):
        assert read(source) == CLEAN
    assert "Read mine.csv" in capsys.readouterr().out
    with pytest.raises(ValueError, match="2 files"):
        read_table([first, first])
    with pytest.raises(FileNotFoundError, match="whole path"):
        read_table(str(tmp_path / "absent.csv"))
    with pytest.raises(ValueError, match="folder"):
        read_table(tmp_path)


_UPLOADED = {"type": "text/csv", "size": 0, "last_modified": datetime.datetime(2024, 1, 1)}


def test_a_console_without_accents_does_not_crash(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    assert read("Vögel\n" + TABLE) == CLEAN


@pytest.mark.parametrize("name", ["authors", "penguins", "spam_subjects", "opinion_lexicon"])
def test_bundled_files_read_as_they_load(name):
    path = Path(datasets.__file__).parent / "data" / f"{name}.csv"
    table = read_table(path, missing=["NA"] if name == "penguins" else None)
    pd.testing.assert_frame_equal(table, datasets.load(name))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.text('ab ,;|"\né', max_size=8).map(lambda s: f"w{s}w"), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_wrote_comes_back(texts, separator, quoting):
    columns = {"n": list(range(len(texts))), "text": texts, "label": ["x"] * len(texts)}
    assert (
        read(pd.DataFrame(columns).to_csv(sep=separator, quoting=quoting, index=False)) == columns
    )


def test_saving_never_overwrites(tmp_path):
    (tmp_path / "a.csv").write_text("precious")
    paths = [save_table(pd.DataFrame(CLEAN), tmp_path / "a.csv") for _ in range(2)]
    assert [path.name for path in paths] == ["a-2.csv", "a-3.csv"]
    assert (tmp_path / "a.csv").read_text() == "precious" and read(paths[1]) == CLEAN
    with pytest.raises(ValueError, match="nothing to save"):
        save_table(pd.DataFrame(), tmp_path / "b.csv")
    with pytest.raises(ValueError, match=r"End the name in \.csv"):
        save_table(pd.DataFrame(CLEAN), tmp_path / "b.xlsx")


@pytest.mark.parametrize(
    ("cells", "word"),
    [
        (["José García", "Ana Peña"] * 10, "Ana Peña"),
        ([f"£{n}.00 each" for n in range(100, 600)], "£100.00 each"),
        (["France", "Italy", "España", "Greece"] * 5, "España"),
    ],
)
def test_with_little_evidence_the_text_is_right_or_both_readings_are_shown(cells, word):
    content = "".join(f"{cell},{n}\n" for n, cell in enumerate(["name", *cells])).encode("cp1252")
    try:
        assert word in read(content, header=True)["name"]
    except ValueError as error:
        assert re.search(
            r"encoding=.* says '.*[ñ£é].*' *,? or encoding=|or encoding=.*[ñ£]", str(error)
        )


def test_a_surveys_wording_and_a_row_of_totals_are_no_examples(capsys):
    top = "age,likes\nHow old are you?,Do you like it?\n"
    top += '"{""ImportId"":""Q1""}","{""ImportId"":""Q2""}"\n'
    answers = "".join(f"{20 + n},{'yes' if n % 2 else 'no'}\n" for n in range(20))
    assert read(top + answers)["age"] == list(range(20, 40))
    assert read("kind,mass\na,1\nb,2\nTotal,3\n") == {"kind": ["a", "b"], "mass": [1, 2]}
    assert "totals" in capsys.readouterr().out


def test_a_label_like_a_formula_is_text_in_the_file_and_comes_back(tmp_path):
    path = save_table(pd.DataFrame({"x": [-1.5, 2], "label": ["=1+1", "b"]}), tmp_path / "a.csv")
    assert path.read_text() == "x,label\n-1.5,'=1+1\n2.0,b\n"
    assert read(path) == {"x": [-1.5, 2], "label": ["=1+1", "b"]}


def test_a_full_disk_leaves_no_part_of_a_table(tmp_path, monkeypatch):
    def fill(_table, path, **_):
        path.write_text("x,")
        raise OSError("No space left on device")

    monkeypatch.setattr(pd.DataFrame, "to_csv", fill)
    with pytest.raises(OSError, match="No space"):
        save_table(pd.DataFrame(CLEAN), tmp_path / "a.csv")
    assert not list(tmp_path.iterdir())
