import json

import pytest

from formkit.checker import parse_spec
from formkit.designer.renaming import renamed
from formkit.errors import InputError

SPEC = {
    "id": "loans",
    "fields": [
        {"type": "choice", "name": "kind", "options": [{"value": "new"}, {"value": "old"}]},
        {"type": "choice", "name": "member", "options": [{"value": "new"}, {"value": "old"}]},
        {"type": "matrix", "name": "rate", "questions": [{"name": "wait"}], "options": [{"value": "good"}]},
        {
            "type": "table",
            "name": "loans",
            "rows": 2,
            "columns": [
                {"type": "number", "name": "amount", "max": 99, "relevant": "kind == 'new'"},
                {"type": "checkbox", "name": "paid"},
            ],
            "totals": ["amount"],
        },
    ],
    "rules": [{"check": "amount_total >= sum(loans.amount) or member == 'new' or rate_wait == 'good'"}],
    "indicators": [
        {"name": "lent", "table": "loans", "sum": "amount"},
        {"name": "repaid", "table": "loans", "where": "paid", "out_of": "lent"},
    ],
}


@pytest.mark.parametrize(
    ("keys", "name", "words"),
    [
        (["fields", 3, "columns", 0], "rupees", "rupees_total >= sum(loans.rupees) or member == 'new'"),
        (["fields", 3], "credit", "amount_total >= sum(credit.amount)"),
        (["fields", 0, "options", 0], "fresh", "kind == 'fresh'"),
        (["fields", 0, "options", 0], "fresh", "member == 'new'"),
        (["fields", 2, "questions", 0], "queue", "rate_queue == 'good'"),
        (["fields", 2, "options", 0], "fine", "rate_wait == 'fine'"),
        (["fields", 1], "or", "or ${or} == 'new' or"),
        (["indicators", 0], "given", '"out_of": "given"'),
    ],
)
def test_what_refers_to_a_name_follows_it(keys, name, words):
    after = renamed(SPEC, keys, name)
    assert words in json.dumps(after)
    parse_spec(after)


@pytest.mark.parametrize(
    ("keys", "name", "cause"),
    [
        (["fields", 0], "Member", "already"),
        (["fields", 0], "paid", "already"),
        (["fields", 3, "columns", 1], "kind", "already"),
        (["fields", 0, "options", 0], "old", "already"),
        (["fields", 0], "", "Type a name"),
        (["fields", 0], "a/b", "letters, digits"),
        (["fields", 9], "a", "no longer"),
    ],
)
def test_a_name_that_would_change_a_rules_meaning_is_refused(keys, name, cause):
    with pytest.raises(InputError, match=cause):
        renamed(SPEC, keys, name)


def test_a_column_may_share_the_name_of_a_field_that_its_rules_do_not_use():
    assert renamed(SPEC, ["fields", 3, "columns", 1], "member")["rules"] == SPEC["rules"]
