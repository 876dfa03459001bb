from formkit.readings import Reading
from reader.office.replies import replies_to
from reader.recognition.reasons import BLURRED
from reader.review.languages import ENGLISH
from reader.store.database import Store
from tests.support.bench import Bench, rereading

TALL = {
    "id": "tall",
    "fields": [
        {"type": "digits", "name": "head", "length": 10},
        {"type": "text", "name": "notes", "lines": 20},
        {"type": "digits", "name": "foot", "length": 10},
    ],
}


def test_a_sender_is_told_where_the_photo_is_blurred_until_a_better_one_comes(tmp_path):
    bench, values = Bench(tmp_path, TALL), {"head": "1234509876", "foot": "4560987123"}
    blurred = {at: Reading({digit: 1.0}, BLURRED) for at, digit in enumerate("456")}
    first = bench.add_page(values, edit=rereading(bench, "foot", blurred))
    with Store(bench.out) as store:
        (reply,) = replies_to(store, [first], "A", "1", ENGLISH)
        assert (reply["state"], reply["lines"]) == ("again", ["Too blurred at the foot: take it again."])
        second = bench.add_page(values)
        assert [reply["state"] for reply in replies_to(store, [first, second], "A", "2", ENGLISH)] == [
            "done"
        ] * 2
