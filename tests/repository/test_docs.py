"""The manual's examples run, its links lead somewhere, and it lists the whole public surface."""

import ast
import re
import runpy
import tomllib
from importlib import import_module

import pytest

from tests.lessons.running import LESSONS, ROOT, cells_of

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
# What the parts of the package share with one another. Users get it through each `__init__`.
MACHINERY = [
    "course/*.py",
    "exercises/browser/*.py",
    "exercises/judging/*.py",
    "player/[a-z]*.py",
    "problems/kinds/*.py",  # found through `problems.KINDS`
    "problems/page/*.py",
    "project/folds.py",
    "scene/[a-z]*.py",
    "views/*.py",
    "views/kit/[a-z]*.py",
]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def public_names(path):
    """Return what a module exports, or else the names without an underscore that it defines."""
    module = import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    defined = []
    for node in ast.parse(path.read_text("utf-8")).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            defined.append(node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            defined += [part.id for part in ast.walk(target) if isinstance(part, ast.Name)]
    names = getattr(module, "__all__", defined)
    return {name: getattr(module, name) for name in names if not name.startswith("_")}


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    birds = "My birds\nlength;mass;kind\n1,5;2,25;a\n3,5;4,75;b\n2,5;3,5;a\n"
    (tmp_path / "birds.csv").write_text(birds)
    (tmp_path / "page.py").write_text("\n".join(examples(page)), "utf-8")
    runpy.run_path("page.py")
    printed = capsys.readouterr().out
    for shown in re.findall(r"^```\n\n```text\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
        assert shown in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#:]+)#?([^):]*)\)", page.read_text("utf-8")):
        target = page.parent / name
        assert target.exists()
        if anchor:
            text = target.read_text("utf-8").lower().replace(".", "").replace("'", "")
            assert f"# {anchor.replace('-', ' ')}\n" in text


def test_the_changelog_and_the_manual_name_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    headings = re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.M)
    assert headings[0] == version and len(set(headings)) == len(headings)
    assert all(re.fullmatch(r"\d+\.\d+\.\d+", heading) for heading in headings)
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert set(re.findall(r"lecturekit-([\d.]+)-py3", manual)) == {version}


def test_the_reference_lists_every_public_name():
    manual = "".join(
        (ROOT / "docs" / name).read_text("utf-8")
        for name in ["reference.md", "your-data.md", "problems.md"]
    )
    listed = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", manual))))
    missing = [
        f"{path.stem}.{name}"
        for path in (ROOT / "lecturekit").rglob("*.py")
        if not any(re.match(r"_(?!_init__)", part) for part in path.relative_to(ROOT).parts)
        if not any(path.match(f"lecturekit/{pattern}") for pattern in MACHINERY)
        for name, value in public_names(path).items()
        if name not in listed and not hasattr(value, "hint")
    ]
    assert not missing, " ".join(missing)


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_uses_no_private_name(path):
    """Students keep their notebooks, so whatever one uses must keep working."""
    code = "\n".join(cell.source for cell in cells_of(path) if cell.cell_type == "code")
    assert not re.findall(r"(?:\.|import )_[a-zA-Z]\w*", code)
