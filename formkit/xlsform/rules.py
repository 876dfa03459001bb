"""Gives an imported form those of its XLSForm's rules that paper can honour, and remarks on the others."""

import ast
from contextlib import suppress

from formkit.drawing.phrases import phrase
from formkit.errors import InputError
from formkit.rules.expressions import Calculation, Expression
from formkit.rules.terms import Names
from formkit.spec.model import Spec
from formkit.spec.schema import EXPRESSION
from formkit.xlsform.elements import Element
from formkit.xlsform.from_xpath import SELF, Rewriter, conjuncts, parse, spelt
from formkit.xlsform.remarks import UnprintableError
from formkit.xlsform.wording import Wording

YES, NO = ("yes", "true", "true()", "1"), ("", "no", "false", "false()", "0")
MAX_INLINED = 30


class RuleReader:
    """`spec` is the form without its rules."""

    def __init__(self, survey: Element, spec: Spec, wording: Wording) -> None:
        self._survey, self._wording, self._names = survey, wording, Names(spec.slots.values())
        self._spec = spec
        self._elements = {element.name: element for element in survey.descendants()}
        self._unsure: set[Element] = set()
        """Those that are skipped at times that paper cannot tell, and so are never required."""

        self._inlined = 0

    def add_rules(self) -> None:
        for element in self._survey.descendants():
            if element.fields:
                self._relevant(element)
            if element.fields and element.field_name and element.type not in ("note", "repeat"):
                self._required(element)
                self._constraint(element)
            if not element.fields and element.bound("calculate"):
                self._calculation(element)

    def _rule(self, parts: list[ast.expr], element: Element) -> str:
        self._inlined = 0
        conditions = [self._rewriter(element).condition(part) for part in parts]
        text = ast.unparse(ast.BoolOp(ast.And(), conditions) if len(parts) > 1 else conditions[0])
        if len(text) > EXPRESSION["maxLength"]:  # type: ignore[operator]
            raise UnprintableError("it is too long")
        try:
            Expression(text, self._names, element.table)
        except InputError as error:
            raise UnprintableError(str(error).partition(". ")[0].rstrip(".")) from error
        return text

    def _calculation(self, element: Element) -> None:
        """A wide repeat is several tables, of which a calculation can draw on one."""
        repeat = element.repeat
        tables = [table["name"] for table in repeat.fields] if repeat else [None]
        for table in tables:
            element.table, self._inlined = table, 0
            with suppress(UnprintableError, InputError):
                text = ast.unparse(self._calculated(element, element, for_value=True))
                if Calculation(text, self._names, element.table).kind not in ("number", "text"):
                    continue
                element.calculation = text
                return
        element.table = None

    def _calculated(self, element: Element, owner: Element, *, for_value: bool) -> ast.expr:
        """What `element` works out, as `owner` would say it."""
        self._inlined += 1
        if self._inlined > MAX_INLINED:
            raise UnprintableError("it rests on too many calculations")
        rewriter = self._rewriter(element if element.repeat is owner.repeat is None else owner, for_value)
        tree = rewriter.value(parse(element.bound("calculate")))
        if for_value and "trigger" in element.source:
            raise UnprintableError("it is worked out only when an answer changes")
        for each in (element, *element.ancestors()) if for_value else ():
            if skip := each.bound("relevant"):
                tree = ast.IfExp(rewriter.condition(parse(skip)), tree, ast.Constant(""))
        return tree

    def _rewriter(self, owner: Element, for_value: bool = False) -> Rewriter:
        def find(name: str) -> Element | None:
            siblings = owner.parent.children if owner.parent else []
            near = (element for element in siblings if element.name == name)
            return owner if name == SELF else next(near, self._elements.get(name))

        def resolve(name: str) -> ast.expr:
            other = find(name)
            in_reach = other and other.repeat in (None, owner.repeat)
            if other and in_reach and not other.fields and other.bound("calculate"):
                return self._calculated(other, owner, for_value=for_value)
            if not other or not other.fields or other.children:
                raise UnprintableError(f"{name} is not a question on paper")
            if for_value and (other.type in ("time", "dateTime") or other.values):
                raise UnprintableError(f"{name} has another value on paper than on a tablet")
            if other.table in (None, owner.table):
                return ast.Name(spelt(other.field_name))
            if other.repeat is owner.repeat:
                raise UnprintableError(f"{name} is in another part of the table")
            return ast.Name(f"{spelt(other.table or '')}.{spelt(other.field_name)}")

        def is_checkbox(name: str) -> bool:
            return bool((other := find(name)) and other.type == "acknowledge")

        return Rewriter(resolve, is_checkbox, for_value)

    def _relevant(self, element: Element) -> None:
        # A table has no sections, so a column takes over the conditions of the groups that it was in.
        above = [group for group in element.ancestors() if group.repeat] if element.repeat else []
        if not (texts := [text for each in (*above, element) if (text := each.bound("relevant"))]):
            return
        try:
            rule = self._rule(list(map(parse, texts)), element)
        except UnprintableError as error:
            self._unsure.add(element)
            element.remark(
                "not checked",
                f"the skip {' and '.join(texts)} is not checked, and no answer is required: {error}.",
            )
            for field in element.fields:
                field["skip_note"] = phrase("if_it_applies", self._spec.style.languages)
        else:
            for field in element.fields:
                field["relevant"] = rule

    def _required(self, element: Element) -> None:
        text = element.bound("required")
        if text.lower() in NO or not self._unsure.isdisjoint([element, *element.ancestors()]):
            return
        try:
            required = text.lower() in YES or self._rule([parse(text)], element)
        except UnprintableError as error:
            element.remark("not checked", f"required {text} is not checked: {error}.")
            return
        for field in element.fields:
            field["required"] = required

    def _constraint(self, element: Element) -> None:
        kept, reasons = [], []
        for part in (part for tree in element.constraints for part in conjuncts(tree)):
            try:
                self._rule([part], element)
                kept.append(part)
            except UnprintableError as error:
                reasons.append(str(error))
        if reasons:
            text = element.bound("constraint")
            share = "part of " if len(reasons) < len(conjuncts(parse(text))) else ""
            element.remark("not checked", f"{share}the constraint {text} is not checked: {reasons[0]}.")
        if kept:
            try:
                element.fields[0]["constraint"] = self._rule(kept, element)
            except UnprintableError as error:
                element.remark("not checked", f"the constraint is not checked: {error}.")
                return
            if message := self._wording.label(element.source["bind"].get("jr:constraintMsg")):
                element.fields[0]["message"] = message
