"""A saved player under a finger on a phone, and on the full screen."""

import pytest
from playwright.sync_api import expect

from lecturekit import explore
from lecturekit.scene import Axis, Bars, Panel, PerFrame, Points, Scene, Text
from tests.browser.menu import in_menu

PHONE = {"viewport": {"width": 360, "height": 720}, "has_touch": True, "is_mobile": True}


def view(k=2):
    dot = Points(PerFrame([(n, 10 * k) for n in range(9)]), label="bird")
    probe = lambda *_: "\n".join(f"line {n}" for n in range(9))  # noqa: E731
    plane = Panel(Axis(0, 10, "day"), Axis(0, 50, "grams"), [dot], probe=probe)
    kinds = Axis(-1, 2, "kind", ticks={0: "owl", 1: "tit"})
    label = Text((1, 0.75), "most", offset=(5, 11))
    bars = Panel(kinds, Axis(0, 1, "share"), [Bars([0, 1], [0.25, 0.75]), label])
    return Scene([plane, bars, bars], [f"Day {n}, k {k}" for n in range(9)], columns=2)


@pytest.fixture
def show(open_page, tmp_path):
    def show(**options):
        explore(view, k=(0, 4)).save(tmp_path / "player.html", controls=True)
        page = open_page(offline=True, **options)
        page.goto((tmp_path / "player.html").as_uri())
        expect(page.locator(".lk-caption")).to_have_text("Day 0, k 2")
        return page

    return show


def touch(page, part, right=0, up=0):
    """Put a finger near the right end of something, move it, and lift it."""
    box, tools = part.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + 0.9 * box["width"], box["y"] + box["height"] / 2
    for step in range(9 if right or up else 1):
        spot = {"x": x + right * step / 8, "y": y - up * step / 8}
        kind = "touchMove" if step else "touchStart"
        tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [spot]})
    page.wait_for_timeout(200)  # or the page would glide on
    tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("part", [".lk-settings input", ".lk-timeline input", ".lk-panel canvas"])
def test_a_swipe_scrolls_and_changes_nothing_but_a_tap_does(show, part):
    page = show(**PHONE)
    page.evaluate("document.body.style.paddingTop = '200px'")
    state = "[...document.querySelectorAll('input')].map(n => n.value) + document.body.innerText"
    before = page.evaluate(state)
    touch(page, page.locator(part).first, up=120)
    page.wait_for_function("scrollY > 50")
    assert page.evaluate(state) == before
    touch(page, page.locator(part).first)
    page.wait_for_function(f"before => {state} !== before", arg=before)


def test_a_finger_drags_a_slider(show):
    page = show(**PHONE)
    touch(page, page.locator(".lk-settings input"), right=-160)
    expect(page.locator(".lk-caption")).to_have_text("Day 0, k 0")


def test_on_a_phone_the_first_picture_its_buttons_and_its_caption_are_in_view(show):
    page = show(**PHONE)
    for part in (".lk-panel canvas", ".lk-timeline", ".lk-caption"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)


def test_at_rest_a_player_shows_few_controls_and_the_keys_open_its_menu(show):
    page = show()
    at_rest = page.locator(".lk-bar :is(button, input), .lk-menu :is(button, select)")
    names = "all => all.filter(one => one.offsetWidth).map(one => one.ariaLabel ?? one.textContent)"
    few = ["Step back", "Play", "Step forward", "Frame", "Full screen", "Menu"]
    assert at_rest.evaluate_all(names) == few
    expect(page.locator(".lk-readout")).to_be_hidden()
    menu = page.get_by_role("button", name="Menu")
    menu.press("Space")
    assert at_rest.evaluate_all(names) == [*few, "Speed", "Numbers", "Undo", "Reset"]
    page.keyboard.press("Tab")
    expect(page.get_by_role("combobox", name="Speed")).to_be_focused()
    page.keyboard.press("Escape")
    expect(menu).to_be_focused()
    assert at_rest.evaluate_all(names) == few


