"""What students get of a lesson and of a course. No kernel runs here."""

import gc
import json
import random
import subprocess
import sys
import tomllib
from pathlib import Path
from types import FunctionType, ModuleType

import nbformat
import pytest
from bs4 import BeautifulSoup
from bs4.element import PreformattedString
from nbformat.v4 import new_code_cell, new_markdown_cell

from lecturekit.course._course import Course
from lecturekit.course._handing_out import handout_of
from lecturekit.course._homework.given import check_files
from lecturekit.course._lesson import Lesson, folds_in, without_comments, without_folds
from lecturekit.course._markup.engine import call
from lecturekit.course._material import CourseError
from tests.course.authoring import tagged
from tests.course.homework_class import write_notebook
from tests.lessons.running import LESSONS, cells_of

IMPORTS = "import numpy as np\nfrom lecturekit.exercises import exercise, task"
OWN = '@exercise([(1,)])\ndef double(x):\n    "Double it."\n    return 2 * x  # SECRET'
STUB = 'def double(x):\n    """Double it."""\n    ...'
HELPER = "def helper(x):\n    return 'SECRET'"
HELPED = "@exercise([(1,)])\ndef f(x):\n    return helper(x)"
TASK = "@task()\ndef count():\n    return 'SECRET'"
REGION = "def f(x):\n    ### BEGIN SOLUTION\n    return 'SECRET'\n    ### END SOLUTION"
FOLD = "md Why?\n\n<details><summary>Solution</summary><details>a</details>SECRET</details>"
MODULE = """
from lecturekit.exercises import exercise

@exercise([(1,)])
def easy(x):
    return x
"""
GRADED = "\n@exercise([(1,)])\ndef hard(x):\n    return 'SECRET'\n"
PRACTICE = ["import mine", tagged("def a(x):\n    ...\nmine.easy.check(a)", "practice")]


def lesson_of(folder, *cells):
    write_notebook(folder / "01_own.ipynb", IMPORTS, *cells)
    return Lesson(folder / "01_own.ipynb")


def published(folder, *cells):
    return json.dumps(lesson_of(folder, *cells).edition().notebook)


def reachable_from(root):
    """Yield every object that a writer could get to from this one."""
    seen, waiting = set(), [root]
    while waiting:
        one = waiting.pop()
        if id(one) not in seen and not isinstance(one, type | ModuleType | FunctionType):
            seen.add(id(one))
            waiting += gc.get_referents(one)
            yield one


PRIVATE = {
    "exercise": [OWN],
    "maker under another name": [
        "from lecturekit.exercises import exercise as made",
        OWN.replace("@exercise", "@made"),
    ],
    "helper": [tagged(HELPER, "private"), HELPED],
    "helper and its assert": [
        tagged(f"{HELPER}\nassert helper(1)", "private"),
        HELPED,
    ],
    "filled-in function": [OWN, "def mine(x):\n    return 'SECRET'\ndouble.check(mine)"],
    "filled-in answer": [TASK, "answer = 'SECRET'", "count.check(answer)", "print(answer)"],
    "answer beside a stub": [
        TASK,
        OWN,
        "a = ...\nb = 'SECRET'",
        "count.check(a)",
        "double.check(b)",
    ],
    "stub in a private cell": [TASK, tagged("# SECRET\na = ...\ncount.check(a)", "private")],
    "region in a stub": [OWN, f"{REGION}\n    ...\ndouble.check(f)"],
    "region in an exercise": [
        f"{OWN}\n### BEGIN HIDDEN TESTS\n1\n### END HIDDEN TESTS",
        "def mine(x):\n    ...\ndouble.check(mine)",
    ],
    "region": [REGION, "print(f(3))"],
    "nbgrader's answer": [new_code_cell("'SECRET'", metadata={"nbgrader": {"solution": True}})],
    "fold beside an exercise": [OWN, FOLD],
    "fold beside a written question": [tagged("md Explain.", "written"), FOLD],
    "fold beside a region": [REGION, FOLD],
    "comment": ["md Write it. <!-- SECRET -->"],
    "tag": [tagged("md SECRET", "Private"), tagged("'SECRET'", "private", "public")],
    "metadata": [
        new_code_cell(
            "1",
            metadata={
                "note": "SECRET",
                "tags": ["SECRET", "try: SECRET"],
                "slideshow": {"note": "SECRET", "heading": "A <!-- SECRET -->"},
                "nbgrader": {"note": "SECRET"},
            },
        )
    ],
    "attachment": [
        new_markdown_cell(
            "![](attachment:a.png2) <!-- ![](attachment:a.png) -->",
            attachments={
                "a.png": {"image/png": "SECRET"},
                "a.png2": {"image/png": "AA==", "text/plain": "SECRET"},
            },
        )
    ],
    "output": [new_code_cell("1", outputs=[nbformat.v4.new_output("stream", text="SECRET")])],
}


