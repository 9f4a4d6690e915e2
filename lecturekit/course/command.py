"""The command line. Each command's libraries are imported only when it runs."""

import argparse
import errno
import io
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from lecturekit.course._extras import require
from lecturekit.course._material import MATERIAL, OWN_COPY, CourseError

if TYPE_CHECKING:
    from lecturekit.course._course import Course


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows cannot take every file name.
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = _parser()
    given, others = parser.parse_known_args(arguments)
    if others and given.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    try:
        if given.command == "lab":
            return _lab(given, others)
        require("teach" if given.command == "mark" else "publish", given.command)
        given.work(given)
    except CourseError as error:
        print(f"lecturekit: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        remedy = "Make room on the disk" if is_full else "Choose a folder that you can write to"
        print(f"lecturekit: {error}. {remedy}.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _lab(given: argparse.Namespace, options: list[str]) -> int:
    from lecturekit.course._lab import copy_course, open_lab

    usual = f"my-{given.lessons.resolve().name}" if given.lessons else OWN_COPY
    folder = given.folder or Path(usual)
    first = copy_course(folder, given.add_newer, given.lessons)
    return 0 if given.copy_only else open_lab(folder, first, options)


def _site(given: argparse.Namespace) -> None:
    from lecturekit.course._record.recording import Recorder
    from lecturekit.course._site import build_site
    from lecturekit.course._site.hosted import repository_at

    course = _course_to_publish(given)
    repository = None if given.repository is None else repository_at(given.repository, course)
    build_site(Recorder(course, given.fresh), given.folder, repository, given.quick)
    print(f"The course is ready: open {given.folder / 'index.html'}")


def _slides(given: argparse.Namespace) -> None:
    from lecturekit.course._record.recording import Recorder
    from lecturekit.course._slides import build_slides

    recorder = Recorder(_course_to_publish(given), given.fresh)
    build_slides(recorder, given.folder, given.pdf, given.quick)
    print(f"The slides are ready: open {given.folder / 'index.html'}")


def _figures(given: argparse.Namespace) -> None:
    from lecturekit.course._figures import write_figures
    from lecturekit.course._record.recording import Recorder

    write_figures(Recorder(_course_to_publish(given), given.fresh), given.folder, given.headers)
    print(f"The pictures are in {given.folder}")


def _course_to_publish(given: argparse.Namespace) -> "Course":
    """Read the course, and tell its author which cells students will not get."""
    from lecturekit.course._course import Course

    course = Course(given.lessons, given.only)
    for lesson in course.lessons:
        if withheld := lesson.withholding():
            print(withheld)
    return course


def _homework(given: argparse.Namespace) -> None:
    from lecturekit.course._course import Course
    from lecturekit.course._homework import write_homework

    write_homework(Course(given.lessons, given.only), given.folder)


def _exam(given: argparse.Namespace) -> None:
    from lecturekit.course._exam import write_exam

    write_exam(given.folder, given.only, given.plan, given.variants, given.seed, given.again)


def _mark(given: argparse.Namespace) -> None:
    from lecturekit.course._marking.command import mark

    mark(
        given.course,
        given.assignment,
        given.submissions,
        given.roster,
        given.column,
        given.trust,
        maximum=given.maximum,
        names=given.names,
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lecturekit", description="An interactive course on classification."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('lecturekit')}")
    commands = parser.add_subparsers(dest="command", required=True)

    lab = commands.add_parser(
        "lab",
        help="copy the lessons to a folder and open them in JupyterLab",
        epilog="Other options, such as --port=8899 or --no-browser, go to JupyterLab.",
        allow_abbrev=False,
    )
    lab.add_argument(
        "folder",
        nargs="?",
        help=f"default: {OWN_COPY}, or my-DIR with --lessons",
        type=Path,
        metavar="FOLDER",
    )
    lab.add_argument("--lessons", type=Path, metavar="DIR", help="a lecturer's course to copy")
    lab.add_argument("--copy-only", action="store_true", help="do not open JupyterLab")
    lab.add_argument("--add-newer", action="store_true", help="put newer lessons beside your own")

    site = commands.add_parser("site", help="run the lessons and write a static website")
    figures = commands.add_parser("figures", help="write the lessons' pictures for slides")
    homework = commands.add_parser("homework", help="write the exercises as an nbgrader course")
    slides = commands.add_parser("slides", help="run the lessons and write a deck for each")
    for command in (site, figures, homework, slides):
        command.add_argument("folder", type=Path, metavar="FOLDER", help="where to write")
        command.add_argument(
            "--lessons", type=Path, default=MATERIAL, metavar="DIR", help="your edited lessons"
        )
        command.add_argument(
            "--only", nargs="+", default=(), metavar="NN", help="just these lessons"
        )
    for command in (site, slides, figures):
        command.add_argument(
            "--fresh", action="store_true", help="run every lesson, and reuse no earlier run"
        )
    for command in (site, slides):
        command.add_argument(
            "--quick", action="store_true", help="store few settings beyond those that prompts name"
        )
    site.add_argument(
        "--repository", metavar="URL", help="the course on GitHub, for links to Colab and Binder"
    )
    figures.add_argument(
        "--headers", action="store_true", help="just the title pictures, and GIFs tagged readme"
    )
    slides.add_argument("--pdf", action="store_true", help="write lecture notes too")

    exam = commands.add_parser("exam", help="write papers, keys and question banks")
    exam.add_argument("folder", type=Path, metavar="FOLDER", help="where to write")
    exam.add_argument("--only", nargs="+", default=(), metavar="NN", help="lessons, or kinds")
    exam.add_argument(
        "--plan", type=Path, metavar="FILE", help="kinds, points and written questions"
    )
    exam.add_argument("--variants", type=int, metavar="N", help="how many papers (default: 1)")
    exam.add_argument("--seed", type=int, metavar="N", help="default: one that nobody can guess")
    exam.add_argument("--again", type=Path, metavar="EXAM", help="print an earlier exam anew")

    mark = commands.add_parser("mark", help="mark what Moodle or Canvas gives, or a folder")
    mark.add_argument("course", type=Path, metavar="COURSE", help="as `homework` wrote it")
    mark.add_argument("assignment", metavar="ASSIGNMENT", help="such as 09_naive_bayes")
    mark.add_argument("submissions", type=Path, metavar="SUBMISSIONS", help="a zip or a folder")
    mark.add_argument(
        "--roster", type=Path, metavar="FILE", help="the table to fill the marks into"
    )
    mark.add_argument("--column", metavar="TITLE", help="the roster's column for the marks")
    mark.add_argument(
        "--maximum", metavar="TITLE", help="its column of the most points, or that number"
    )
    mark.add_argument(
        "--names", metavar="TITLE", help="its column of the names that the submissions bear"
    )
    mark.add_argument(
        "--trust", action="store_true", help="run the students' code unconfined, with your rights"
    )

    site.set_defaults(work=_site)
    slides.set_defaults(work=_slides)
    figures.set_defaults(work=_figures)
    homework.set_defaults(work=_homework)
    exam.set_defaults(work=_exam)
    mark.set_defaults(work=_mark)
    return parser
