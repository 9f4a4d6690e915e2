"""The live player in real JupyterLab."""

import nbconvert
import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.lab import VIEWPORT, jupyterlab
from tests.browser.menu import in_menu

PERCEPTRON = """
from lecturekit import animate
from lecturekit.models import Perceptron
X, y = [[2, 1], [-1, -2], [1, 3], [-3, 1]], ["b", "a", "b", "a"]
player = animate(Perceptron(eta=0.5, init=[1, -3, 1]), X, y, eta=(0.1, 1.0, 0.1))
player
"""
SPELLING = """
from lecturekit import explore
from lecturekit.scene import Axis, Panel, Scene
def spell(text):
    return Scene([Panel(Axis(0, 1), Axis(0, 1), [])], [text[:n] for n in range(len(text) + 1)])
explore(spell, text="ab")
"""
SLOW = """
import time
from lecturekit import Handle, explore
from lecturekit.scene import Axis, Panel, Points, Scene
calls = []
def slow(spot, k=0):
    calls.append(k)
    time.sleep(0.8)
    if k == 30:
        raise ValueError("<b>thirty</b> is too many")
    panel = Panel(Axis(0, 1), Axis(0, 1), [Points(spot)])
    return Scene([panel], [f"k is {k}, x is {spot[0]:.1f}"])
player = explore(slow, spot=Handle(0.2, 0.5), k=(0, 30))
player
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture(scope="module")
def shared_page(lab, browser):
    with browser.new_page(viewport=VIEWPORT) as page:
        yield page


@pytest.fixture
def start(lab, shared_page, open_page, request):
    """Return a function that runs some cells in a new notebook, with a kernel of its own.

    A test that restarts its kernel or measures the page asks for `own_page`.
    """
    notebooks, errors = [], []

    def note(error):
        errors.append(error.stack or error)

    def start(*cells, own_page=False):
        lab.write(f"{request.node.name}.ipynb", *cells)
        page = open_page() if own_page else shared_page
        notebook = lab.open_next(page, f"{request.node.name}.ipynb")
        notebooks.append(notebook)
        notebook.run(0)
        root = page.locator(".lk-app .lk-player")
        expect(root).to_be_visible()
        expect(page.locator(".lk-player")).to_have_count(1)
        return page, notebook, root

    shared_page.on("pageerror", note)
    yield start
    notebooks[0].close()
    shared_page.remove_listener("pageerror", note)
    assert not errors


def on_screen(notebook, root, x, y):
    """Return the window position of a spot in the first panel."""
    panel = "player._drawing.sheets[0]"
    pixels = f"{panel}.area.to_pixels(__import__('numpy').array([[{x}, {y}]]))[0] / {panel}.width"
    across, down = notebook.value(f"({pixels}).tolist()")
    box = root.locator(".lk-panel canvas").first.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["width"]


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=5)
    page.mouse.up()


def until(notebook, expression):
    for _ in range(150):
        if notebook.value(f"bool({expression})"):
            return
        notebook.page.wait_for_timeout(100)
    pytest.fail(f"{expression} never became true")


def test_a_menu_follows_the_arrow_keys(start):
    cell = PERCEPTRON.replace("eta=(0.1, 1.0, 0.1)", "patience={'off': None, 'three': 3}")
    page, notebook, _ = start(cell, "'the next cell'")
    menu = page.locator(".lk-controls select")
    menu.focus()
    for key, value, index in [("ArrowDown", 3, 1), ("ArrowUp", None, 0)]:
        page.keyboard.press(key)
        until(notebook, f"player.controls['patience'].value == {value}")
        expect(menu).to_have_js_property("selectedIndex", index)


def test_points_are_added_carried_and_removed_without_a_mouse(start):
    page, notebook, root = start(PERCEPTRON)
    for tool, keys, result in [
        ("Add a", ["Shift+ArrowUp", "Enter"], "len(player.data) == 5 and player.data.X[4, 0] < 0"),
        ("Drag", ["Shift+ArrowUp", "Enter", *["Shift+ArrowRight"] * 20], "player.data.X[4, 0] > 1"),
        ("Remove", ["Shift+ArrowUp", "Enter"], "player.data.y.tolist() == y"),
    ]:
        in_menu(root, tool).press("Enter")
        for key in keys:
            page.keyboard.press(key)
        until(notebook, result)
        page.wait_for_timeout(500)  # for the picture in which the next tool finds the point


def test_a_link_sets_the_player_above_it_and_a_formula_follows_the_theme(start):
    links = "md $\\textcolor{#7638c9}{x}$\n\n<details open><summary>Answer</summary>\n\n"
    links += (
        "> [slow](#show:eta=0.1&frame=-1), [early](#show:frame=1), [bad](#show:k=1)\n\n</details>"
    )
    page, notebook, root = start(PERCEPTRON, links, "'not run'", "md [later](#show:eta=0.2)")
    page.get_by_role("link", name="slow").click()
    until(notebook, "player.controls['eta'].value == 0.1 and player.frame == len(player.scene) - 1")
    page.get_by_role("link", name="early").click()
    until(notebook, "player.controls['eta'].value == 0.5 and player.frame == 1")
    page.get_by_role("link", name="later").click()
    expect(page.locator(".lk-link-note")).to_contain_text("run the cells above")
    page.get_by_role("link", name="bad").click()
    expect(root.locator(".lk-error")).to_contain_text("no control 'k'. It has: eta")
    assert notebook.value("player.controls['eta'].value") == 0.5
    letter = page.locator("mjx-mi")
    expect(letter).to_have_css("color", "rgb(118, 56, 201)")
    notebook.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(letter).to_have_css("color", "rgb(195, 160, 255)")
    notebook.command("apputils:change-theme", theme="JupyterLab Light")
    expect(letter).to_have_css("color", "rgb(118, 56, 201)")


def test_a_chosen_tool_stays_in_view_when_the_menu_closes(start):
    page, _, root = start(PERCEPTRON)
    in_menu(root, "Remove").click()
    page.keyboard.press("Escape")
    expect(root.get_by_role("button", name="Undo")).to_be_hidden()
    expect(root.get_by_role("button", name="Remove", pressed=True)).to_be_visible()
    root.get_by_role("button", name="Drag").click()
    expect(root.locator(".lk-tools")).to_be_hidden()


def test_a_shaky_click_probes_and_edits_can_be_undone_and_reset(start):
    page, notebook, root = start(PERCEPTRON)
    x, y = on_screen(notebook, root, 2, 1)
    drag(page, (x + 10, y), (x + 11, y))
    expect(root.locator(".lk-readout")).to_contain_text("so ŷ =")
    assert notebook.value("player.data.X.tolist() == X")
    page.keyboard.press("Escape")
    expect(root.locator(".lk-probe")).to_have_count(0)

    drag(page, (x, y), on_screen(notebook, root, 3, -2))
    until(notebook, "player.data.X[0, 1] < -1.9")
    in_menu(root, "Add a").click()
    page.mouse.click(*on_screen(notebook, root, -2, -1))
    page.locator(".noUi-handle").press("ArrowLeft")
    until(notebook, "len(player.data) == 5 and player.controls['eta'].value < 0.5")
    for button, result in [
        ("Reset", "player.data.X.tolist() == X and player.controls['eta'].value == 0.5"),
        ("Undo", "len(player.data) == 5 and player.controls['eta'].value < 0.5"),
        ("Undo", "len(player.data) == 5 and player.controls['eta'].value == 0.5"),
        ("Undo", "len(player.data) == 4 and player.data.X[0, 1] < -1.9"),
        ("Undo", "player.data.X.tolist() == X"),
    ]:
        in_menu(root, button).click()
        until(notebook, result)


def test_undo_takes_back_one_drag_or_key_press_of_a_slider_and_a_handle(start):
    page, notebook, root = start(SLOW.replace("time.sleep(0.8)", ""))
    caption, slider = root.locator(".lk-caption"), page.locator(".noUi-handle")
    for k in (1, 2):
        slider.press("ArrowRight")
        expect(caption).to_have_text(f"k is {k}, x is 0.2")
    for k in (3, 4, 5):  # The key is held, and repeats.
        page.keyboard.down("ArrowRight")
        expect(caption).to_have_text(f"k is {k}, x is 0.2")
    page.keyboard.up("ArrowRight")
    box = slider.bounding_box()
    drag(page, (box["x"] + 5, box["y"] + 5), (box["x"] + 100, box["y"] + 5))
    until(notebook, "player.controls['k'].value > 9")
    drag(page, on_screen(notebook, root, 0.2, 0.5), on_screen(notebook, root, 0.7, 0.5))
    expect(caption).to_contain_text("x is 0.7")
    page.keyboard.press("ControlOrMeta+z")
    expect(caption).to_contain_text("x is 0.2")
    for k in (5, 2, 1, 0):
        in_menu(root, "Undo").click()
        expect(caption).to_have_text(f"k is {k}, x is 0.2")
        expect(page.locator(".widget-readout")).to_have_text(str(k))


def test_the_notebook_is_saved_and_run_from_a_player_its_box_and_a_problem(start, lab, request):
    counted = "runs = globals().get('runs', 0) + 1\n"
    problems = "from lecturekit import practice\npractice('04', variants=1)"
    page, notebook, root = start(counted + SPELLING, counted + problems, "")
    notebook.run(1)
    path = lab.folder / f"{request.node.name}.ipynb"
    places = [root.locator("canvas"), page.locator(".lk-controls input")]
    places.append(page.locator(".lk-practice input[type=text]").first)
    for number, place in enumerate(places):
        mark = f"# saved {number}"
        last_cell = f"({notebook.CURRENT}).content.widgets[2].model.sharedModel"
        page.evaluate(f"{last_cell}.setSource('{mark}')")
        place.click()
        page.keyboard.type("bx")
        if number:
            page.keyboard.press("ControlOrMeta+a")
            page.keyboard.type("dd")
            expect(place).to_have_value("dd")
        page.keyboard.press("ControlOrMeta+s")
        until(notebook, f"{mark!r} in open({str(path)!r}, encoding='utf-8').read()")
        page.keyboard.press("Shift+Enter")
        until(notebook, f"runs == {3 + number}")
        expect(page.locator(".jp-Cell")).to_have_count(3)


def test_a_new_text_plays_to_its_end(start):
    page, _, root = start(SPELLING)
    root.press("Home")
    page.locator(".lk-controls input").press("End")
    page.keyboard.type("cd")
    expect(root.locator(".lk-caption")).to_have_text("abcd")


# A slow connection: the widgets' messages to Python wait until `deliver()`.
HOLD_MESSAGES = """() => {
    const send = WebSocket.prototype.send;
    window.held = [];
    WebSocket.prototype.send = function (data) {
        const text = typeof data === 'string' ? data : new TextDecoder().decode(data);
        if (text.includes('comm_msg')) held.push(() => send.call(this, data));
        else send.call(this, data);
    };
    window.deliver = () => {
        WebSocket.prototype.send = send;
        for (const message of held) message();
    };
}"""


@pytest.mark.parametrize("asked", [0, 2])
def test_a_late_word_from_the_page_does_not_undo_the_frame_that_python_set(start, asked):
    page, notebook, root = start(PERCEPTRON, f"player.frame = {asked}")
    page.evaluate(HOLD_MESSAGES)
    root.press("ArrowRight")
    page.wait_for_function("held.length > 0")
    notebook.run(1)
    try:
        expect(root).to_have_attribute("data-frame", str(asked))
    finally:
        page.evaluate("deliver()")
    page.locator(".noUi-handle").press("ArrowLeft")
    until(notebook, "player.controls['eta'].value < 0.5")
    page.wait_for_timeout(500)  # for an echo that must not come
    assert root.get_attribute("data-frame") == str(asked)
    assert notebook.value("player.frame") == asked


def test_a_run_that_is_started_right_after_a_step_plays_to_its_end(start):
    _, notebook, root = start(PERCEPTRON)
    root.evaluate("""root => {
        for (const key of ['ArrowRight', ' ']) {
            root.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
        }
    }""")
    expect(root.locator(".lk-caption")).to_contain_text("Converged")
    until(notebook, "player.frame == len(player.scene) - 1")


def test_a_player_that_is_replaced_right_after_a_step_sends_nothing_more(start):
    page, notebook, root = start(PERCEPTRON)
    name = page.locator("[data-live]").get_attribute("data-live")
    # The timers that the step sets are kept, to run out once the player has gone.
    root.evaluate("""root => {
        const original = window.setTimeout;
        window.timers = [];
        window.setTimeout = callback => void timers.push(callback);
        root.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight', bubbles: true}));
        window.setTimeout = original;
    }""")
    assert page.evaluate("timers.length") > 0
    notebook.run(0)
    expect(page.locator(f"[data-live]:not([data-live='{name}']) .lk-player")).to_be_visible()
    page.evaluate("timers.forEach(callback => callback())")  # A closed widget refuses a message.


def test_step_play_refit_edit_save_and_reopen(start, lab, open_page, request):
    page, notebook, root = start(PERCEPTRON, "player.frame = 2", own_page=True)
    caption = root.locator(".lk-caption")
    for key in ["b", "ArrowRight"]:
        root.press(key)
    expect(caption).to_contain_text("(1, −3, 1) + 0.5 · (+1) · (1, 2, 1) = (1.5, −2, 1.5)")
    expect(page.locator(".jp-Cell")).to_have_count(2)  # JupyterLab did not act on the "b".
    until(notebook, "player.frame == 1")
    root.press(" ")
    expect(caption).to_contain_text("Converged")
    notebook.run(1)
    expect(root).to_have_attribute("data-frame", "2")

    root.press("ArrowLeft")
    page.locator(".noUi-handle").press("ArrowLeft")
    expect(caption).to_contain_text("(1, −3, 1) + 0.4 ·")

    def spot(x, y):
        return on_screen(notebook, root, x, y)

    drag(page, spot(2, 1), spot(3, -2))
    until(notebook, "abs(player.data.X[0] - [3, -2]).max() < 0.05")
    expect(caption).not_to_contain_text("(1, 2, 1)")
    page.mouse.click(*spot(0, 2))
    expect(root.locator(".lk-readout")).to_contain_text("so ŷ = +1 (b)")
    for tool, place in [("Add a", (-2, -1)), ("Relabel", (-3, 1)), ("Remove", (-1, -2))]:
        in_menu(root, tool).click()
        page.mouse.click(*spot(*place))
    until(notebook, "player.data.y.tolist() == ['b', 'b', 'b', 'a']")

    notebook.save()
    notebook.kernel("restart")
    expect(page.locator(".lk-offline:visible")).to_contain_text("until you run the cells")
    page.reload()
    reopened = page.locator(".lk-player")
    reopened.press("ArrowRight")
    expect(reopened).to_have_attribute("data-frame", "1")
    expect(page.get_by_text("model not found")).to_be_attached()
    expect(page.get_by_text("model not found")).to_be_hidden()

    saved = nbformat.read(lab.folder / f"{request.node.name}.ipynb", 4)
    export = lab.folder / "export.html"
    export.write_text(nbconvert.HTMLExporter().from_notebook_node(saved)[0], "utf-8")
    offline = open_page(offline=True)
    offline.route("https://**", lambda route: route.abort())
    offline.goto(export.as_uri())
    offline.locator(".lk-player").press("ArrowRight")
    expect(offline.locator(".lk-player")).to_have_attribute("data-frame", "1")


def test_a_flood_leaves_no_backlog_and_an_error_recovers(start):
    page, notebook, root = start(SLOW)
    caption, slider = root.locator(".lk-caption"), page.locator(".noUi-handle")
    slider.evaluate("""async handle => {
        for (let i = 0; i < 29; i++) {
            handle.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}));
            await new Promise(done => setTimeout(done, 10));
        }
    }""")
    expect(caption).to_contain_text("k is 29")
    assert notebook.value("len(calls)") < 12

    slider.press("ArrowRight")
    expect(root.locator(".lk-error")).to_have_text("ValueError: <b>thirty</b> is too many")
    expect(caption).to_contain_text("k is 29")
    slider.press("ArrowLeft")
    expect(root.locator(".lk-error")).to_be_hidden()

    before = notebook.value("len(calls)")
    path = [on_screen(notebook, root, x, 0.5) for x in (0.2, 0.9)]
    page.mouse.move(*path[0])
    page.mouse.down()
    root.locator(".lk-stage").evaluate(
        """(stage, [[from, clientY], [to]]) => {
            const busy = document.querySelector('.lk-busy');
            const look = () => (window.saidBusy ||= getComputedStyle(busy).visibility == 'visible');
            new MutationObserver(look).observe(stage.parentElement, {attributes: true});
            for (let i = 1; i <= 40; i++) {
                const clientX = from + (i / 40) * (to - from);
                stage.dispatchEvent(new PointerEvent('pointermove', {clientX, clientY}));
            }
        }""",
        path,
    )
    page.mouse.up()
    expect(caption).to_contain_text("x is 0.9")
    assert notebook.value("len(calls)") - before == 2  # the first move, and the last
    assert page.evaluate("window.saidBusy")
    root.locator(".lk-handle").press("ArrowUp")
    until(notebook, "player.controls['spot'].y > 0.51")


def test_running_a_cell_fifty_times_leaves_nothing_behind(start):
    page, notebook, root = start(PERCEPTRON, own_page=True)
    tools = page.context.new_cdp_session(page)
    widgets = "len(__import__('ipywidgets').widgets.widget._instances)"

    def rerun(times):
        for _ in range(times):
            name = page.locator("[data-live]").get_attribute("data-live")
            root.press(" ")
            notebook.run(0)
            expect(
                page.locator(f"[data-live]:not([data-live='{name}']) .lk-player")
            ).to_be_visible()
        page.wait_for_timeout(500)
        tools.send("HeapProfiler.collectGarbage")
        return notebook.value(widgets), tools.send("Runtime.getHeapUsage")["usedSize"]

    (widgets_before, heap_before), (widgets_after, heap_after) = rerun(5), rerun(45)
    assert widgets_after == widgets_before
    assert heap_after - heap_before < 15e6
    expect(page.locator(".lk-player")).to_have_count(1)
    assert (
        page.evaluate("""async () => {
        let requests = 0;
        const original = window.requestAnimationFrame;
        window.requestAnimationFrame = f => (requests += /tick/.test(f), original(f));
        await new Promise(done => setTimeout(done, 300));
        return requests;
    }""")
        == 0
    )


def test_the_full_screen_has_the_controls_the_mouse_and_the_clicker(start):
    page, notebook, root = start(PERCEPTRON)
    root.get_by_label("Full screen").click()
    page.wait_for_function("document.fullscreenElement?.querySelector('.noUi-handle')")
    page.locator(".noUi-handle").press("ArrowLeft")
    page.keyboard.press("PageDown")
    expect(root.locator(".lk-caption")).to_contain_text("(1, −3, 1) + 0.4 ·")
    drag(page, on_screen(notebook, root, 2, 1), on_screen(notebook, root, 3, -2))
    until(notebook, "abs(player.data.X[0] - [3, -2]).max() < 0.05")
    page.mouse.click(*on_screen(notebook, root, 0, 2))
    expect(root.locator(".lk-readout")).to_contain_text("so ŷ = +1")

    root.press("Home")
    page.mouse.click(3, 3)  # beside the controls
    page.keyboard.press("ArrowRight")
    expect(root).to_have_attribute("data-frame", "1")
    page.keyboard.press("Home")
    expect(root).to_have_attribute("data-frame", "0")
    page.locator(".noUi-handle").click()
    page.keyboard.press("ArrowRight")
    expect(root).to_have_attribute("data-frame", "1")
    expect(page.locator(".widget-readout")).to_have_text("0.40")


GATED = """
import pathlib, time
from lecturekit import Handle, explore
from lecturekit.scene import Axis, Panel, Scene
gate = pathlib.Path("gate")
def gated(spot, k=0):
    while gate.exists():
        time.sleep(0.02)
    return Scene([Panel(Axis(0, 1), Axis(0, 1), [])], [str(1 / (1 - k))])
