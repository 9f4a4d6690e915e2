"""The tables under *Numbers*, as a browser shows them."""

import numpy as np
from playwright.sync_api import expect

from lecturekit import explore
from lecturekit.scene import Axis, Lines, Panel, PerFrame, Points, Scene
from lecturekit.views import kit
from tests.browser.menu import in_menu

WRITTEN = {
    1e-4: "0.0001",
    -1e-60: "−1e−60",
    1 / 3: "0.333333",
    0.99999997: "0.99999997",
    1_700_000_001.5: "1700000001.5",
    np.inf: "∞",
    np.nan: "undefined",
}


def view():
    late = PerFrame([False, True])
    marks = [
        Points([(1, 1), (2, 2)], label="decoration"),
        Lines([], label="<b>", numbers={"value": list(WRITTEN)}),
        *kit.curve([1, 2], [10, 900], label="growing"),
        Points([(3, 4), (5, 6)], opacity=PerFrame([[1, 0], [1, 1]]), numbers=True),
        Lines([], visible=late, numbers={"n": range(1300)}),
    ]
    panel = Panel(Axis(0, 9, "day"), Axis(0, 50, "grams"), marks, title=PerFrame(["One", "Two"]))
    return Scene([panel], ["first", "second"])


def test_the_tables_hold_the_values_of_what_is_in_sight(open_page, tmp_path):
    explore(view).save(tmp_path / "player.html")
    page = open_page(offline=True)
    page.goto((tmp_path / "player.html").as_uri())
    in_menu(page, "Numbers").click()
    tables = page.locator(".lk-numbers table")
    expect(tables.locator("caption")).to_have_text(["One: <b>", "One: growing", "One"])
    expect(tables.nth(0).locator("td")).to_have_text(list(WRITTEN.values()))
    expect(tables.nth(1).locator("th, td")).to_have_text(["day", "grams", "1", "10"])
    expect(tables.nth(2).locator("td")).to_have_text(["3", "4"])

    page.locator(".lk-timeline input").fill("1")
    expect(tables.nth(1).locator("caption")).to_have_text("Two: growing")
    expect(tables.nth(1).locator("td")).to_have_text(["1", "10", "2", "900"])
    expect(tables.nth(2).locator("td")).to_have_text(["3", "4", "5", "6"])
    expect(tables.nth(3).locator("td").last).to_have_text("and 1,050 more")