def test_a_note_stays_in_view_if_it_is_about_what_the_reader_did(open_page, tmp_path):
    def noted(k=0, text=""):
        return Scene([Panel(Axis(0, 1), Axis(0, 1), [])], ["only"], note=f"Note {k}.")

    page = open_page()
    for name, player in [("a", explore(noted, text="ab")), ("b", explore(noted, k=(0, 1)))]:
        player.save(tmp_path / f"{name}.html", controls=True)
    page.goto((tmp_path / "a.html").as_uri())
    expect(page.get_by_text("Note 0.")).to_be_visible()
    page.goto((tmp_path / "b.html").as_uri())
    expect(page.locator(".lk-menu .lk-note")).to_have_text("Note 0.")
    expect(page.get_by_text("Note 0.")).to_be_hidden()
    page.locator(".lk-settings input").press("ArrowRight")
    expect(page.get_by_text("Note 1.")).to_be_visible()


def test_a_long_probe_shows_whole_on_the_full_screen_until_the_next_step(show):
    page = show(viewport={"width": 1024, "height": 768})
    page.keyboard.press("Tab")
    page.keyboard.press("End")
    page.keyboard.press("f")
    page.wait_for_function("document.fullscreenElement")
    page.locator(".lk-panel canvas").first.click()
    expect(page.locator(".lk-readout")).to_contain_text("line 8")
    for part in (".lk-readout", ".lk-caption"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.locator(".lk-readout").evaluate("n => n.scrollHeight <= n.clientHeight")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".lk-probe")).to_have_count(0)


def test_on_the_full_screen_the_arrows_step_after_a_slider_unless_tab_led_to_it(show):
    page = show()
    caption, slider = page.locator(".lk-caption"), page.locator(".lk-settings input")
    page.get_by_label("Full screen").click()
    page.wait_for_function("document.fullscreenElement")
    slider.click(position={"x": 2, "y": 10})
    page.keyboard.press("ArrowRight")
    expect(caption).to_have_text("Day 1, k 0")
    for key in ["Tab", "Shift+Tab", "ArrowRight", "PageDown"]:
        page.keyboard.press(key)
    expect(caption).to_have_text("Day 2, k 1")


def test_undo_and_reset_work_without_a_kernel(show):
    page = show()
    caption, slider = page.locator(".lk-caption"), page.locator(".lk-settings input")
    slider.press("ArrowRight")
    slider.hover(position={"x": 120, "y": 10})
    page.mouse.down()
    page.mouse.move(0, slider.bounding_box()["y"] + 10, steps=6)
    page.mouse.up()
    expect(caption).to_have_text("Day 0, k 0")
    for button, k in [("Reset", 2), ("Undo", 0), ("Undo", 3), ("Undo", 2), ("Undo", 2)]:
        in_menu(page, button).click()
        expect(caption).to_have_text(f"Day 0, k {k}")


@pytest.mark.parametrize(("width", "height", "panels"), [(1024, 768, 3), (1920, 1080, 1)])
def test_on_the_full_screen_the_numbers_scroll_beside_a_large_picture(
    open_page, tmp_path, width, height, panels
):
    birds = Points([(n / 10, n / 2) for n in range(100)], label="bird", numbers=True)
    scene = Scene([Panel(Axis(0, 10), Axis(0, 50), [birds])] * panels, ["first", "second"])
    explore(lambda: scene).save(tmp_path / "player.html")
    page = open_page(viewport={"width": width, "height": height})
    page.goto((tmp_path / "player.html").as_uri())
    root, numbers = page.locator(".lk-player"), page.locator(".lk-numbers")
    root.press("f")
    page.wait_for_function("document.fullscreenElement")
    in_menu(page, "Numbers").click()
    expect(numbers).to_be_in_viewport(ratio=1)
    for canvas in page.locator(".lk-panel canvas").all():
        picture = canvas.bounding_box()
        assert picture["width"] > width / 3.5
        assert picture["x"] + picture["width"] <= numbers.bounding_box()["x"]
    assert root.evaluate("n => n.scrollHeight <= n.clientHeight && n.scrollWidth <= n.clientWidth")
    page.keyboard.press("ArrowDown")
    page.wait_for_function("document.querySelector('.lk-numbers').scrollTop > 0")
    expect(page.locator(".lk-caption")).to_have_text("first")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".lk-caption")).to_have_text("second")