player = explore(gated, spot=Handle(0.2, 0.5, along="x"), k=(0, 3))
player
"""


def test_working_shows_while_python_does_and_clears_however_it_ends(start, lab):
    page, notebook, root = start(GATED, "player.controls['k'].value = 2", own_page=True)
    busy, gate = root.locator(".lk-busy"), lab.folder / "gate"
    for change, caption, error in [
        (lambda: root.locator(".lk-handle").press("ArrowUp"), "1.0", ""),  # the same picture
        (lambda: page.locator(".noUi-handle").press("ArrowRight"), "1.0", "ZeroDivisionError"),
        (lambda: notebook.start(1), "-1.0", ""),
    ]:
        gate.touch()
        change()
        expect(busy).to_be_visible()
        gate.unlink()
        expect(busy).to_be_hidden()
        expect(root.locator(".lk-caption")).to_have_text(caption)
        expect(root.locator(".lk-error")).to_contain_text(error)
    gate.touch()
    page.locator(".noUi-handle").press("ArrowRight")
    expect(busy).to_be_visible()
    notebook.kernel("restart")
    expect(page.locator(".lk-busy:visible")).to_have_count(0)


def test_a_value_between_steps_is_shown_and_trained_as_it_is(start):
    cell = PERCEPTRON.replace("eta=0.5", "eta=0.125, max_updates=14")
    page, notebook, root = start(cell.replace("0.1))", "0.1), max_updates=(10, 50, 10))"))
    page.wait_for_timeout(1000)
    assert notebook.value("[w.value for w in player.source.widgets]") == [0.125, 14]
    expect(page.locator(".widget-readout")).to_have_text(["0.125", "14"])


def test_a_large_upload_is_read_and_one_past_the_limit_leaves_no_older_file(start, tmp_path):
    button = "from lecturekit.player import Upload\nupload = Upload(most_bytes=14_000_000)\nupload"
    read = "from lecturekit import datasets\nlen(datasets.read_table(upload))"
    page, notebook, _ = start(PERCEPTRON, button, read)
    notebook.run(1)
    for rows, status, result in [(13_000, "is ready", "13000"), (15_000, "limit", "of 14 MB")]:
        path = tmp_path / f"{rows}.csv"
        path.write_text("text,label\n" + f"{'word ' * 199}end,a\n" * rows)
        with page.expect_file_chooser() as chooser:
            page.get_by_label("Upload a file").click()
        chooser.value.set_files(path)
        expect(page.locator(".jp-OutputArea [role=status]").last).to_contain_text(status)
        notebook.run(2)
        expect(page.locator(".jp-OutputArea").nth(2)).to_contain_text(result)
