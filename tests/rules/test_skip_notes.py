import json
from itertools import product
from pathlib import Path
from random import Random
from string import Formatter

import pytest

from formkit.fields import Question
from formkit.fields.nesting import walk
from formkit.rules import plain_words
from formkit.rules.expressions import Expression
from formkit.rules.skip_notes import skips_of
from formkit.rules.terms import Names
from tests.rules.test_rules import FIELDS, reasons, spec_of


def ask(name, relevant="", options=("yes", "no"), **more):
    options = [{"value": value, "label": value.title()} for value in options]
    return {"type": "choice", "name": name, "options": options, **more} | (
        {"relevant": relevant} if relevant else {}
    )


def printed(spec, language="en", *, numbered=True):
    questions = [field for _, field in walk(spec.children) if isinstance(field, Question)]
    skips = skips_of(spec, {field: str(n) for n, field in enumerate(questions, 1) if numbered})
    return {f.name: tuple(label and label[language] for label in skip) for f, skip in skips.items()}


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("sex != 'f'", "“Sex” is not f"),
        (
            "not (age < 15 or age > 49) and सहमति",
            "“Age” is at least 15 and “Age” is at most 49 and “सहमति” = Yes",
        ),
        ("(sex == 'f' or sex == 'm') and filled(note)", "“Sex” = f / m and “Note” is filled in"),
        (
            "not selected(crops, 'rice') and not selected(crops, 'dal')",
            "“Crops” does not include rice or dal",
        ),
        (
            "age % 3 == 0 or (count(crops) > 1 and weight != '')",
            "“Age” is a multiple of 3 or (the count of “Crops” > 1 and “Weight” is filled in)",
        ),
        ("${first-visit} - born > 28", "the days from “Born” to “First-visit” > 28"),
        ("young == '1'", "“Age” < 5"),
        ("child == '1' or adult == '1'", "She is a child or an adult"),
    ],
)
def test_any_condition_is_put_into_words(rule, words):
    calculations = [
        {"name": "young", "value": "'1' if age < 5 else '0'"},
        {"name": "child", "label": "She is a child", "value": "'1' if age < 12 else '0'"},
        {"name": "adult", "label": "She is an adult", "value": "'1' if age >= 18 else '0'"},
    ]
    spec = spec_of(*FIELDS, ask("last", rule), calculations=calculations)
    assert printed(spec, numbered=False) == {"last": (f"Only if {words}", "")}


def test_a_broken_rule_is_told_with_labels():
    spec = spec_of(ask("a", label="Married?"), ask("b", "a == 'yes'", label="Spouse at home?"))
    assert reasons(spec, {"a": "no", "b": "no"})["b"] == (
        "“Spouse at home?” is filled in, but should have been skipped unless “Married?” = Yes"
    )


def test_an_answer_that_settles_what_follows_says_where_to_go():
    days = {"type": "number", "name": "days", "max": 7}
    spec = spec_of(
        ask("ill", options=("yes", "no", "unsure")),
        ask("treated", "ill == 'yes'"),
        ask("paid", "treated == 'yes'"),
        days,
        {"type": "group", "name": "food", "relevant": "days > 0", "fields": [ask("bought"), ask("given")]},
        ask("again", "ill != 'no' and days < 3"),
    )
    assert printed(spec) == {
        "ill": ("", "If No or Unsure, go to 4"),
        "treated": ("", "If No, go to 4"),
        "days": ("", "If 0, go to 7"),
        "again": ("Only if Q1 is not No and Q4 < 3", ""),
    }


def test_a_run_with_one_condition_says_it_once_in_each_language():
    run = [ask(name, "a == 'yes'") for name in "cde"]
    spec = spec_of(ask("a"), ask("b"), *run, ask("f"), languages=["hi", "en"])
    assert printed(spec) == {"c": ("Only if Q1 = Yes; otherwise go to 6", "")}
    assert printed(spec, "hi") == {"c": ("केवल तब जब प्र.1 = Yes; नहीं तो 6 पर जाएँ", "")}


def test_each_language_has_each_phrase():
    phrases = json.loads(Path(plain_words.__file__).with_name("phrases.json").read_bytes())
    gaps = [
        {k: {part[1] for part in Formatter().parse(t)} - {None} for k, t in p.items()}
        for p in phrases.values()
    ]
    assert all(each == gaps[0] for each in gaps)


def follow(notes, answers):
    """The questions that someone reaches who does just what the paper says."""
    given, at = {}, 1
    while at <= len(answers):
        before, after = notes.get(f"q{at}", ("", ""))
        condition, _, otherwise = before.removeprefix("Only if ").partition("; otherwise ")
        for old, new in ((" is not ", " != "), (" = ", " == "), ("Yes", "'yes'"), ("No", "'no'")):
            condition = condition.replace(old, new)
        if condition and not eval(condition, {f"Q{n}": given.get(n, "") for n in range(at)}):
            go = otherwise
        else:
            given[at] = answers[at - 1]
            other = "If No" if given[at] == "yes" else "If Yes"
            go = next((line for line in after.splitlines() if not line.startswith(other)), "")
        at = at + 1 if not go else len(answers) + 1 if go.endswith("blank") else int(go.split()[-1])
    return given


@pytest.mark.parametrize("seed", range(40))
def test_whoever_follows_the_paper_asks_just_what_applies(seed):
    random, rules = Random(seed), [""]
    for number in range(2, 8):
        about = random.sample(
            range(max(1, number - 3), number), min(number - 1, random.choice([0, 1, 1, 1, 2]))
        )
        parts = [f"q{n} {random.choice(['==', '==', '!='])} '{random.choice(['yes', 'no'])}'" for n in about]
        rules.append(
            rules[-1] if random.random() < 0.35 else random.choice([" and ", " and ", " or "]).join(parts)
        )
    spec = spec_of(*(ask(f"q{number}", rule) for number, rule in enumerate(rules, 1)))
    notes, conditions = printed(spec), [Expression(rule or "true", Names.of(spec)) for rule in rules]
    for answers in product(("yes", "no"), repeat=len(rules)):
        values = {}
        for number, condition in enumerate(conditions, 1):
            values[f"q{number}"] = answers[number - 1] if condition.holds(values) else ""
        assert {f"q{n}": a for n, a in follow(notes, answers).items()} == {
            q: a for q, a in values.items() if a
        }
