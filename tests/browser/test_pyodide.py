"""Every exercise that a page checks gets the same verdict from real Pyodide as in Jupyter."""

import json
import re
import struct
import zlib
from base64 import b64decode
from collections import Counter

import pytest

from lecturekit.course._course import Course
from lecturekit.course._handing_out import handout_of
from lecturekit.course._site.exercises import Practice
from lecturekit.course._site.exercises.finding import stubs_in
from lecturekit.exercises import Exercise
from lecturekit.exercises.browser import page as checker
from tests.browser.serving import need_the_downloads, served
from tests.exercises.test_checker_limits import ENDLESS, HELPERS

NEED_JUPYTER = ["project_2_logistic_regression", "project_3_your_study"]
COURSE = handout_of(Course())


def exercise_of(stub):
    return checker._exercise(stub.setup, stub.exercise)


def solution_of(stub):
    return exercise_of(stub).solution().data.strip("`").removeprefix("python\n")


# Its bug is in how our models are used, and those need scikit-learn.
TRAINS_MODELS = ("07_multiclass_strategies", "mended")
STUBS = {
    lesson.stem: [
        stub
        for stub in stubs_in(lesson)
        if isinstance(exercise_of(stub), Exercise) and (lesson.stem, stub.name) != TRAINS_MODELS
    ]
    for lesson in COURSE.lessons
    if lesson.stem not in NEED_JUPYTER
}
pieces = re.compile(r"\w+|\S").findall
NEXT_MESSAGE = """request => new Promise((resolve, reject) => {
    window.worker ??= new Worker('worker.js', {type: 'module'});
    worker.onmessage = event => resolve(event.data);
    worker.onerror = event => reject(event.message);
    setTimeout(reject, 120000, 'no answer');
    if (request) worker.postMessage(request);
})"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("site") / "python"


@pytest.fixture(scope="module")
def practice(folder):
    need_the_downloads()
    return Practice(COURSE, folder)


@pytest.fixture(scope="module")
def ask(browser, practice, folder):
    with served(folder) as address, browser.new_page() as page:
        page.goto(address)
        assert page.evaluate(NEXT_MESSAGE, None) == "ready"
        yield lambda request: json.loads(page.evaluate(NEXT_MESSAGE, json.dumps(request)))


def request(stub, code, earlier=()):
    return {"stub": stub._asdict(), "code": code, "earlier": earlier}


def accuracy(body, before=""):
    code = f"{before}\ndef accuracy(*arguments):\n " + body.replace("\n", "\n ")
    return request(STUBS["01_linear_classifiers"][0], f"{code}\nanswer = accuracy")


def captions(reply):
    body = zlib.decompress(b64decode(reply["scene"]))
    return json.loads(body[4 : 4 + struct.unpack_from("<I", body)[0]])["captions"]


def test_every_function_of_the_lessons_and_of_projects_1_and_4_is_checked_in_the_page(practice):
    assert practice.stubs == STUBS | {stem: [] for stem in NEED_JUPYTER}
    assert min(map(len, STUBS.values())) >= 2 and sum(map(len, STUBS.values())) > 110


@pytest.mark.parametrize(
    ("stem", "number"),
    [
        pytest.param(stem, number, id=f"{stem}-{stub.name}")
        for stem, stubs in STUBS.items()
        for number, stub in enumerate(stubs)
    ],
)
def test_the_stub_the_solution_and_every_slip_get_jupyters_verdict(ask, stem, number):
    stub = STUBS[stem][number]
    earlier = [(other.answer, solution_of(other)) for other in STUBS[stem][:number]]
    untouched = ask(request(stub, stub.code, earlier))
    assert untouched["outcome"] == "not attempted"
    assert "cell" not in untouched["html"]

    slip = f"{stub.setup}\n{stub.name} = list({stub.exercise}.slips.values())"
    wrong = [f"{slip}[{i}]" for i in range(len(exercise_of(stub).slips))]
    for code in [solution_of(stub), *wrong, f"{stub.name} = lambda *_: print(7)"]:
        asked = request(stub, code, earlier)
        reply, expected = ask(asked), checker.check(**asked)
        assert (reply["outcome"] == "right") == (code == solution_of(stub))
        # Each Python has its own order for the members of a set.
        assert Counter(pieces(reply["html"])) == Counter(pieces(expected.html()))
        if expected.make_scene:
            assert captions(reply) == expected.make_scene().captions


@pytest.fixture
def short_budget(ask):
    setting = "from lecturekit.exercises._checker import running; running.SECONDS = "
    ask(accuracy("...", f"{setting}0.2"))
    yield
    ask(accuracy("...", f"{setting}3"))


@pytest.mark.parametrize("kind", [kind for kind in ENDLESS if kind != "pandas"])
def test_an_endless_loop_is_stopped_with_the_usual_message(ask, short_budget, kind):
    reply = ask(accuracy(ENDLESS[kind], f"import itertools, time\n{HELPERS}"))
    assert "Your function was stopped, since it seemed to run for ever" in reply["html"]
    assert ask(accuracy("return np.mean(arguments[0] == arguments[1])"))["outcome"] == "right"


@pytest.mark.parametrize(
    ("body", "before", "words"),
    [
        ("return 1 +", "", "3: return 1 +"),
        ("return 1 / 0", "", "3: return 1 / 0"),
        ("return accuracy(*arguments)", "", "calls itself"),
        ("return X_train", "", "variables need Jupyter"),
        ("return accuracy_score(1, 1)", "from sklearn.metrics import accuracy_score", "Jupyter"),
        ("...", "while True: pass", "for ever"),
        ("...", "print('a' * 3)", "aaa"),
        ("...", "raise SystemExit(7)", "1: raise SystemExit(7)"),
        ("print('<img src=x>')", "", "&lt;img src=x&gt;"),
    ],
)
def test_code_that_goes_astray_is_explained(ask, short_budget, body, before, words):
    reply = ask(accuracy(body, before))
    assert reply["outcome"] != "right"
    assert words in reply["html"]


def test_an_exercise_can_call_the_readers_earlier_ones(ask):
    tokenize, vocabulary = STUBS["project_1_naive_bayes"][:2]
    code = solution_of(vocabulary)
    assert "used ours instead" in ask(request(vocabulary, code, [("tokenize", "def (")]))["html"]
    solved = ask(request(vocabulary, code, [("tokenize", solution_of(tokenize))]))
    assert solved["outcome"] == "right"
    assert "used ours" not in solved["html"]


def test_an_earlier_exercise_that_lacks_a_colon_is_named(ask):
    code = "def train(X, y, w, eta):\n    yield w + predict(X, w)[0]"
    reply = ask(request(STUBS["02_perceptron"][2], code, [("predict", "def predict(X, w)\n 1")]))
    assert "First mend <code>predict</code>" in reply["html"]
    assert "1: def predict(X, w)" in reply["html"]