@pytest.mark.parametrize("cells", PRIVATE.values(), ids=PRIVATE)
def test_nothing_private_can_be_reached_from_a_handout(tmp_path, cells):
    write_notebook(tmp_path / "01_own.ipynb", IMPORTS, "md Hello", *cells)
    handout = handout_of(Course(tmp_path))
    reached = list(reachable_from(handout))
    texts = [one for one in reached if isinstance(one, str)]
    assert "Hello" in texts
    assert not [text for text in texts if "SECRET" in text or str(tmp_path) in text]
    assert not [one for one in reached if isinstance(one, Path | Lesson | Course)]
    nbformat.validate(handout.lessons[0].notebook)


@pytest.mark.parametrize("cells", PRIVATE.values(), ids=PRIVATE)
def test_a_student_can_copy_the_archive_and_loses_nothing(tmp_path, cells):
    write_notebook(tmp_path / "kurs/01_own.ipynb", IMPORTS, *cells)
    archive = handout_of(Course(tmp_path / "kurs")).archive()
    assert archive_after_unpacking(archive, tmp_path / "course") == archive


def archive_after_unpacking(archive, folder):
    for name, content in archive.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return handout_of(Course(folder)).archive()


UNDECLARED = {
    "helper": ([HELPER, HELPED], "cell 2, which begins `def helper(x):`, gives `helper` to cell 3"),
    "helper and its assert": ([f"{HELPER}\nassert helper(1)", HELPED], "cell 2, "),
    "helper that is shown too": ([HELPER, "helper(1)", HELPED], "cell 2, "),
    "helper's helper": (["n = 1", "helper = lambda x: n", HELPED], "gives `n` to cell 3"),
    "helper below": ([HELPED, HELPER], "cell 3, "),
    "cases": (["CASES = [(1,)]", OWN.replace("[(1,)]", "CASES")], "gives `CASES`"),
    "step of an answer": ([TASK, "n = 3", "a = n + 1", "count.check(a)"], "gives `n`"),
    "rest of an answer": ([TASK, "a = []", "a.append(4)", "count.check(a)"], "changes `a`"),
    "helper of a region": ([HELPER, REGION.replace("'SECRET'", "helper(x)")], "cell 2, "),
    "helper of a private cell": ([HELPER, tagged("helper(1)", "private")], "cell 2, "),
    "use of an exercise": ([OWN, "double.solution()"], "needs the private `double` of cell 2"),
    "use in a magic": ([OWN, "%time double.solution()"], "cell 3, "),
    "use of a private cell": ([tagged("n = 42", "private"), "m = n", "m"], "cell 4, "),
    "use by a public cell": ([OWN, tagged("double.hint()", "given")], "cannot be public"),
}


@pytest.mark.parametrize(("cells", "words"), UNDECLARED.values(), ids=UNDECLARED)
def test_a_cell_that_shares_code_with_a_private_one_needs_a_tag(tmp_path, cells, words):
    with pytest.raises(CourseError, match="(?s)01_own.ipynb.*`public`.*`private`") as stop:
        lesson_of(tmp_path, *cells).edition()
    assert words in str(stop.value)


@pytest.mark.parametrize("tag", ["public", "given", "practice"])
def test_a_helper_is_published_if_its_tag_says_so(tmp_path, tag):
    assert "SECRET" in published(tmp_path, tagged(HELPER, tag), HELPED)


