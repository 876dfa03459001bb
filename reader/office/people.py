"""Invites people by name, lets each in once, and puts them out."""

import time
from dataclasses import dataclass, field

import numpy as np
import zxingcpp

from formkit.errors import InputError
from formkit.files import Json
from formkit.typed_text import same
from reader.office.roles import ROLES
from reader.review.operators import known_name
from reader.review.request import Request
from reader.review.service import Service
from reader.store.database import Store
from reader.store.passes import INVITATION, SESSION, Pass, find_pass, issue, valid_passes, withdraw

INVITATION_SECONDS = 3600
SESSION_SECONDS = 30 * 86_400
LONGEST_NAME = 60
PRESENT_SECONDS = 90
"""An open page calls at least once a minute."""


@dataclass
class People:
    service: Service
    heard: dict[str, float] = field(default_factory=dict)

    def holder_of(self, session: str) -> Pass | None:
        """It is looked up for each request, so that putting someone out holds at once."""
        if found := self.service.quick.do(find_pass, SESSION, session) if session else None:
            self.heard[found.name] = time.monotonic()
        return found

    def sign_in(self, invitation: str) -> str | None:
        """The secret of a new session, unless the invitation is used, expired or withdrawn."""
        return self.service.quick.do(_sign_in, invitation)

    def invite(self, request: Request) -> tuple[str, str]:
        """The person's name, and the secret of an invitation that replaces any earlier one of theirs."""
        if (role := request.text("role")) not in ROLES:
            raise InputError(f'There is no role "{role}". Use one of: {", ".join(ROLES)}.')
        if not request.text("name").strip():
            raise InputError("Type the person's name.")
        return self.service.quick.do(_invite, request.text("name")[:LONGEST_NAME], role)

    def put_out(self, request: Request) -> Json:
        self.service.quick.do(withdraw, name := request.text("name"))
        self.service.leases.release(name)
        self.heard.pop(name, None)
        return {}

    def listed(self) -> list[Json]:
        people: dict[str, Json] = {}
        for each in self.service.quick.do(valid_passes):
            here = each.name in self.heard and time.monotonic() - self.heard[each.name] < PRESENT_SECONDS
            person = people.setdefault(each.name, {"name": each.name, "role": each.role, "here": here})
            person[each.kind] = each.expires
        return list(people.values())


def _sign_in(store: Store, secret: str) -> str | None:
    with store.noting():
        if (invitation := find_pass(store, INVITATION, secret)) is None:
            return None
        withdraw(store, invitation.name, INVITATION)
        return issue(store, SESSION, invitation.name, invitation.role, SESSION_SECONDS)


def _invite(store: Store, typed: str, role: str) -> tuple[str, str]:
    name = next(
        (each.name for each in valid_passes(store) if same(each.name, typed)), known_name(store, typed)
    )
    with store.noting():
        withdraw(store, name, INVITATION)
        return name, issue(store, INVITATION, name, role, INVITATION_SECONDS)


def qr_rows(text: str) -> list[str]:
    """Its modules, with 1 for a dark one."""
    symbol = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="M")
    modules = np.array(zxingcpp.write_barcode_to_image(symbol))
    return ["".join("0" if module else "1" for module in row) for row in modules]
