"""The whole course, built as a site, and read with no network."""

import re
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from tests.browser.axe import serious_violations
from tests.browser.building import ON_ONE_WORKER, built_site
from tests.lessons.running import LESSONS, code_of, is_project

pytestmark = ON_ONE_WORKER

# What a reader sees, apart from code and from the text of players, where "$5" is just text.
PROSE = """() => {
    const copy = document.querySelector('main').cloneNode(true);
    const others = 'pre, code, script, style, math, table.dataframe, .lk-static, .lk-practice';
    copy.querySelectorAll(others).forEach(node => node.remove());
    return copy.textContent;
}"""
STEP_TO_THE_END = """root => {
    for (let i = 0; i < +root.dataset.frames; i++) {
        root.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}));
    }
    return root.dataset.frames - root.dataset.frame;
}"""

# Take each control to both of its ends, and return what went wrong.
USE_EVERY_CONTROL = """async root => {
    const faults = [];
    const seen = () => root.querySelector('.lk-caption-room').textContent
        + [...root.querySelectorAll('canvas')].map(canvas => canvas.toDataURL());
    root.dispatchEvent(new KeyboardEvent('keydown', {key: 'End'}));
    const pictures = new Set();
    const inputs = '.lk-settings :is(input:not([type=text]), select, button)';
    for (const input of root.querySelectorAll(inputs)) {
        for (const isLast of [true, false]) {
            if (input.type === 'range') input.value = isLast ? input.max : 0;
            else if (input.options) input.selectedIndex = isLast ? input.length - 1 : 0;
            else if (input.type === 'checkbox') input.checked = isLast;
            pictures.add(seen());
            delete root.dataset.setting;
            input.dispatchEvent(new Event(
                {range: 'input', button: 'click', submit: 'click'}[input.type] ?? 'change'));
            const isVeiled = () => root.matches('.lk-veiled');
            while (!root.dataset.setting && !isVeiled()) await new Promise(go => setTimeout(go));
            if (isVeiled()) faults.push(root.querySelector('.lk-status').textContent);
        }
    }
    if (root.querySelector(".lk-settings :is(select, [type=range], [type=checkbox])")
        && pictures.add(seen()).size < 2) faults.push('Nothing changed.');
    return faults;
}"""