def test_an_unknown_declaration_is_refused_and_not_dropped(tmp_path):
    with pytest.raises(CourseError, match="cell 2 of 01_own.ipynb, 'value' is unknown"):
        published(tmp_path, new_code_cell("1", metadata={"lecturekit": {"value": {}}}))


@pytest.mark.parametrize(
    ("tags", "words"),
    [(["private"], "which is private"), (["public"], "which the assignment leaves out")],
)
def test_a_hidden_test_cannot_use_what_its_assignment_lacks(tmp_path, tags, words):
    source = "### BEGIN HIDDEN TESTS\nassert helper(1)\n### END HIDDEN TESTS"
    test = new_code_cell(source, metadata={"nbgrader": {"grade": True}})
    lesson = lesson_of(tmp_path, tagged("1", "given"), tagged(HELPER, *tags), test)
    with pytest.raises(CourseError, match=f"`helper` comes from cell 3, {words}"):
        check_files(lesson, [])


def test_an_own_exercise_becomes_its_stub_unless_it_is_practice(tmp_path):
    lesson = lesson_of(tmp_path, OWN)
    assert lesson.edition(as_homework=True).cells[1].source == STUB
    notice, stub = lesson.edition().cells[1].source.split("\n", 1)
    assert "cannot be handed in" in notice
    assert stub == STUB
    assert lesson.withholding().endswith("cell 2")
    assert lesson_of(tmp_path, tagged(OWN, "practice")).edition().cells[1].source == OWN


def test_a_build_runs_all_but_what_needs_an_answer(tmp_path):
    cells = [TASK, "a = 'SECRET'", "count.check(a)", "1", "n = 2\nb = a * n", "b", "n"]
    edition = lesson_of(tmp_path, *cells).edition()
    assert [
        (cell.number, cell.code_to_run, cell.awaits_answer, cell.may_lack_answer)
        for cell in edition.cells[1:]
    ] == [
        (3, "", True, False),
        (5, "1", False, False),
        (6, "n = 2", True, True),
        (7, "", True, True),
        (8, "n", False, True),
    ]


def test_a_cell_may_fail_if_an_answer_would_have_changed_its_data(tmp_path):
    cells = [tagged("xs = []", "public"), TASK, "xs.append(1)\na = 1\ncount.check(a)", "xs[0]"]
    assert lesson_of(tmp_path, *cells).edition().cells[-1].may_lack_answer


def test_nothing_that_uses_a_region_is_run(tmp_path):
    region = "### BEGIN SOLUTION\nimport math\ny = 3\n### END SOLUTION"
    cells = lesson_of(tmp_path, REGION, "print(f(3))", region, "y", "math.pi").edition().cells
    assert [(cell.code_to_run, cell.awaits_answer) for cell in cells[1:]] == [("", True)] * 5


def test_folds_stay_where_nothing_is_marked_or_a_tag_allows_them(tmp_path):
    assert "SECRET" in published(tmp_path, FOLD)
    assert "SECRET" in published(tmp_path, tagged(FOLD, "try"), OWN.replace("SECRET", ""))


@pytest.mark.parametrize(
    "text",
    [
        "Write `<!-- this -->` or ``<details>`that`</details>``.",
        "```html\n<!-- this -->\n<details>that</details>\n```",
        "1. Type:\n\n   ~~~\n   <!-- this -->\n   ~~~",
        "With $x^2$, write `<!-- this -->`.",
        "If $a <! b$, is a <? b or c > d?",
        "See [the book][b] and ![a][c].\n\n[b]: https://example.org\n[c]: a.png",
    ],
)
def test_what_only_looks_like_a_comment_or_a_fold_stays(text):
    assert without_folds(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "<div>\n`<!-- SECRET -->`\n</div>",
        "\\` <!-- SECRET --> `",
        "`` ` `` <!-- SECRET --> `",
        "$a`b$ <!-- SECRET --> `c$`",
        "a|b\n-|-\n`|<!-- SECRET -->`",
        "    ```\n<!-- SECRET -->\n\n    ```",
        "<!--\n```\nSECRET\n```\n-->",
        "<!-- never closed\n\nSECRET",
        "[//]: # (SECRET)",
        "Text.\r\n\r\n[comment]: <> (SECRET)\r\n[comment]: <> (SECRET too)",
        "<? SECRET ?>",
        "<DETAILS open\n>SECRET",
        "<details>\n\n`</details>` SECRET\n\n</details>",
        "<details>\n\n\\</details> SECRET\n\n</details>",
        "<details><!-- </details> -->SECRET</details>",
    ],
)
def test_a_comment_or_a_fold_is_found_however_it_is_written(text):
    assert "SECRET" not in without_folds(text)


