from reader import api
from reader.outcomes import Unread
from reader.pages.reasons import PRINT_ASTRAY
from reader.sheets.join_pages import join_into_sheets
from reader.store.database import Store
from tests.support.bench import FILLED, PHONE, TWO_PAGES, Bench

THREE_PAGES = TWO_PAGES | {
    "fields": [
        *TWO_PAGES["fields"],
        {"type": "page_break"},
        {"type": "digits", "name": "school", "length": 6},
    ]
}


def uncoded(capture):
    return capture._replace(code=None)


def suspect(bench, *sheet_pages):
    """How alike two hands must be to raise a suspicion is tested with the reading."""
    with Store(bench.out) as store, store.writing():
        for sheet_page in sheet_pages:
            for other in set(sheet_pages) - {sheet_page}:
                store.insert("possible_duplicates", sheet_page=sheet_page, other=other)
        join_into_sheets(store, list(sheet_pages))


def test_a_suspected_duplicate_is_settled_before_its_values(bench, reviewers):
    first, second = bench.add(doubtful=[PHONE]), bench.add(doubtful=[PHONE])
    suspect(bench, first, second)
    (a,) = reviewers(bench.out, "A")
    assert a.work() == {"duplicate": 2}
    a("pair", earlier=first, later=second, same=True)
    assert ([row["status"] for row in bench.table("pages")], a.work()) == (
        ["read", "duplicate"],
        {"check": 1},
    )
    assert a.post("pair", earlier=first, later=second, same=False).status_code == 409
    a("undo")
    a("pair", earlier=first, later=second, same=False)
    assert ([row["status"] for row in bench.table("pages")], a.work()) == (["read", "read"], {"check": 2})


def test_undoing_the_middle_of_a_chain_of_duplicates_keeps_the_rest(bench, reviewers):
    first, second, third = (bench.add() for _ in range(3))
    suspect(bench, first, second, third)
    (a,) = reviewers(bench.out, "A")
    a("pair", earlier=second, later=third, same=True)
    a("pair", earlier=first, later=second, same=True)
    assert [row["sheet"] for row in bench.table("pages")] == [first] * 3
    a("undo")
    assert [row["sheet"] for row in bench.table("pages")] == [first, second, second]
    a("split", sheet_page=second)
    assert [row["sheet"] for row in bench.table("pages")] == [first, second, third]


def test_photocopied_pages_are_joined_by_a_person_and_stay_so_in_a_merge(tmp_path, reviewers):
    bench = Bench(tmp_path, TWO_PAGES)
    fronts = [bench.add_page({"house": house}, ink=ink) for ink, house in enumerate(("111111", "222222"), 5)]
    backs = [bench.add_page({"clinic": c}, page=2, ink=ink) for ink, c in enumerate(("333333", "444444"), 7)]
    (a,) = reviewers(bench.out, "A")
    assert a.work() == {"loose": 4}
    assert [page["sheet_page"] for page in a("candidates", sheet_page=fronts[0])["candidates"]] == backs
    assert a.post("join", sheet_page=fronts[0], other=fronts[1]).status_code == 409
    a("join", sheet_page=fronts[0], other=backs[1])
    a("join", sheet_page=backs[0], other=fronts[1])
    joined = [(fronts[0], "111111", "444444"), (fronts[1], "222222", "333333")]
    assert [(row["sheet"], row["house"], row["clinic"]) for row in bench.table("survey")] == joined
    assert a.work() == {}
    api.merge(bench.out, tmp_path / "merged")
    with api.Results(tmp_path / "merged") as merged:
        assert [
            (s.id, s.entries["house"].value, s.entries["clinic"].value) for s in merged.sheets()
        ] == joined


def test_a_chain_of_joins_makes_one_sheet(tmp_path, reviewers):
    bench = Bench(tmp_path, THREE_PAGES)
    values = {"house": "111111", "clinic": "222222", "school": "333333"}
    one, two, three = (bench.add_page(values, page=page, edit=uncoded) for page in (1, 2, 3))
    (a,) = reviewers(bench.out, "A")
    a("join", sheet_page=three, other=two)
    a("join", sheet_page=two, other=one)
    (row,) = bench.table("survey")
    assert row.items() >= values.items()
    a("undo")
    assert [row["sheet"] for row in bench.table("pages")] == [one, two, two]
    a("join", sheet_page=one)
    assert a.work() == {"loose": 1}


def test_a_correction_made_on_a_duplicate_survives_its_folding(bench, reviewers):
    first, second = bench.add(), bench.add(FILLED)
    (a,) = reviewers(bench.out, "A")
    a.correct(second, PHONE, "9000000001")
    suspect(bench, first, second)
    a("pair", earlier=first, later=second, same=True)
    assert bench.states() == [("9000000001", "verified")]


def test_a_page_to_be_scanned_again_leaves_the_queue_and_keeps_its_reason(bench, reviewers):
    id = bench.take(Unread("failed", PRINT_ASTRAY), "blurred.jpg")
    (a,) = reviewers(bench.out, "A")
    a("dismiss", id=id, again=True)
    (row,) = bench.table("pages")
    assert (a.work(), row["status"], "out of place" in row["reason"]) == ({}, "failed", True)


def test_a_possible_duplicate_is_named_by_its_file(bench, reviewers):
    first, second = bench.add(name="monday.pdf"), bench.add(name="friday.pdf")
    suspect(bench, first, second)
    (a,) = reviewers(bench.out, "A")
    assert "monday.pdf" in a("sheet", sheet_page=second)["pages"][0]["note"]
    assert "monday.pdf" in a("value", sheet_page=second, field=PHONE)["reason"]