# Return the addresses of the links after which no player shows a setting.
FOLLOW_EVERY_LINK = """async () => {
    const dead = [];
    for (const link of document.querySelectorAll('a[href^="#show:"]')) {
        for (const root of document.querySelectorAll('.lk-player')) delete root.dataset.setting;
        link.click();
        do await new Promise(go => setTimeout(go, 250));
        while (document.querySelector('[aria-busy=true]'));
        if (!document.querySelector('[data-setting]')) dead.push(link.getAttribute('href'));
    }
    return dead;
}"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    return built_site(tmp_path_factory)


@pytest.fixture
def visit(open_page, site):
    problems = []

    def visit(name):
        page = open_page(offline=True, viewport={"width": 375, "height": 800})
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        local = (site.as_uri(), "data:", "blob:")
        page.on("request", lambda r: r.url.startswith(local) or problems.append(r.url))
        page.goto((site / name).as_uri())
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
        for link in page.eval_on_selector_all(
            "a[href]", "all => all.map(a => a.getAttribute('href'))"
        ):
            file, _, anchor = unquote(link).partition("#")
            if "://" not in link and not link.startswith("#show:"):
                target = ((site / name).parent / file if file else site / name).read_bytes()
                assert not anchor or f' id="{anchor}"'.encode() in target, link
        return page

    yield visit
    assert not problems


def test_the_front_page_has_a_picture_for_each_lesson(visit):
    page = visit("index.html")
    cards = page.locator(".cards a")
    expect(cards).to_have_count(len(LESSONS))
    declared = (LESSONS[0].parent / "course.toml").read_text("utf-8")
    in_order = sorted(LESSONS, key=lambda path: declared.index(f'"{path.stem}"'))
    for card, path in zip(cards.all(), in_order):
        assert card.get_attribute("href") == f"lessons/{path.stem}.html"
        assert card.locator("img").count() or is_project(path)
        assert card.locator("> span").text_content().strip()
    assert "More lessons" not in page.locator("h2").all_text_contents(), "See course.toml."
    expect(page.locator(".opening .lk-player")).not_to_have_attribute("data-frame", "0")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.mark.parametrize(
    ("query", "lesson"),
    [
        *[("Naïve Bayes", "09"), ("ROC curve", "10b"), ("tf-idf", "08"), ("perplex", "21")],
        *[("logits", "04"), ("knn", "16"), ("neighbours", "16"), ("regularisation", "11")],
    ],
)
def test_search_leads_to_the_section(visit, query, lesson):
    page = visit("index.html")
    page.click("#search")
    page.keyboard.type(query)
    expect(page.locator("#search")).to_have_value(query)
    expect(page.locator("#results mark").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.keyboard.press("Tab")
    expect(page.locator("#results a").first).to_be_focused()
    page.press("#search", "Enter")
    page.wait_for_url(f"**/lessons/{lesson}_*")
    expect(page.locator("h2:target, h3:target")).to_have_count(int("#" in page.url))


def test_results_come_into_view_on_a_laptop(visit):
    page = visit("index.html")
    page.set_viewport_size({"width": 1280, "height": 800})
    page.click("#search")
    page.keyboard.type("F1")
    expect(page.locator("#results a[href^='lessons/10_']").first).to_be_in_viewport(ratio=1)


def test_a_query_stays_text(visit):
    page = visit("index.html")
    page.locator("#search").press_sequentially("<img src=x> (zzz[")
    expect(page.locator("#found")).to_contain_text("Nothing has “<img src=x> (zzz[”")


@pytest.mark.parametrize(
    ("name", "scheme"),
    [
        *((name, "dark") for name in ("index", "lessons/02_perceptron", "lessons/09_naive_bayes")),
        *((name, "light") for name in ("index", *(f"lessons/{path.stem}" for path in LESSONS))),
    ],
)
def test_axe_finds_nothing_serious(open_page, site, name, scheme):
    page = open_page(offline=True, color_scheme=scheme, reduced_motion="reduce")
    page.goto((site / f"{name}.html").as_uri())
    expect(page.locator(".lk-player")).to_have_count(page.locator(".lk-static").count())
    assert serious_violations(page) == []


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_every_control_works_from_a_disk(visit, path):
    page = visit(f"lessons/{path.stem}.html")
    expect(page.locator(".lk-player")).to_have_count(page.locator(".lk-static").count())
    expect(page.locator(".lk-offline:visible")).to_have_count(0)
    for root in page.locator(".lk-player").all():
        assert root.evaluate(USE_EVERY_CONTROL) == []


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_reads_and_plays_on_a_phone(visit, path):
    page = visit(f"lessons/{path.stem}.html")
    hosts = page.locator(".lk-static").count()
    assert hosts or is_project(path)
    expect(page.locator(".lk-player")).to_have_count(hosts)
    for root in page.locator(".lk-player").all():
        assert root.evaluate(STEP_TO_THE_END) == 1
    assert not re.findall(r"\\[a-zA-Z]+|\$\S[^$]*\$|[_^]\{", page.evaluate(PROSE))
    shown = page.locator("main").text_content()
    assert not re.findall(r"\d+%\||it/s|\d+/\d+ \[|This cell waits", shown)
    assert "hint()" not in "".join(page.locator(".prose").all_text_contents())
    notes = page.locator(".exercise-note")
    assert page.locator(".exercise").count() + notes.count() == code_of(path).count(".check(")
    assert page.locator(".highlight .kn").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375

    solutions = page.locator("details:has(> summary:text-is('Solution'))")
    assert 2 <= solutions.count() <= code_of(path).count(".check(")
    answers = [] if is_project(path) else [page.locator("details:has(blockquote)").first]
    for fold in (solutions.first, *answers):
        inside = fold.locator("pre, blockquote")
        expect(inside).to_be_hidden()
        fold.locator("summary").click()
        expect(inside).to_be_visible()


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_the_first_player_comes_early_and_every_link_sets_a_player(open_page, site, path):
    page = open_page(offline=True, viewport={"width": 1366, "height": 768})
    page.goto((site / f"lessons/{path.stem}.html").as_uri())
    players = page.locator(".lk-player")
    expect(players).to_have_count(page.locator(".lk-static").count())
    assert is_project(path) or players.first.bounding_box()["y"] < 900
    assert page.evaluate(FOLLOW_EVERY_LINK) == []
