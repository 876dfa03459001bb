import keyring
import pytest
from keyring.backend import KeyringBackend

from reader import api
from tests.support.clinic import CLINIC, mapped, session
from tests.support.desk import Desk
from tests.support.servers import SECRET, USER, Dhis2, cut_connection, refuse


@pytest.fixture
def clinic(tmp_path):
    desk = Desk(tmp_path, CLINIC)
    desk.first = desk.add(session(("f", 9, 110, 5), ("f", 30, 140, 1)))
    desk.second = desk.add(session(("m", 9, 100, 2), centre="Atri", visit="2026-03-02"))
    desk.mapping = mapped(desk)
    return desk


def send(desk, server, **more):
    url = f"{server.url}/dhis/dhis-web-dashboard/index.html#/"
    with api.Results(desk.out) as results:
        return results.send(api.SendOptions("dhis2", url, mapping=desk.mapping, **more), SECRET)


def test_figures_go_once_and_are_corrected_when_they_fall_or_vanish(clinic, pauses):
    with Dhis2() as server:
        server.before, server.after = [lambda: refuse(429, "", {"Retry-After": "7"})], [cut_connection]
        assert send(clinic, server, user=USER).counts["new figures sent"] == 11
        assert (server.values["202602 Gaya SAMcases OnlyFemale"], len(server.values), pauses) == (
            "1",
            11,
            [7, 3],
        )
        assert not send(clinic, server).counts
        clinic.correct(clinic.first, "children[1].muac", "130")
        clinic.void(clinic.second)
        assert send(clinic, server).counts["corrected figures sent"] == 7
    assert server.values == {
        "202602 Gaya Sachetsgive": "6",
        "202602 Gaya Screened FemaleOlder": "1",
        "202602 Gaya Screened FemaleToddl": "1",
        "202602 Gaya Sessions": "1",
    }


def test_a_figure_that_arrived_unconfirmed_is_taken_back_when_it_vanishes(clinic):
    with Dhis2() as server:
        server.after = [cut_connection] * 6
        assert send(clinic, server, period="2026-03").stopped and server.values
        clinic.void(clinic.second)
        assert send(clinic, server, period="2026-03").complete
    assert server.values == {}


@pytest.mark.parametrize("old", [False, True])
def test_a_conflict_is_named_also_within_a_200_and_sent_again_later(clinic, old):
    with Dhis2(old=old) as server:
        server.locked = {"SAMcases000"}
        report = send(clinic, server, period="2026-02")
        assert report.refused == [
            ("SAM cases, Female, Gaya, 2026-02", "Data is already approved (SAMcases000)")
        ]
        assert report.counts["new figures sent"] == 5
        server.locked = set()
        assert send(clinic, server, period="2026-02").counts.total() == 1


def test_a_secret_is_remembered_for_one_server_and_one_user(monkeypatch):
    class Memory(KeyringBackend):
        priority, kept = 0, {}

        def get_password(self, *entry):
            return self.kept.get(entry)

        def set_password(self, service, user, secret):
            self.kept[service, user] = secret

    monkeypatch.setattr(keyring.core, "_keyring_backend", Memory())
    monkeypatch.delenv("FORMKIT_SECRET", raising=False)
    api.save_secret(api.SendOptions("dhis2", "https://one.invalid/", "asha"), SECRET)
    assert api.saved_secret(api.SendOptions("dhis2", "One.invalid/api/me", "asha")) == SECRET
    assert api.saved_secret(api.SendOptions("dhis2", "https://two.invalid", "asha")) is None
    assert api.saved_secret(api.SendOptions("dhis2", "https://one.invalid", "bina")) is None
