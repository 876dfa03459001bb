"""Gives an imported form those of its XLSForm's rules that paper can honour, and remarks on the others."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from formkit.errors import InputError
from formkit.files import Json
from formkit.rules.expressions import Calculation, Expression, add_calculation
from formkit.rules.plain_words import PlainWords, worded_in
from formkit.rules.syntax import conjuncts, spelt
from formkit.rules.terms import TRUTH, Names
from formkit.spec.model import Spec
from formkit.xlsform.calculations import MAX_RULE, Calculations
from formkit.xlsform.elements import YES, Element
from formkit.xlsform.from_xpath import Rewriter
from formkit.xlsform.remarks import UnprintableError
from formkit.xlsform.typed import TRUE, Value, among, as_kind, call, compared, constant, joined, negated
from formkit.xlsform.wording import Wording
from formkit.xlsform.xpath import parse

NO = ("", "no", "false", "false()", "0")


def skip_of(element: Element, form: Calculations) -> Value:
    """A table has no sections, so a column takes over the conditions of the groups that it was in."""
    above = [group for group in element.ancestors() if group.repeat][::-1]
    skips = ((each, each.bound("relevant")) for each in (*above, element))
    return joined([Rewriter(form, each).skip(text) for each, text in skips if text], either=False)


class RuleReader:
    """`spec` is the form without its rules."""

    def __init__(self, survey: Element, spec: Spec, wording: Wording, form: Calculations) -> None:
        self._survey, self._spec, self._wording, self._form = survey, spec, wording, form
        self._names, self._added = Names(spec.slots.values()), 0
        self._rules: list[str] = []
        self._checks: list[Json] = []

    def form_keys(self, branch: dict[Element, str]) -> Json:
        """Adds each field's rules to its settings, and returns those of the form."""
        elements = list(self._survey.descendants())
        for element in elements:
            if element.fields:
                self._relevant(element)
            if element.fields and element.type == "repeat":
                self._row_count(element)
            elif element.fields and element.field_name and element.type != "note":
                self._required(element)
                self._ranking(element)
                self._constraint(element)
        for element, value in branch.items():
            self._branch(element, value)
        for element in elements:
            if element.is_calculated:
                self._calculation(element)
        keys = {"calculations": self._form.used_by(self._rules), "rules": self._checks}
        return {key: listed for key, listed in keys.items() if listed}

    def _rule(self, value: Value, repeat: Element | None, kind: type[Expression] = Expression) -> str:
        """Raises `UnprintableError` if a spec cannot hold it."""
        if len(text := value.text) > MAX_RULE:
            raise UnprintableError("it is too long")
        try:
            for settings in self._form.every[self._added :]:
                self._added += 1
                add_calculation(settings, self._names)
            kind(text, self._names, repeat.field_name if repeat else None)
        except InputError as error:
            raise UnprintableError(str(error).partition(". ")[0].rstrip(".")) from error
        self._rules.append(text)
        return text

    def _calculation(self, element: Element) -> None:
        value = self._form.result_of(element)
        try:
            if value.unknown:
                raise UnprintableError(value.unknown)
            if value.kind in (TRUTH, "time"):
                raise UnprintableError(
                    f"ODK's programs write {'a time' if value.kind == 'time' else 'a truth'} in several ways"
                )
            element.calculation = self._rule(value, element.repeat, Calculation)
            element.remark("worked out", "it is not printed, and the ODK export works it out.")
        except UnprintableError as error:
            element.remark("left empty", f"it cannot be worked out: {error}.")

    def _relevant(self, element: Element) -> None:
        if (skip := skip_of(element, self._form)).constant:
            return
        text, repeat = element.bound("relevant"), element.repeat
        try:
            rule = self._rule(skip, repeat)
        except UnprintableError as error:
            skip = as_kind(Rewriter(self._form, element).unknown(text, str(error)), TRUTH)
            rule = self._rule(skip, None)
        if skip.unknown and text:
            element.remark("not checked", f"the skip {text} is printed, but not checked: {skip.unknown}.")
        own_words = self._wording.label(element.source.get("paper_skip_note"))
        words = PlainWords(self._spec, self._names, self._spec.style.languages[0])
        if (
            text
            and not own_words
            and words.condition([rule], repeat.field_name if repeat else None)
            and words.by_name
        ):
            element.remark(
                "hard",
                f"it rests on the calculation {min(words.by_name)}. Give that a label, or say when to ask "
                "in a column paper_skip_note.",
            )
        for field in element.fields:
            if element.type == "note" and repeat:  # it stands above the table, where no rule can name a row
                field["skip_note"] = own_words or self._in_words(rule, repeat)
            else:
                field |= {"relevant": rule} | ({"skip_note": own_words} if own_words else {})

    def _in_words(self, rule: str, repeat: Element) -> Json:
        languages = worded_in(self._spec.style.languages)
        every = {code: PlainWords(self._spec, self._names, code) for code in languages}
        return {code: w.say("only_if", w.condition([rule], repeat.field_name)) for code, w in every.items()}

    def _ranking(self, element: Element) -> None:
        if element.type != "rank":
            return
        names = [spelt(field["name"]) for field in element.fields]
        for place, field in enumerate(element.fields[1:], 1):
            field["constraint"] = " and ".join(f"{names[place]} != {earlier}" for earlier in names[:place])
        whole = self._form.value_of(element, Rewriter(self._form, element, for_value=True))
        element.calculation = self._rule(whole, element.repeat, Calculation)

    def _required(self, element: Element) -> None:
        if (text := element.bound("required")).lower() in NO:
            return
        value = TRUE if text.lower() in YES else Rewriter(self._form, element).condition(text)
        try:
            if value.unknown:
                raise UnprintableError(value.unknown)
            required = self._rule(value, element.repeat) if value.constant is None else value.constant
        except UnprintableError as error:
            element.remark("not checked", f"required {text} is not checked: {error}.")
            return
        for field in element.fields if required else ():
            field["required"] = required

    def _constraint(self, element: Element) -> None:
        reader, field = Rewriter(self._form, element), element.fields[0]
        parts = [
            as_kind(reader.single(part), TRUTH) for tree in element.constraints for part in conjuncts(tree)
        ]
        if reasons := [part.unknown for part in parts if part.unknown]:
            text = element.bound("constraint")
            share = "part of " if len(reasons) < len(conjuncts(parse(text))) else ""
            element.remark("not checked", f"{share}the constraint {text} is not checked: {reasons[0]}.")
        own = joined([part for part in parts if not part.unknown], either=False)
        filtered = joined(list(self._filter(element, reader)), either=False)
        if len(f"({own.text}) and ({filtered.text})") > MAX_RULE or filtered.unknown:
            element.remark(
                "not checked", f"its choice_filter is not checked: {filtered.unknown or 'it is too long'}."
            )
            filtered = TRUE
        if (whole := joined([own, filtered], either=False)).constant is not None:
            return
        try:
            field["constraint"] = self._rule(whole, element.repeat)
        except UnprintableError as error:
            element.remark("not checked", f"the constraint is not checked: {error}.")
            return
        if filtered.constant and (
            message := self._wording.label(element.source["bind"].get("jr:constraintMsg"))
        ):
            field["message"] = message

    def _filter(self, element: Element, reader: Rewriter) -> Iterator[Value]:
        """Paper shows all choices, so one that a tablet would not have offered is flagged."""
        if not element.filters:
            return
        groups: dict[str, tuple[Value, list[str]]] = {}
        for option, choice in element.choices.items():
            tried = replace(reader, choice=choice)
            offered = joined([as_kind(tried.single(part), TRUTH) for part in element.filters], either=False)
            groups.setdefault(offered.text, (offered, []))[1].append(option)
        own = Value(ast.Name(spelt(element.field_name)), "text", element)
        for offered, options in groups.values():
            yield joined([negated(among(own, options)), offered], either=True)._replace(
                unknown=offered.unknown
            )

    def _row_count(self, repeat: Element) -> None:
        """A row too few is a person left out."""
        if not (text := repeat.row_count) or text.isdecimal():
            return
        wanted = as_kind(Rewriter(self._form, repeat).whole(text), "number")
        rows = call("count", "number", Value(ast.Name(spelt(repeat.field_name)), "text"))
        skips = [skip_of(each, self._form) for each in (repeat, *repeat.ancestors()) if each.parent]
        try:
            if wanted.unknown:
                raise UnprintableError(wanted.unknown)
            applies = joined([*skips, _skip_of_rows(repeat, self._form)], either=False)
            check = joined([negated(applies), compared(rows, ast.Eq, wanted)], either=True)
            if wanted.constant is None and check.constant is None:
                self._checks.append({"check": self._rule(check, None)})
        except UnprintableError as error:
            repeat.remark("not checked", f"the number of filled rows is not compared with {text}: {error}.")

    def _branch(self, element: Element, value: str) -> None:
        """A sheet that belongs to another branch lacks questions."""
        reader = Rewriter(self._form, self._survey, for_value=True)
        own = self._form.value_of(element, Rewriter(self._form, element, for_value=True))
        if (
            not own.unknown
            and (check := compared(reader.as_on_a_tablet(own), ast.Eq, constant(value))).constant is None
        ):
            message = f"this paper is only for {element.name} = {value}"
            self._checks.append({"check": self._rule(check, None), "message": message})


def _skip_of_rows(repeat: Element, form: Calculations) -> Value:
    """When each row must hold something: the condition that all columns have, if one has no other."""
    asked = (inner for inner in repeat.descendants() if inner.fields and inner.type != "note")
    every = (
        conjuncts(skip.node) if skip.constant is None else [] for skip in (skip_of(e, form) for e in asked)
    )
    columns = [
        {text: part for part in parts if "row()" not in (text := ast.unparse(part))} for parts in every
    ]
    fewest = min(columns, key=len)
    if not all(fewest.keys() <= own.keys() for own in columns):
        raise UnprintableError("a row may rightly stay empty")
    return joined([Value(node, TRUTH) for node in fewest.values()], either=False)
