"""ODK Central, by its REST API and OpenRosa."""

from contextlib import suppress
from urllib.parse import quote

from formkit.errors import InputError
from formkit.files import Json
from reader.exports.odk_forms import OdkForm
from reader.sending.base import SendOptions
from reader.sending.connection import StoppedError
from reader.sending.openrosa import FINGERPRINT, XLSX, OdkServer
from reader.store.exported import ServerForm


class Central(OdkServer):
    title = "ODK Central"

    @classmethod
    def place(cls, address: str, options: SendOptions) -> str:
        if options.project is None:
            raise InputError(
                "Which project? Give --project its number, which follows /projects/ in its address."
            )
        return f"{address}/projects/{options.project}"

    @property
    def _project(self) -> str:
        return f"/v1/projects/{self.options.project}"

    def _form(self, id: str) -> str:
        return f"{self._project}/forms/{quote(id, safe='')}"

    def log_in(self, secret: str) -> None:
        if not self.options.user:
            raise InputError("Give --user the e-mail address that you log in to Central with.")
        login = {"email": self.options.user.strip(), "password": secret}
        self.connection.authorize(
            "Bearer", self.connection.json("POST", "/v1/sessions", "the login", json=login)["token"]
        )

    def log_out(self) -> None:
        with suppress(InputError, StoppedError):  # it ends by itself within a day
            self.connection.call("DELETE", "/v1/sessions/current", repeatable=False)

    def _get(self, path: str, doing: str) -> Json | None:
        response = self.connection.call("GET", path)
        return None if response.status_code == 404 else dict(self.connection.parsed(response, doing))

    def find(self, form: OdkForm) -> str | None:
        every = self.connection.json(
            "GET", f"{self._project}/forms", f"to open project {self.options.project}"
        )
        return next((each["xmlFormId"] for each in every if each["xmlFormId"] == form.structure["id"]), None)

    def published(self, form: OdkForm, id: str | None, older: set[str]) -> ServerForm:
        version = self.options.odk_version or str(form.structure.get("version", ""))
        if id is None:
            id = self._upload(f"{self._project}/forms", form, publish="true")["xmlFormId"]
            self.note_published(form, str(id))
            return ServerForm(str(id), version)
        if (there := self._get(self._form(id), f"to show {id}")) is None:
            raise InputError(
                f"Project {self.options.project} has no form {id}. Give --odk-id the id that it has."
            )
        if there["state"] == "closed":
            raise InputError(
                f"{id} is closed on Central. Open it in the project's Form Access, and send again."
            )
        versions = [
            v["version"] for v in self.connection.json("GET", f"{self._form(id)}/versions", f"to show {id}")
        ]
        if version not in versions:
            self._publish_version(form, id, version, there["version"], versions)
        return ServerForm(id, version)

    def _publish_version(
        self, form: OdkForm, id: str, version: str, current: str, versions: list[str]
    ) -> None:
        """Someone else's form, or their unpublished draft, is never replaced."""
        if (id, version) != (form.structure["id"], form.template.fingerprint) or not FINGERPRINT.fullmatch(
            current
        ):
            raise InputError(
                f'Central has {id}, but not its version "{version}". If one of its versions has the same '
                f"questions, give that with --odk-version: {', '.join(versions) or 'but none is published'}."
            )
        draft = self._get(f"{self._form(id)}/draft", f"to show {id}")
        if draft and draft["version"] != version:
            raise InputError(
                f"{id} has an unpublished draft on Central. Publish or delete it, and send again."
            )
        if not draft:
            self._upload(f"{self._form(id)}/draft", form)
        self.connection.json("POST", f"{self._form(id)}/draft/publish", f"to publish {id}", repeatable=False)
        self.note_published(form, id)

    def _upload(self, path: str, form: OdkForm, **query: str) -> Json:
        answer: Json = self.connection.json(
            "POST", path, f"to publish {form.template.id}", repeatable=False,
            params={"ignoreWarnings": "true", **query}, headers={"Content-Type": XLSX},
            data=self.workbook(form),
        )  # fmt: skip
        return answer

    def names(self, form: ServerForm, first_id: str | None) -> dict[str, str]:
        return {"id": form.id, **({"version": form.version} if form.version else {})}

    def current(self, form: str, first_id: str) -> str | None:
        found = self._get(
            f"{self._form(form)}/submissions/{quote(first_id, safe='')}", "to show a submission"
        )
        return str(found["currentVersion"]["instanceId"]) if found else None

    def _submission_address(self, form: str) -> str:
        return f"{self.connection.address}{self._project}/submission"
