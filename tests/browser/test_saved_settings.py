"""Controls on a page with no kernel, as `save(controls=True)` writes it."""

import numpy as np
import pytest
from playwright.sync_api import expect

from lecturekit import explore
from lecturekit.course._publishing import write_files
from lecturekit.player import Handle, static_page
from lecturekit.player.stored_settings import Settings
from tests.player.test_settings import echo


@pytest.fixture
def show(open_page, tmp_path):
    def show(player, settings=None):
        path = tmp_path / "player.html"
        if settings:
            path.write_text(static_page.page("", player._fragment(settings)), "utf-8")
        else:
            player.save(path, controls=True)
        page = open_page(offline=True)
        page.goto(path.as_uri())
        return page, page.locator(".lk-caption")

    return show


def screen_spot(page, player, x, y):
    canvas, sheet = page.locator(".lk-panel canvas").bounding_box(), player._drawing.sheets[0]
    pixels = sheet.area.to_pixels(np.array([[x, y]], dtype=float))[0]
    return (pixels * canvas["width"] / sheet.width + (canvas["x"], canvas["y"])).tolist()


def test_a_slider_a_menu_and_a_checkbox_switch_the_scene_and_keep_the_frame(show):
    page, caption = show(explore(echo, a=(0, 14), b=["x", "<b>y</b>"], c=False))
    page.locator(".lk-player").press("ArrowRight")
    page.get_by_role("slider", name="a", exact=True).press("ArrowRight")
    page.get_by_role("combobox", name="b").select_option("<b>y</b>")
    page.get_by_role("checkbox").press(" ")
    expect(caption).to_have_text("{'a': 8, 'b': '<b>y</b>', 'c': True} 1")
    expect(page.locator(".lk-value")).to_have_text("8")


def test_a_setting_that_fails_shows_its_error_and_no_picture(show):
    page, caption = show(explore(echo, a=(0, 14)))
    slider = page.get_by_role("slider", name="a", exact=True)
    slider.fill("13")
    expect(page.locator(".lk-status")).to_have_text("ValueError: Unlucky.")
    expect(page.locator(".lk-panel")).to_have_css("opacity", "0")
    slider.fill("14")
    expect(caption).to_have_text("{'a': 14} 0")
    expect(page.locator(".lk-panel")).to_have_css("opacity", "1")


def test_a_combination_that_is_not_stored_moves_the_other_control_and_says_so(show):
    player = explore(echo, a=(0, 4), b=(0, 4))
    page, caption = show(player, Settings(player, quick=True).inline())
    page.get_by_role("slider", name="a", exact=True).press("End")
    expect(caption).to_have_text("{'a': 4, 'b': 2} 0")
    page.get_by_role("slider", name="b", exact=True).press("Home")
    expect(caption).to_have_text("{'a': 2, 'b': 0} 0")
    expect(page.locator(".lk-value")).to_have_text(["2", "0"])
    expect(page.locator(".lk-status")).to_contain_text("so a changed too")


def test_a_named_text_can_be_typed_and_another_hides_the_picture(show):
    player = explore(echo, text="one")
    page, caption = show(player, Settings(player, {"text": ["two of f"]}).inline())
    page.get_by_role("textbox").clear()
    page.get_by_role("textbox").press_sequentially("two of")
    expect(page.locator(".lk-panel")).to_have_css("opacity", "0")
    expect(page.locator(".lk-status")).to_contain_text("needs Jupyter")
    page.get_by_role("textbox").press_sequentially(" f")
    expect(caption).to_have_text("{'text': 'two of f'} 0")
    page.get_by_role("button", name="one").click()
    expect(page.get_by_role("textbox")).to_have_value("one")


def test_a_handle_and_the_probe_snap_to_named_spots(show):
    player = explore(echo, spot=Handle(1, 1))
    page, caption = show(
        player, Settings(player, {"spot": [[7.3, -2.2]]}, [[7.3, -2.2]], quick=True).inline()
    )
    page.mouse.click(*screen_spot(page, player, 7.32, -2.21))
    expect(page.locator(".lk-readout")).to_have_text("frame 0 at 7.3, -2.2")
    page.locator(".lk-player").press("ArrowRight")
    expect(page.locator(".lk-readout")).to_contain_text("works on frame 0, 2.")
    page.locator(".lk-handle").hover()
    page.mouse.down()
    page.mouse.move(*screen_spot(page, player, 7.2, -2.1), steps=5)
    page.mouse.up()
    expect(caption).to_have_text("{'spot': (7.3, -2.2)} 1")
    page.locator(".lk-handle").press("ArrowUp")
    expect(caption).not_to_contain_text("-2.2")


def test_settings_load_from_the_disk_when_asked_for_and_may_be_missing(show, tmp_path):
    player = explore(echo, a=(20, 90))
    stored, files = Settings(player).in_files("settings/å #1")
    write_files(tmp_path, files)
    lost = tmp_path / stored["parcels"][0]["file"]
    lost.rename(tmp_path / "away")
    page, caption = show(player, stored)
    slider = page.get_by_role("slider", name="a", exact=True)
    slider.press("End")
    expect(caption).to_have_text("{'a': 90} 0")
    slider.press("Home")
    expect(page.locator(".lk-status")).to_contain_text("did not load")
    expect(page.locator(".lk-panel")).to_have_css("opacity", "0")
    (tmp_path / "away").rename(lost)
    slider.press("ArrowRight")
    expect(caption).to_have_text("{'a': 21} 0")
