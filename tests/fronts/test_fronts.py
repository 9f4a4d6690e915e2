"""One scenario in every front end. Run it with .ci/fronts."""

import io
import os
import re
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys

from tests.fronts import lesson
from tests.fronts.browsers import chromium, firefox, webkit
from tests.fronts.hosts import JupyterLab, Notebook, Site, Slides, Voila, VSCode

FRONTS = {
    "firefox-lab": (JupyterLab, firefox),
    "firefox-site": (Site, firefox),
    "firefox-slides": (Slides, firefox),
    "webkit-lab": (JupyterLab, webkit),
    "webkit-site": (Site, webkit),
    "webkit-slides": (Slides, webkit),
    "notebook7": (Notebook, chromium),
    "voila": (Voila, chromium),
    "vscode": (VSCode, chromium),
}
RUN, TEXT, QUIZ = range(3)


@pytest.mark.parametrize("name", FRONTS)
def test_the_lesson_works(name, tmp_path):
    kind, browser = FRONTS[name]
    with kind(browser, tmp_path) as host:
        for number, step in enumerate(steps_for(kind)):
            try:
                step(host)
            finally:
                picture = f"{name}-{number}-{step.__name__}.png"
                host.photograph(Path(os.environ["FRONTS_PICTURES"], picture))


def steps_for(kind):
    with_kernel = [takes_a_drag, refits, takes_text, checks_an_exercise]
    without = {Site: [switches, checks_in_the_page], Slides: [follows_a_clicker, switches]}
    own = without.get(kind, with_kernel)
    return [opens, shows_once, plays, *own, asks_a_quiz, turns_dark, reopens]


def text_of(host, selector, player):
    return host.find(selector, player).get_property("textContent")


def says(host, player, words):
    host.until(lambda: words in text_of(host, ".lk-caption", player), f"the caption has {words}")


def press(host, player, label):
    host.scroll_to(host.find(f"button[aria-label='{label}']", player)).click()


def brightness(node):
    """Return the gray levels of a part of the screen."""
    return np.array(Image.open(io.BytesIO(node.screenshot_as_png)).convert("L"))


def each_once(host):
    def counted():
        for player in host.shown(".lk-player"):  # A page may put off what is out of sight.
            host.scroll_to(player)
        return host.players() == host.players_at_once and not host.shown(".lk-poster")

    host.until(counted, "each player shows once")


def opens(host):
    host.open()
    host.player(QUIZ)


def shows_once(host):
    each_once(host)
    gray = brightness(host.find(".lk-panel canvas", host.player(RUN)))
    assert np.median(gray) > 180 and gray.min() < 100


def plays(host):
    player = host.player(RUN)
    host.scroll_to(host.find(".lk-timeline input", player)).send_keys(Keys.HOME)
    canvas = host.find(".lk-panel canvas", player)
    first = host.driver.execute_script("return arguments[0].toDataURL()", canvas)
    press(host, player, "Play")
    says(host, player, "Converged")
    assert host.driver.execute_script("return arguments[0].toDataURL()", canvas) != first
    ActionChains(host.driver).send_keys(Keys.HOME, Keys.RIGHT).perform()
    says(host, player, "(1, −3, 1) + 0.5 · (+1) · (1, 2, 1) = (1.5, −2, 1.5)")


def follows_a_clicker(host):
    host.player(RUN)

    def click_until(words):
        ActionChains(host.driver).send_keys(Keys.PAGE_DOWN).perform()
        time.sleep(2)  # The player travels to its next stop.
        return words in host.shown(".lk-caption")[0].text

    host.until(lambda: click_until("Converged"), "the clicker ends the run")
    host.until(lambda: click_until("You typed"), "the clicker brings the next slide")


