"""The player with no kernel, as `Player.save` writes it."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from lecturekit import PointSet, animate, datasets, explore
from lecturekit.models import Perceptron, SoftmaxRegression
from lecturekit.scene.stills import bitmap
from lecturekit.views.perceptron import perceptron_quiz
from tests.browser.menu import in_menu
from tests.player.test_player import AWKWARD, awkward_scene, moving_dot

# Every picture that the first canvas shows in the next second.
WATCH = """async () => {
    const seen = new Set(), end = performance.now() + 1000;
    while (performance.now() < end) {
        seen.add(document.querySelector('.lk-panel canvas').toDataURL());
        await new Promise(requestAnimationFrame);
    }
    return seen.size;
}"""


@pytest.fixture
def show(open_page, tmp_path):
    def show(player, **options):
        player.save(tmp_path / "player.html")
        page = open_page(offline=True, **options)
        page.goto((tmp_path / "player.html").as_uri())
        return page, page.locator(".lk-player")

    return show


def xor_player():
    return animate(Perceptron(max_updates=8), *datasets.xor(), eta=(0.1, 1))


def test_keys_and_buttons_step_and_what_needs_a_kernel_is_off(show):
    player = xor_player()
    page, root = show(player)
    expect(root).to_have_attribute("data-frames", "9")
    keys = {"ArrowRight": 1, "PageDown": 2, "PageUp": 1, "End": 8, "ArrowLeft": 7, "Home": 0}
    for key, frame in keys.items():
        root.press(key)
        expect(root).to_have_attribute("data-frame", str(frame))
        expect(root.locator("[aria-live=polite].lk-caption")).to_have_text(
            player.scene.captions[frame]
        )
    root.get_by_label("Frame", exact=True).fill("4")
    for name, frame in {"Step forward": 5, "Step back": 4}.items():
        root.get_by_label(name).click()
        expect(root).to_have_attribute("data-frame", str(frame))
    expect(in_menu(root, "Relabel")).to_be_disabled()
    expect(root.locator(".lk-offline")).to_contain_text("learning rate η: 1")


@pytest.mark.parametrize("width", [1100, 360])
def test_playing_skips_no_frame_keeps_its_height_and_fits(show, width):
    player = animate(
        SoftmaxRegression(max_iter=60, tol=0), *datasets.blobs(30, [(0, 0), (2, 0), (1, 2)])
    )
    page, root = show(player, viewport={"width": width, "height": 900}, device_scale_factor=2)
    in_menu(root, "Speed").select_option("max")
    root.evaluate("""root => {
        window.seen = [];
        new MutationObserver(() => seen.push([+root.dataset.frame, root.offsetHeight]))
            .observe(root, {attributeFilter: ['data-frame']});
    }""")
    root.press(" ")
    expect(root).to_have_attribute("data-frame", "60")
    frames, heights = zip(*page.evaluate("seen"))
    assert set(frames) >= set(range(2, 61))
    assert len(set(heights)) == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert root.locator(".lk-panel canvas").first.evaluate("c => c.width / c.clientWidth") == 2


@pytest.mark.parametrize(("motion", "glides"), [("no-preference", True), ("reduce", False)])
def test_steps_glide_unless_the_reader_asks_for_calm(show, motion, glides):
    page, root = show(explore(moving_dot), reduced_motion=motion)
    in_menu(root, "Speed").select_option("½×")
    root.press("ArrowRight")
    assert (page.evaluate(WATCH) > 1) == glides


def test_both_painters_draw_the_same_picture(show):
    player = xor_player()
    player.frame = 3
    page, root = show(player, viewport={"width": 1100, "height": 900})
    page.add_style_tag(content="body { width: 898px }")
    page.wait_for_timeout(300)
    canvas = Image.open(io.BytesIO(root.locator(".lk-stage").screenshot()))
    still = bitmap(player._drawing, 3, caption=False)
    height = max(panel.height for panel in player.scene.panels)
    still = still.crop((0, still.height - height, still.width, still.height))
    a, b = (np.asarray(image.convert("RGB").resize((88, 42)), float) for image in (canvas, still))
    assert a.std() > 15
    assert np.abs(a - b).mean() < 2


def test_the_ink_follows_the_theme(show):
    page, root = show(xor_player())
    expect(root).not_to_have_class("lk-player lk-dark")
    light = root.locator(".lk-panel canvas").first.evaluate("c => c.toDataURL()")
    page.emulate_media(color_scheme="dark")
    expect(root).to_have_class("lk-player lk-dark")
    assert root.locator(".lk-panel canvas").first.evaluate("c => c.toDataURL()") != light


def test_without_javascript_a_poster_shows(show):
    player = xor_player()
    page, root = show(player, java_script_enabled=False)
    expect(
        page.get_by_alt_text(player.scene.captions[player.frame].splitlines()[0])
    ).to_be_visible()
    expect(root).to_have_count(0)


@pytest.mark.parametrize("word", AWKWARD)
def test_text_stays_text(show, word):
    page, root = show(explore(awkward_scene, word=word))
    for part in (".lk-legend", ".lk-caption", ".lk-note"):
        expect(root.locator(part)).to_have_text(word)
    expect(root.locator(".lk-offline")).to_contain_text(word)
    expect(page.locator("b")).to_have_count(0)


def test_the_quiz_explains_a_wrong_choice_and_then_reveals_the_step(show):
    data = PointSet([[2, 1], [-1, 3], [-2, -2]], [1, -1, -1])
    page, root = show(explore(lambda: perceptron_quiz(Perceptron(eta=0.5, init=[1, -3, 1]), data)))
    for choice in ["0, 1 and 2", "Next question", "(0.5, −4, 0.5)"]:
        root.get_by_role("button", name=choice, exact=True).click()
    expect(root.locator(".lk-feedback")).to_contain_text("wrong way")
    for choice in ["(1.5, −2, 1.5)", "Show the step"]:
        root.get_by_role("button", name=choice, exact=True).click()
    expect(root).to_have_attribute("data-frame", "1")


def test_the_full_screen_enlarges_everything_and_takes_a_clicker(show):
    page, root = show(xor_player(), viewport={"width": 1920, "height": 1080})
    root.get_by_label("Full screen").click()
    page.wait_for_function("document.querySelector('.lk-panel canvas').clientWidth > 750")
    page.keyboard.press("PageDown")
    expect(root).to_have_attribute("data-frame", "1")
    assert root.evaluate("root => parseFloat(getComputedStyle(root).fontSize)") > 26
    assert root.evaluate("root => root.scrollHeight <= root.clientHeight")