def test_nothing_is_left_that_marked_would_hide():
    pieces = [
        *("`", "``", "```", "~~~", "\n", "\n\n", "\n```\n", "    ", "> ", "- ", "$", "\\", "a"),
        *("|", "\n|-|-|\n", "<div>", "<pre>", "[", "](x)", "http://a.b/", "</details>", "-->"),
        *("<!-- Z -->", "`<!-- Z -->`", "\n```\n<!-- Z -->\n```\n", "<?Z?>"),
        *("<details>Z</details>", "`<details>Z</details>`", "<details>\n\nZ\n\n</details>"),
    ]

    def hides_marker(text):
        page = BeautifulSoup(call("markdown", text), "html.parser")
        comments = page.find_all(string=lambda one: isinstance(one, PreformattedString))
        return any("Z" in str(part) for part in [*comments, *page.select("details")])

    draw = random.Random(0)
    texts = ["".join(draw.choices(pieces, k=8)) for _ in range(600)]
    assert sum(map(hides_marker, texts)) > 200
    assert not [text for text in texts if hides_marker(without_folds(text))]


def test_folds_are_given_as_they_are_written():
    first, second = "<details>a<details>b</details></details>", "<details>\n\n*c*\n\n</details>"
    text = f"One {first} two <!-- x -->\n\n{second}"
    assert folds_in(text) == [first, second]
    assert without_comments(text) == text.replace("<!-- x -->", "")
    assert without_folds(text) == "One  two \n\n"


