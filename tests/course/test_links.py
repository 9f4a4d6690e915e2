"""Links that set a player: how they are read, stored and checked."""

import nbformat
import pytest
from nbformat.v4 import new_notebook

from lecturekit import Handle, explore
from lecturekit.course._lesson import Lesson, without_links
from lecturekit.course._markup import Markup
from lecturekit.course._material import CourseError
from lecturekit.course._record.links import check_links
from lecturekit.course._record.record import Record
from lecturekit.player.links import read_link
from lecturekit.player.stored_settings import Settings
from lecturekit.scene import Axis, Panel, Scene
from tests.course.authoring import tagged


def view(spot, degree=1, size=1, on=False, text="a"):
    if degree == 7:
        raise ValueError("Unlucky.")
    return Scene([Panel(Axis(0, 1), Axis(0, 1), [])], ["frame"] * (degree + 1))


@pytest.fixture
def player():
    sizes = {"small": 1, "no limit": None}
    return explore(view, spot=Handle(0.5, 0.5), degree=(1, 40), size=sizes, on=False, text="a")


@pytest.fixture
def lesson(tmp_path):
    def lesson(*sources):
        cells = [tagged(source) for source in sources]
        nbformat.write(new_notebook(cells=cells), tmp_path / "a.ipynb")
        return Lesson(tmp_path / "a.ipynb").edition()

    return lesson


def test_a_link_names_each_kind_of_control(player):
    address = "#show:spot=0.1,0.2&degree=3&size=no%20limit&on=true&text=a%26b+c&frame=-1"
    link = read_link(address, player.source)
    assert link.values == {
        "spot": (0.1, 0.2),
        "degree": 3,
        "size": None,
        "on": True,
        "text": "a&b+c",
    }
    assert type(link.values["degree"]) is int
    assert link.frame_in(player.source.at(link.values).scene) == 3


def test_a_links_setting_is_stored_with_its_frame():
    addresses = ["#show:degree=13&frame=-2", "#show:frame=2", "#show:degree=7", "#show:k=1"]
    player = explore(lambda degree=1: view(None, degree), degree=(1, 40))
    settings = Settings(player, quick=True, links=addresses)
    (target,) = settings.inline()["links"].values()
    assert settings.choices["degree"].values[target["setting"][0]] == 13
    assert target["frame"] == 12
    assert set(settings.faults) == set(addresses[1:])


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("eta=1", "no control 'eta'. It has: spot, degree, size, on, text"),
        ("degree=41", "'degree' cannot be '41'. Choose 1 to 40"),
        ("degree=2.5", "'degree' cannot be '2.5'"),
        ("degree=nan", "'degree' cannot be 'nan'"),
        ("size=huge", "Choose from: small, no limit"),
        ("on=1", "Write true or false"),
        ("spot=3,3", "Write x,y inside its panel"),
        ("spot=0.3", "Write x,y inside its panel"),
        ("frame=last", "no whole number"),
        ("degree=3&frame=4", "no frame 4. Choose 0 to 3"),
        ("text=a b", "Write each space in it as %20"),
    ],
)
def test_a_link_that_leads_nowhere_is_refused_with_its_cell(lesson, player, address, words):
    edition = lesson("first", "second", "print(1)", f"md [show me](#show:{address})")
    players = {edition.cells[0].id: None, edition.cells[1].id: player}
    with pytest.raises(CourseError, match=f"In cell 4 of a.ipynb.*{words}"):
        check_links(edition, players)


def test_a_link_needs_a_player_above_it_unless_it_is_an_example(lesson):
    check_links(lesson("md `[show me](#show:k=1)`"), {})
    with pytest.raises(CourseError, match="No cell above it"):
        check_links(lesson("md [show me](#show:k=1)"), {})


def test_a_link_is_plain_text_but_on_the_site(lesson):
    text = "See [it](#show:k=(8,4)&degree=2)."
    record = Record(lesson(f"md {text}"))
    assert 'href="#show:k=(8,4)&amp;degree=2"' in Markup(record, ["a"]).html(text)
    assert Markup(record).html(text).strip() == "<p>See it.</p>"
    assert without_links(text) == "See it."
