"""Says a spec's rules in XPath, as ODK's forms need them."""

import ast
from collections.abc import Iterator, Mapping

from formkit.fields import Question
from formkit.fields.digits import Digits
from formkit.fields.number import Number
from formkit.rules.syntax import parse
from formkit.rules.terms import Names, Reference
from formkit.spec.model import Spec

SIGNS: dict[type, str] = {
    ast.Eq: "=", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "div", ast.Mod: "mod", ast.And: "and", ast.Or: "or",
}  # fmt: skip


class UntranslatableError(Exception):
    """The rule would not mean the same on a tablet."""


def _quoted(text: str) -> str:
    if "${" in text or ("'" in text and '"' in text):
        raise UntranslatableError
    return f'"{text}"' if "'" in text else f"'{text}'"


class XPathWriter:
    def __init__(self, spec: Spec, names: Mapping[Question, str]) -> None:
        self._fields, self._names = Names(spec.slots.values()), names

    def own_checks(self, question: Question) -> Iterator[str]:
        """What the field's type and size ask of an answer."""
        settings = question.settings
        if isinstance(question, Digits):
            # On paper a phone number may lack its trunk prefix, or leave spare boxes empty.
            least = min(question.length, 7) if question.value_type == "phone" else question.min_length
            yield f"regex(., '^[0-9]{{{least},{question.length}}}$')"
            if (pattern := settings.get("pattern")) and "'" not in pattern:
                yield f"regex(., '^({pattern})$')"
        elif isinstance(question, Number):
            yield f". >= {question.least:f} and . <= {question.most:f}"
            if "total_of" in settings:
                column = self._names[self._fields.find(settings["total_of"], None).question]
                yield f". = round(sum(${{{column}}}[. != '']), {question.decimals})"
        elif question.value_type == "date":
            yield from (
                f". {sign} date('{settings[key]}')"
                for key, sign in (("min", ">="), ("max", "<="))
                if key in settings
            )

    def condition(self, text: str, table: str | None, *, checking: Question | None = None) -> str:
        """On paper, a check that compares with a blank decides nothing. On a tablet it would fail."""
        self._parsed, self._table, self._compared = parse(text), table, dict[Question, None]()
        xpath = self._truth(self._parsed.tree)
        others = [question for question in self._compared if checking and question is not checking]
        return " or ".join([*(f"${{{self._names[question]}}} = ''" for question in others), xpath])

    def _reference(self, node: ast.expr) -> Reference | None:
        name = self._parsed.name(node)
        return None if name in (None, "true", "false") else self._fields.find(str(name), self._table)

    def _node(self, reference: Reference) -> str:
        return f"${{{self._names[reference.question]}}}"

    def _answered(self, reference: Reference, node: str) -> str:
        ticked = reference.question.value_type == "boolean" and reference.question.type_name != "signature"
        return f"{node} = 'yes'" if ticked else f"{node} != ''"

    def _truth(self, node: ast.expr) -> str:
        if field := self._reference(node):
            return self._answered(field, self._node(field))
        match node:
            case ast.Constant(bool(truth)):
                return f"{str(truth).lower()}()"
            case ast.Name(word):
                return f"{word}()"
            case ast.UnaryOp(ast.Not(), operand):
                return f"not({self._truth(operand)})"
            case ast.BoolOp(joiner, operands):
                return "(" + f" {SIGNS[type(joiner)]} ".join(map(self._truth, operands)) + ")"
            case ast.Compare(left, [ast.In() | ast.NotIn() as sign], [ast.List(items) | ast.Tuple(items)]):
                among = " or ".join(self._compare(left, ast.Eq, item) for item in items)
                return f"({among})" if isinstance(sign, ast.In) else f"not({among})"
            case ast.Compare(left, signs, others):
                links = zip([left, *others], signs, others, strict=False)
                return " and ".join(self._compare(a, type(sign), b) for a, sign, b in links)
            case ast.IfExp(test, then, otherwise):
                return f"if({self._truth(test)}, {self._truth(then)}, {self._truth(otherwise)})"
            case ast.Call(ast.Name("filled"), [argument]):
                return self._truth(argument)
            case ast.Call(ast.Name("selected"), [argument, ast.Constant(option)]) if field := self._reference(
                argument
            ):
                return f"selected({self._node(field)}, {_quoted(str(option))})"
        raise UntranslatableError

    def _compare(self, left: ast.expr, sign: type, right: ast.expr) -> str:
        fields = [
            field for side in (left, right) for part in ast.walk(side) if (field := self._own(part, side))
        ]
        kinds = {field.question.value_type for field in fields}
        field, literal = self._reference(left), right.value if isinstance(right, ast.Constant) else None
        if field and sign in (ast.Eq, ast.NotEq) and (literal == "" or "boolean" in kinds):
            if literal not in ("", "yes", "no", True, False):
                raise UntranslatableError
            answered = self._truth(left)
            return answered if (literal in ("yes", True)) == (sign is ast.Eq) else f"not({answered})"
        if "time" in kinds or "boolean" in kinds:
            raise UntranslatableError
        return f"{self._value(left, 'date' in kinds)} {SIGNS[sign]} {self._value(right, 'date' in kinds)}"

    def _own(self, part: ast.AST, side: ast.expr) -> Reference | None:
        """The field that a part of one side names, unless that side only counts or adds up."""
        in_call = any(isinstance(each, ast.Call) for each in ast.walk(side))
        return self._reference(part) if isinstance(part, ast.Name) and not in_call else None

    def _value(self, node: ast.expr, dates: bool, *, blank_is_zero: bool = False) -> str:
        if field := self._reference(node):
            if blank_is_zero and not dates:
                return f"coalesce({self._node(field)}, 0)"
            self._compared[field.question] = None
            return self._node(field)
        match node:
            case ast.Constant(str(text)):
                return f"date({_quoted(text)})" if dates else _quoted(text)
            case ast.Constant(int(number) | float(number)) if not isinstance(number, bool):
                return f"{number:.10f}".rstrip("0").rstrip(".")
            case ast.UnaryOp(ast.USub(), operand):
                return f"(0 - {self._value(operand, dates)})"
            case ast.BinOp(left, sign, right):
                adds = isinstance(sign, ast.Add | ast.Sub)
                a, b = (self._value(side, dates, blank_is_zero=adds) for side in (left, right))
                return f"({a} {SIGNS[type(sign)]} {b})"
            case ast.Call(ast.Name("count"), [argument]) if field := self._reference(argument):
                if field.whole_column:
                    return f"count({self._node(field)}[{self._answered(field, '.')}])"
                if field.question.value_type == "options":
                    return f"count-selected({self._node(field)})"
            case ast.Call(ast.Name("sum" | "min" | "max" as function), [argument]) if (
                field := self._reference(argument)
            ):
                if field.question.value_type in ("integer", "decimal"):
                    return f"{function}({self._node(field)}[. != ''])"
        raise UntranslatableError
