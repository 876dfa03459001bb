"""Words each `relevant` expression as an instruction for the person who holds the pen."""

import ast

from formkit.drawing.phrases import RIGHT_TO_LEFT, base_language, phrase
from formkit.drawing.style import Label, in_language
from formkit.fields import Question
from formkit.fields.choice import Choice
from formkit.fields.nesting import walk
from formkit.rules.syntax import Parsed, normal, parse
from formkit.spec.model import Spec

SIGNS: dict[type, str] = {ast.Eq: "=", ast.Lt: "<", ast.Gt: ">"}


def skip_notes(spec: Spec) -> dict[str, Label]:
    questions: dict[str, Question] = {}
    for slot in spec.slots.values():
        questions.setdefault(normal(slot.question.name), slot.question)
    texts = {field.settings["relevant"] for _, field in walk(spec.children) if "relevant" in field.settings}
    return {text: _note(parse(text), questions, spec.style.languages) for text in texts}


def _note(parsed: Parsed, questions: dict[str, Question], languages: tuple[str, ...]) -> Label:
    answer: object
    match parsed.tree:
        case ast.Compare(subject, [operator], [ast.Constant(answer)]):
            sign = SIGNS.get(type(operator), "")
        case ast.Call(ast.Name("selected"), [subject, ast.Constant(answer)]):
            sign = "="
        case ast.UnaryOp(ast.Not(), subject):
            sign, answer = "=", "no"
        case subject:
            sign, answer = "=", "yes"
    question = questions.get(parsed.name(subject) or "")
    if question is None or not sign or answer == "":
        return phrase("if_it_applies", languages)
    said: Label = str(answer)
    if isinstance(question, Choice):
        said = dict(question.options).get(str(answer), said)
    elif question.value_type == "boolean" and answer in ("yes", "no"):
        said = phrase(str(answer), languages)
    return {
        code: f"{only_if} {_quoted(question.label, code)} {sign} {in_language(said, code)}"
        for code, only_if in phrase("only_if", languages).items()
    }


def _quoted(label: Label, language: str) -> str:
    # Without the mark, a Latin label would draw its closing quote and the answer into its own direction.
    mark = "\N{RIGHT-TO-LEFT MARK}" if base_language(language) in RIGHT_TO_LEFT else ""
    return f"“{in_language(label, language)}”{mark}"