def test_only_the_pictures_that_students_see_are_handed_out(tmp_path):
    for name in ("kurs/a b.png", "kurs/b.svg", "kurs/c.mp3", "kurs/hidden.png", "d.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(b"1")
    text = '![](a%20b.png) ![][b] <audio src="c.mp3"></audio> ![](../d.png)\n\n[b]: b.svg'
    lesson_of(tmp_path / "kurs", f"md {text}", "md <!-- ![](hidden.png) --> ![](01_own.ipynb)")
    handout = handout_of(Course(tmp_path / "kurs"))
    assert sorted(handout.files) == ["a b.png", "b.svg", "c.mp3"]
    assert "d.png" in handout.archive()


def test_settings_and_the_notebooks_metadata_are_written_anew(tmp_path):
    for stem in ("a", "SECRET"):
        notebook = nbformat.v4.new_notebook(metadata={"note": "SECRET"})
        nbformat.write(notebook, tmp_path / f"{stem}.ipynb")
    (tmp_path / "key.toml~").write_text("SECRET")
    (tmp_path / "course.toml").write_text(
        'title = "Wörter \\"1\\""  # SECRET\nfiles = ["*.toml*"]\n'
        '[[part]]\ntitle = "One"\nlessons = ["a", "SECRET"]\n[cards]\na = "A"\nSECRET = "B"',
        "utf-8",
    )
    archive = handout_of(Course(tmp_path, only=["a"])).archive()
    assert "SECRET" not in str(archive)
    assert tomllib.loads(archive["notebooks/course.toml"].decode()) == {
        "title": 'Wörter "1"',
        "language": "en",
        "part": [{"title": "One", "about": "", "lessons": ["a"]}],
        "cards": {"a": "A"},
    }


@pytest.mark.parametrize("only", [[], ["01"]])
def test_a_module_with_a_graded_exercise_is_refused_whatever_is_built(tmp_path, only):
    (tmp_path / "mine.py").write_text(MODULE + GRADED)
    write_notebook(tmp_path / "01.ipynb", *PRACTICE)
    with pytest.raises(CourseError, match="no notebook sets its `hard` as practice"):
        handout_of(Course(tmp_path, only))
    write_notebook(tmp_path / "02.ipynb", "import mine", "def b(x):\n    ...\nmine.hard.check(b)")
    (tmp_path / "course.toml").write_text('files = ["mine.py"]')
    with pytest.raises(CourseError, match="mine.py, which may hold solutions"):
        handout_of(Course(tmp_path, only))


@pytest.mark.parametrize("only", [[], ["01"]])
def test_a_module_that_helps_both_kinds_of_exercise_must_be_listed(tmp_path, only):
    (tmp_path / "mine.py").write_text(f"import shared\n{MODULE}")
    (tmp_path / "shared.py").write_text(HELPER)
    write_notebook(tmp_path / "01.ipynb", *PRACTICE)
    write_notebook(tmp_path / "02.ipynb", IMPORTS, "from shared import helper", HELPED)
    with pytest.raises(CourseError, match="shared.py .* private code in 02.ipynb"):
        handout_of(Course(tmp_path, only))
    (tmp_path / "course.toml").write_text('files = ["shared.py"]')
    assert sorted(handout_of(Course(tmp_path, only)).files) == ["mine.py", "shared.py"]


@pytest.mark.parametrize("only", ["01", "03"])
def test_a_student_can_copy_the_archive_of_a_part_of_the_course(tmp_path, only):
    folder = tmp_path / "kurs"
    write_notebook(folder / "01.ipynb", *PRACTICE)
    write_notebook(folder / "02.ipynb", tagged("import mine", "practice"))
    write_notebook(folder / "03.ipynb", "1")
    (folder / "mine.py").write_text(MODULE + GRADED)
    if only == "03":
        (folder / "course.toml").write_text('files = ["mine.py"]')
    archive = handout_of(Course(folder, [only])).archive()
    assert archive_after_unpacking(archive, tmp_path / "course") == archive


def test_a_graded_module_and_its_helpers_are_not_in_reach(tmp_path):
    folder = tmp_path / "kurs"
    cells = ["import mine\nfrom shared import helper", HELPED, "a = ...\nmine.hard.check(a)"]
    lesson_of(folder, *cells)
    (folder / "mine.py").write_text(MODULE + GRADED)
    (folder / "shared.py").write_text(HELPER)
    (folder / "data").mkdir()
    (folder / "data/birds.csv").write_text("owl")
    (folder / "course.toml").write_text('files = ["data"]')
    handout = handout_of(Course(folder))
    assert handout.files == {"data/birds.csv": b"owl"}
    assert "".join(cell.code_to_run for cell in handout.lessons[0].cells) == IMPORTS
    with pytest.raises(CourseError, match="Import its names one by one"):
        lesson_of(folder, "from mine import *", "a = 4\nhard.check(a)").edition()


@pytest.mark.subprocess
def test_a_student_copies_a_course_without_the_libraries_that_build_one(tmp_path):
    lesson_of(tmp_path / "kurs", OWN, FOLD)
    code = (
        "import sys\n"
        "sys.modules['py_mini_racer'] = sys.modules['nbformat'] = None\n"
        "from lecturekit.course.command import main\n"
        "sys.exit(main(['lab', '--lessons', 'kurs', '--copy-only']))"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    copy = (tmp_path / "my-kurs/notebooks/01_own.ipynb").read_text("utf-8")
    assert "Why?" in copy
    assert "SECRET" not in copy


def test_our_own_lessons_are_handed_out_whole():
    editions = sorted(handout_of(Course()).lessons, key=lambda edition: edition.name)
    for path, edition in zip(LESSONS, editions, strict=True):
        for original, cell in zip(cells_of(path), edition.cells, strict=True):
            assert (cell.id, cell.source) == (original.id, original.source)
            assert cell.metadata == {
                key: value for key, value in original.metadata.items() if value
            }
            assert not (cell.awaits_answer or cell.may_lack_answer)