def takes_a_drag(host):
    player = host.player(RUN)
    canvas = host.scroll_to(host.find(".lk-panel canvas", player))
    host.drag(canvas, *(lesson.shares_of_width((2, 1), (3, 2)) * canvas.size["width"]))

    def arrived():
        point = re.findall(r"· \(1, ([\d.]+), ([\d.]+)\)", text_of(host, ".lk-caption", player))[0]
        return np.allclose(np.array(point, dtype=float), (3, 2), atol=0.1)

    host.until(arrived, "the update uses the moved point")


def refits(host):
    host.scroll_to(host.find(".noUi-handle")).click()
    ActionChains(host.driver).send_keys(Keys.LEFT).perform()
    says(host, host.player(RUN), "(1, −3, 1) + 0.4 ·")


def switches(host):
    player = host.player(RUN)
    host.scroll_to(host.find(".lk-timeline input", player)).send_keys(Keys.HOME)
    press(host, player, "Step forward")
    # In a deck the arrows are a slider's only if Tab has led to it.
    host.find(".lk-settings input", player).send_keys(Keys.TAB)
    back = ActionChains(host.driver).key_down(Keys.SHIFT).send_keys(Keys.TAB).key_up(Keys.SHIFT)
    back.send_keys(Keys.LEFT).perform()
    says(host, player, "(1, −3, 1) + 0.4 ·")


def takes_text(host):
    player = host.player(TEXT)
    host.scroll_to(host.find(".lk-controls input[type=text]")).click()
    # An editor has shortcuts on a, b, dd and m, and a player has them on f and the space bar.
    ActionChains(host.driver).send_keys(Keys.END, " <b>add</b> film").perform()
    says(host, player, "You typed: good <b>add</b> film")
    assert host.players() == 3


def asks_a_quiz(host):
    player = host.player(QUIZ)

    def choose(words):
        buttons = host.shown(".lk-quiz button", player)
        host.scroll_to(next(b for b in buttons if re.fullmatch(words, b.text))).click()
        return text_of(host, ".lk-quiz", player)

    # With w = (1, −3, 1), the four scores are −4, 2, 1 and 11, and the labels +, −, +, −.
    assert "✗ Not that one" in choose(r"\D*2\D*")
    assert "✓ Right" in choose(r"\D*0\D+1\D+3\D*")
    choose("Next question")
    assert "✓ Right" in choose(r".*\(1.5, −2, 1.5\)")
    choose("Show the step")
    assert player.get_attribute("data-frame") == "1"


def checks_an_exercise(host):
    assert "✓ Right" in host.verdict().text


def checks_in_the_page(host):
    def check():
        host.scroll_to(host.find(".exercise .check")).click()
        return host.verdict().text

    def type_at_the_end(*keys):
        host.scroll_to(host.find(".exercise .CodeMirror")).click()
        ActionChains(host.driver).send_keys(Keys.DOWN, Keys.END, *keys).perform()

    type_at_the_end(3 * Keys.BACKSPACE, "return (y == y_hat).mean()")
    assert "✓ Right" in check()
    type_at_the_end(" + 1")
    host.driver.refresh()
    assert "✗ Not yet" in check()


def suits_the_dark(host):
    """Ask for light ink on dark paper, or in a deck, which is made for a projector, the reverse."""

    def readable():
        player = host.player(RUN)
        parts = [host.shown(part, player)[0] for part in (".lk-caption", ".lk-panel canvas")]
        grays = [255 - g if isinstance(host, Slides) else g for g in map(brightness, parts)]
        return all(np.median(gray) < 80 and gray.max() > 160 for gray in grays)

    host.until(readable, "the player suits the dark theme")


def turns_dark(host):
    host.turn_dark()
    suits_the_dark(host)


def reopens(host):
    host.reopen()
    suits_the_dark(host)
    player = host.player(RUN)
    press(host, player, "Play")
    says(host, player, "Converged")
    each_once(host)
    page = host.driver.find_element("tag name", "body").text
    assert not re.search("model not found|Loading widget|Error", page)
