"""A question's files."""

from ...studies.ask import AskResult
from .fit import fit_files
from .forecast import form_file
from .tables import Files, csv


def ask_files(result: AskResult) -> Files:
    asked = result.answers.assign(question=result.question, given=" and ".join(result.given))
    return {"answer.csv": csv(asked)} | fit_files(result) | form_file(result.projection)
