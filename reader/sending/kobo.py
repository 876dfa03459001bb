"""KoboToolbox. Its API keeps forms as assets, and a host beside it takes their submissions."""

import json
import time
from collections.abc import Iterator
from itertools import count
from urllib.parse import quote, urlsplit

from formkit.errors import InputError
from formkit.files import Json
from reader.exports.odk_forms import OdkForm
from reader.exports.submissions import FIRST_ID, VERSION
from reader.sending.base import SendOptions
from reader.sending.connection import Connection, StoppedError, checked_address
from reader.sending.openrosa import FINGERPRINT, XLSX, OdkServer
from reader.store.exported import ServerForm

API = "/api/v2"
AT_ONCE = 100
IMPORT_PAUSE = 1.0
"""Seconds between asking whether Kobo has taken a form in, which it does in the background."""


class Kobo(OdkServer):
    title = "KoboToolbox"

    def __init__(self, connection: Connection, options: SendOptions) -> None:
        super().__init__(connection, options)
        self._submission_addresses: dict[str, str] = {}

    def log_in(self, secret: str) -> None:
        self.connection.authorize("Token", secret.strip())

    def _asset(self, id: str) -> Json:
        doing = f"to show the project {id}. If it is gone, give --odk-id another one's id"
        return dict(self._json("GET", f"/assets/{quote(id, safe='')}/", doing))

    def _json(self, method: str, path: str, doing: str, **given: object) -> Json:
        headers = {"Accept": "application/json"}
        answer: Json = self.connection.json(method, API + path, doing, headers=headers, **given)
        return answer

    def _surveys(self) -> Iterator[Json]:
        for offset in count(0, AT_ONCE):
            query = {"q": "asset_type:survey", "limit": AT_ONCE, "offset": offset}
            yield from (page := self._json("GET", "/assets/", "to list your projects", params=query))[
                "results"
            ]
            if not page.get("next"):
                return

    def find(self, form: OdkForm) -> str | None:
        """Deploying gives a form a new id, but its project keeps the XLSForm's own in its settings."""
        assets = (self._asset(each["uid"]) for each in self._surveys())
        own = [a for a in assets if form.structure["id"] in map(_settings(a).get, ("id_string", "form_id"))]
        if len(own := [asset for asset in own if asset.get("deployment__active")] or own) > 1:
            listed = ", ".join(f"{asset['uid']} ({asset.get('name')})" for asset in own)
            raise InputError(f"Kobo has {form.template.id} several times. Give --odk-id one of: {listed}.")
        return str(own[0]["uid"]) if own else None

    def published(self, form: OdkForm, id: str | None, older: set[str]) -> ServerForm:
        asset = self._asset(id or self._import(form))
        id, version = str(asset["uid"]), str(_settings(asset).get("version", ""))
        ours = bool(form.xlsform and FINGERPRINT.fullmatch(version))
        there = {row.get("name") or row.get("$autoname") for row in asset["content"].get("survey", ())}
        lacking = [node["name"] for _, node in form.nodes if "field" in node and node["name"] not in there]
        if lacking and not ours:
            raise InputError(
                f"The project {id} on Kobo lacks these questions of {form.template.id}, and would not show "
                f"their answers: {', '.join(lacking)}. Add them there, or give --odk-id another project."
            )
        if ours and (lacking or version in older):
            asset, version = self._asset(self._import(form, asset["url"])), form.template.fingerprint
        if version == form.template.fingerprint and asset.get("deployed_version_id") != asset["version_id"]:
            change = {"active": True, "version_id": asset["version_id"]}
            method = "PATCH" if asset["has_deployment"] else "POST"
            self._json(method, f"/assets/{id}/deployment/", f"to deploy {id}", json=change, repeatable=False)
            asset = self._asset(id)
            self.note_published(form, id)
        self._open(asset)
        return ServerForm(id, asset["deployed_version_id"])

    def resumes(self, form: ServerForm) -> bool:
        """Kobo shows a project's latest questions, and so does not say which it has had before."""
        self._open(self._asset(form.id))
        return True

    def _open(self, asset: Json) -> None:
        id = asset["uid"]
        if not asset.get("deployment__active"):
            raise InputError(f"The project {id} on Kobo is a draft or archived. Deploy it, and send again.")
        self._submission_addresses[id] = (
            f"{self._submission_host(asset)}/{quote(asset['owner__username'])}/submission"
        )

    def _import(self, form: OdkForm, into: str | None = None) -> str:
        """Returns the asset's id."""
        name, doing = f"{form.structure['id']}.xlsx", f"to take in {form.template.id}"
        fields = {"library": "false", "name": name, **({"destination": into} if into else {})}
        files = {"file": (name, self.workbook(form), XLSX)}
        task = self._json("POST", "/imports/", doing, data=fields, files=files, repeatable=False)
        deadline = time.monotonic() + self.options.timeout
        while (state := self._json("GET", f"/imports/{quote(task['uid'])}/", doing))["status"] != "complete":
            if state["status"] == "error":
                raise InputError(f"Kobo refused {doing}: {state['messages'].get('error')}")
            if time.monotonic() > deadline:
                raise StoppedError("Kobo is still taking the form in. Send again in a few minutes.")
            time.sleep(IMPORT_PAUSE)
        return str(state["messages"]["updated" if into else "created"][0]["uid"])

    def _submission_host(self, asset: Json) -> str:
        """The token goes there too, so Kobo's word is taken only for its usual host beside its own."""
        if self.options.submission_url:
            return checked_address(self.options.submission_url).removesuffix("/submission")
        named = urlsplit(asset.get("deployment__data_download_links", {}).get("csv_legacy", ""))
        if not is_beside(named.hostname or "", urlsplit(self.connection.address).hostname or ""):
            raise InputError(
                f"Kobo wants submissions at {named.hostname or 'an unknown host'}. If that is the address "
                "that your tablets send to, give it with --submission-url."
            )
        return checked_address(f"{urlsplit(self.connection.address).scheme}://{named.netloc}")

    def names(self, form: ServerForm, first_id: str | None) -> dict[str, str]:
        return {
            "root": form.id,
            "id": form.id,
            VERSION: form.version,
            **({FIRST_ID: first_id} if first_id else {}),
        }

    def current(self, form: str, first_id: str) -> str | None:
        either = [{f"meta/{FIRST_ID}": first_id}, {"_uuid": first_id.removeprefix("uuid:")}]
        query = {"query": json.dumps({"$or": either}), "fields": '["_uuid"]'}
        found = self._json("GET", f"/assets/{form}/data/", "to show a submission", params=query)["results"]
        return f"uuid:{found[0]['_uuid']}" if found else None

    def _submission_address(self, form: str) -> str:
        return self._submission_addresses[form]


def is_beside(host: str, own: str) -> bool:
    """Whether it is the same host, or kc.DOMAIN or kc-NAME.DOMAIN beside NAME.DOMAIN."""
    name, _, domain = own.partition(".")
    return host == own or ("." in domain and host in (f"kc.{domain}", f"kc-{name}.{domain}"))


def _settings(asset: Json) -> Json:
    return dict((asset.get("content") or {}).get("settings") or {})
