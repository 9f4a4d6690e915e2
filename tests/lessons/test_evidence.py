"""The check of the prose's numbers fails when it should."""

import os
import subprocess
import sys

import nbformat
import pytest
from pytest import approx

from tests.lessons import evidence
from tests.lessons.running import ROOT, run_cells

SAMPLE = """
import sys, pytest
def test_passes(): pass
def test_fails(): assert False
def test_is_skipped(): pytest.skip()
def test_last(passed_tests):
    print("counted:", *(test.__name__ for test in passed_tests(sys.modules[__name__])))
"""


def faults(prose, code="", tested=(), given=None):
    cells = [
        nbformat.v4.new_markdown_cell("## One", id="first"),
        nbformat.v4.new_code_cell(code, id="code"),
        nbformat.v4.new_markdown_cell(prose, id="text"),
        nbformat.v4.new_markdown_cell("## Another", id="second"),
        nbformat.v4.new_code_cell("print(7 * 11)", id="elsewhere"),
    ]
    found = evidence.without_evidence(cells, run_cells(cells), set(tested), given or {})
    return found.get("text", [])


def test_a_printed_number_vouches_for_its_roundings_alone():
    code = "print(5 / 6)"
    assert faults("It gets 0.83, or 83%.", code) == []
    assert faults("It gets 0.84, or 84%, in 83 updates.", code) == [0.84, 84, 83]


def test_a_setting_vouches_only_for_itself_and_a_comment_for_nothing():
    assert faults("η is 0.25, or 0.3, for 40 epochs.", "eta = 0.25  # 40 epochs") == [0.3, 40]


def test_another_section_vouches_for_nothing():
    assert faults("It takes 77 updates.") == [77]


def test_a_declared_number_counts_in_its_own_cell():
    assert faults("In 1958 it took 77.", given={"text": [1958], "first": [77]}) == [77]
    cells = [nbformat.v4.new_markdown_cell("In 1958.", id="text")]
    assert evidence.given_in_vain(cells, {"text": [1958, 1969]}) == [("text", 1969)]


def test_only_what_a_test_compares_with_a_computed_value_counts():
    def sample(lesson):
        """It reaches 0.11."""
        lesson.unused = 0.12  # and 0.13 is in a comment
        assert 0.14 == 0.14
        assert lesson.scores[15] != 0.16
        assert lesson.loss == 0.17 or lesson
        if lesson.never:
            assert lesson.loss == 0.18
        assert lesson.score(eta=0.19) == approx(0.91, abs=0.02)
        assert lesson.caption.endswith("92 mistakes.")
        for setting, expected in [(0.21, 0.93)]:
            assert lesson.score(setting) == expected

    assert evidence.compared_by(sample) == {0.91, 92, 0.93}


def test_a_number_counts_if_it_is_worked_out_and_not_if_it_is_typed():
    def worked(lesson):
        more = [0.12, 3 / 4]
        return [0.11, 2**5, *more]

    def sample(lesson):
        lesson.says("text", "13 updates", f"{lesson.count} mistakes")

    assert evidence.computed_by(worked, None) == {32, 0.75}
    assert evidence.said_by([sample], ["13 updates", "24 mistakes"]) == {24}


@pytest.mark.subprocess
def test_a_test_that_is_skipped_or_fails_does_not_count(tmp_path):
    (tmp_path / "test_sample.py").write_text(SAMPLE)
    command = [sys.executable, "-m", "pytest", "-p", "tests.lessons.conftest", "-c", os.devnull]
    command += ["-p", "no:cacheprovider", "-s", tmp_path]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert "counted: test_passes\n" in run.stdout
