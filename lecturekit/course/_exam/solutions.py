"""An author's texts as students may see them. A folded solution goes to the key."""

from lecturekit.course._lesson.markdown import folds_in, without_comments, without_folds
from lecturekit.problems.page.data import Data
from lecturekit.problems.page.markdown import with_tokens_as_text


def with_solutions_apart(exam: Data) -> Data:
    """Return the exam that the papers, the keys and the question banks are made of."""
    questions = []
    for question in exam["questions"]:
        if "written" in question:
            answer = "\n\n".join([question["answer"], *_solutions(question["written"])])
            texts = {"written": _asked(question["written"]), "answer": with_tokens_as_text(answer)}
            questions.append(question | texts)
        else:
            problems = [_problem(problem) for problem in question["problems"]]
            questions.append(question | {"problems": problems})
    return exam | {"instructions": _asked(exam["instructions"]), "questions": questions}


def _problem(problem: Data) -> Data:
    steps = [*problem["steps"], *_solutions(problem["statement"])]
    answers = []
    for answer in problem["answers"]:
        steps += _solutions(answer["question"])
        answers.append(answer | {"question": _asked(answer["question"])})
    return {"statement": _asked(problem["statement"]), "answers": answers, "steps": steps}


def _asked(text: str) -> str:
    return with_tokens_as_text(without_folds(without_comments(text)))


def _solutions(text: str) -> list[str]:
    return folds_in(without_comments(text))
