"""axe-core, which `npm install` brings."""

import os

import pytest

from tests.lessons.running import ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"
RUN = """async () => (await axe.run({exclude: 'math, svg'}, {resultTypes: ['violations']}))
    .violations
    .filter(found => ['serious', 'critical'].includes(found.impact))
    .map(found => `${found.id}: ${found.nodes[0].html.slice(0, 150)}`)"""


def serious_violations(page):
    if not AXE.exists():
        (pytest.fail if os.environ.get("LECTUREKIT_REQUIRE_ALL") else pytest.skip)("npm install")
    page.add_script_tag(path=AXE)
    return page.evaluate(RUN)
