from tests.support.bench import FILLED, PHONE, rereading


def tiles(person, symbol, **options):
    return person("cells", kind="digit", symbol=symbol, **{"doubtful": True, **options})["cells"]


def answer(person, cells, truth):
    return person("fix", cells=[cell | {"symbol": truth[cell["index"]]} for cell in cells])


def test_a_flagged_value_stays_flagged_until_each_of_its_boxes_was_seen(bench, reviewers):
    """The reader is unsure of one digit, and wrongly sure of another."""
    bench.add_page(FILLED, edit=rereading(bench, PHONE, {3: {"6": 0.6, "0": 0.4}}))
    (a,) = reviewers(bench.out, "A")
    answer(a, tiles(a, "6"), "9870543280")
    assert bench.states() == [("9870543210", "review")]
    for digit in "0123456789":
        answer(a, tiles(a, digit), "9870543280")
    assert bench.states() == [("9870543280", "verified")]


def test_the_rules_are_checked_again_after_a_fix(bench, reviewers):
    bench.add()
    (a,) = reviewers(bench.out, "A")
    answer(a, tiles(a, "9", doubtful=False), [""])
    assert bench.states() == [("876543210", "review")]


def test_a_wavering_box_of_an_unflagged_value_is_shown_too(bench, reviewers):
    bench.add_page(FILLED, edit=rereading(bench, PHONE, {6: {"3": 0.99, "5": 0.01}}))
    bench.add(copy=2)
    (a,) = reviewers(bench.out, "A")
    assert (a.work(), [cell["index"] for cell in tiles(a, "3")], tiles(a, "4")) == ({}, [6], [])


def test_two_people_on_two_digits_of_one_number_are_both_saved(bench, reviewers):
    bench.add_page(FILLED, edit=rereading(bench, PHONE, {5: {"4": 0.6, "1": 0.4}, 6: {"3": 0.6, "8": 0.4}}))
    a, b = reviewers(bench.out, "A", "B")
    threes, fours = tiles(a, "3"), tiles(b, "4")
    answer(a, threes, "9876518210")
    answer(b, fours, "9876518210")
    assert bench.states()[0][0] == "9876518210"


def test_a_tile_that_someone_else_decided_does_not_cost_the_others(bench, reviewers):
    first, _ = bench.add(doubtful=[PHONE]), bench.add(doubtful=[PHONE])
    a, b = reviewers(bench.out, "A", "B")
    zeros = tiles(a, "0")
    b.correct(first, PHONE, "9000000001")
    assert len(answer(a, zeros, "9876543217")["saved"]) == 1
    assert [value for value, _ in bench.states()] == ["9000000001", "9876543217"]


def test_the_grid_is_advised_only_if_it_has_work(bench, reviewers):
    phones = {f"members[{row}].phone": f"987654321{row}" for row in (1, 2, 3)}
    for _ in range(10):
        bench.add(FILLED | phones, doubtful=phones)
    a, b = reviewers(bench.out, "A", "B")
    assert a("grid-helps")["helps"]
    while item := a.next():
        a.answer(item, text=item["value"])
    after = 0
    while after is not None:
        after = b("reopen", of="A", after=after, goes_on=after > 0)["after"]
    assert (b.work(), b("grid-helps")["helps"]) == ({"check": 30}, False)
    while b("undo")["more"]:
        pass
    assert b.work() == {}, "one undo takes back the whole reopening"
