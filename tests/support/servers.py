"""Stand-ins for ODK Central, KoboToolbox and DHIS2 on loopback, after their published APIs and source."""

import io
import json
import logging
import socket
import threading
from base64 import b64encode
from dataclasses import dataclass, field
from xml.etree import ElementTree

import openpyxl
from flask import Flask, Response, abort, make_response, request
from werkzeug.serving import make_server

USER, SECRET = "asha", "s3cret-0f-the-test"
OPENROSA = (
    '<OpenRosaResponse xmlns="http://openrosa.org/http/response"><message>{}</message></OpenRosaResponse>'
)


def refuse(status, message, headers=()):
    abort(make_response({"message": message}, status, headers))


def openrosa(status, message):
    return Response(OPENROSA.format(message), status, content_type="text/xml")


def cut_connection():
    request.environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)


def xlsform(data):
    """Its settings, and the rows of its survey."""
    book = openpyxl.load_workbook(io.BytesIO(data))
    settings, survey = (list(book[name].values) for name in ("settings", "survey"))
    return dict(zip(*settings, strict=True)), [dict(zip(survey[0], row, strict=True)) for row in survey[1:]]


class StandIn:
    """`before` and `after` list what happens round each next request that brings data: None or a function."""

    def __init__(self):
        self.app, self.lock = Flask(__name__), threading.Lock()
        self.before, self.after, self.requests = [], [], []
        self.app.before_request(lambda: self.requests.append((request.method, request.path)))

    def __enter__(self):
        logging.getLogger("werkzeug").setLevel(logging.CRITICAL)
        self._server = make_server("127.0.0.1", 0, self.app, threaded=True)
        self.url = f"http://127.0.0.1:{self._server.port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def route(self, method, path, view, *, brings_data=False):
        def guarded(**parts):
            self.check_login()
            request.get_data(parse_form_data=not request.is_json and bool(request.files))
            self._mishap(self.before, brings_data)
            with self.lock:
                answer = view(**parts)
            self._mishap(self.after, brings_data)
            return answer

        self.app.add_url_rule(path, f"{method} {path}", guarded, methods=[method])

    def _mishap(self, queue, due):
        if due and queue and (mishap := queue.pop(0)):
            mishap()

    def check_login(self):
        if request.headers.get("Authorization") not in self.logins:
            refuse(401, "Could not authenticate with the provided credentials.")


@dataclass
class Record:
    """One submission, with each of its versions."""

    form: str
    versions: list[bytes]
    pictures: dict[str, bytes] = field(default_factory=dict)

    @property
    def ids(self):
        return [ElementTree.fromstring(xml).findtext("meta/instanceID") for xml in self.versions]

    def text(self, path):
        return ElementTree.fromstring(self.versions[-1]).findtext(path)

    def edit(self):
        """As someone does in the browser."""
        self.versions.append(self.versions[-1].replace(self.ids[-1].encode(), b"uuid:by-hand"))


class OdkStandIn(StandIn):
    def __init__(self):
        super().__init__()
        self.records = []

    def posted(self):
        if request.headers.get("X-OpenRosa-Version") != "1.0" or "xml_submission_file" not in request.files:
            abort(openrosa(400, "It is no OpenRosa request."))
        files = {name: file.read() for name, file in request.files.items()}
        root = ElementTree.fromstring(xml := files.pop("xml_submission_file"))
        return xml, root, files


class Central(OdkStandIn):
    """After lib/resources/submissions.js and forms.js of getodk/central-backend. It has one project."""

    def __init__(self):
        super().__init__()
        self.logins, self.forms = set(), {}
        self.app.post("/v1/sessions")(self.log_in)
        self.route("DELETE", "/v1/sessions/current", lambda: self.logins.clear() or {"success": True})
        self.route("GET", forms := "/v1/projects/1/forms", lambda: [self.form(id) for id in self.forms])
        self.route("POST", forms, self.create)
        self.route("GET", f"{forms}/<id>", self.form)
        self.route(
            "GET", f"{forms}/<id>/versions", lambda id: [{"version": v} for v in self.forms[id]["all"]]
        )
        self.route(
            "GET", f"{forms}/<id>/draft", lambda id: self.forms[id].get("draft") or refuse(404, "None.")
        )
        self.route("POST", f"{forms}/<id>/draft", self.draft)
        self.route("POST", f"{forms}/<id>/draft/publish", self.publish)
        self.route("GET", f"{forms}/<id>/submissions/<first>", self.submission)
        self.route("POST", "/v1/projects/1/submission", self.submit, brings_data=True)

    def log_in(self):
        if request.json != {"email": USER, "password": SECRET}:
            refuse(401, "Could not authenticate with the provided credentials.")
        self.logins.add("Bearer session!token")
        return {"token": "session!token"}

    def form(self, id):
        form = self.forms.get(id) or refuse(404, "Could not find the resource you were looking for.")
        return {"xmlFormId": id, "version": form["all"][-1], "state": form.get("state", "open")}

    def create(self):
        settings, _ = xlsform(request.data)
        if settings["form_id"] in self.forms or request.args.get("publish") != "true":
            refuse(409, "A resource already exists with that xmlFormId.")
        self.forms[settings["form_id"]] = {"all": [settings["version"]]}
        return self.form(settings["form_id"])

    def draft(self, id):
        self.forms[id]["draft"] = {"version": xlsform(request.data)[0]["version"]}
        return {"success": True}

    def publish(self, id):
        self.forms[id]["all"].append(self.forms[id].pop("draft")["version"])
        return {"success": True}

    def submission(self, id, first):
        record = next((r for r in self.records if (r.form, r.ids[0]) == (id, first)), None) or refuse(
            404, "None."
        )
        return {"instanceId": first, "currentVersion": {"instanceId": record.ids[-1]}}

    def submit(self):
        xml, root, files = self.posted()
        if root.get("version") not in self.forms.get(form := root.get("id"), {}).get("all", ()):
            return openrosa(404, "The form or its version was not found.")
        id, replaced = root.findtext("meta/instanceID"), root.findtext("meta/deprecatedID")
        record = next((r for r in self.records if r.form == form and (replaced or id) in r.ids), None)
        if record is None and replaced:
            return openrosa(404, "The deprecatedID was not found.")
        if record is None:
            self.records.append(record := Record(form, [xml]))
        elif replaced == record.ids[-1]:
            record.versions.append(xml)
        elif (id, xml) != (record.ids[-1], record.versions[-1]):
            return openrosa(409, "A submission already exists with this ID, but with different XML.")
        named = {element.text for element in root.iter()}
        record.pictures = {name: jpeg for name, jpeg in (record.pictures | files).items() if name in named}
        return openrosa(201, "full submission upload was successful!")


class Kobo(OdkStandIn):
    """After logger_tools.py, openrosa_backend.py and import_export_task.py of kobotoolbox/kpi."""

    logins = frozenset({f"Token {SECRET}"})

    def __init__(self):
        super().__init__()
        self.assets, self.imports, self.submission_host = {}, [], None
        self.route("GET", "/api/v2/assets/", self.surveys)
        self.route(
            "GET", "/api/v2/assets/<uid>/", lambda uid: self.assets.get(uid) or refuse(404, "Not found.")
        )
        self.route("GET", "/api/v2/assets/<uid>/data/", self.data)
        self.route("POST", "/api/v2/imports/", self.take_in)
        self.route("GET", "/api/v2/imports/i<int:number>/", lambda number: self.imports[number])
        for method in ("POST", "PATCH"):
            self.route(method, "/api/v2/assets/<uid>/deployment/", self.deploy)
        self.route("POST", "/owner/submission", self.submit, brings_data=True)

    def surveys(self):
        at = int(request.args["offset"])
        page = list(self.assets)[at : at + int(request.args["limit"])]
        return {"results": [{"uid": uid} for uid in page], "next": None}

    def take_in(self):
        settings, survey = xlsform(request.files["file"].read())
        into = request.form.get("destination", "").rstrip("/").rpartition("/")[2]
        uid = into or f"aUid{len(self.assets)}"
        new = {"uid": uid, "url": f"{self.url}/api/v2/assets/{uid}/", "has_deployment": False}
        content = {
            "settings": {"id_string": settings["form_id"], "version": settings["version"]},
            "survey": survey,
        }
        self.assets.setdefault(uid, new).update(content=content, version_id=f"v{len(self.imports)}")
        self.imports.append(
            {"status": "complete", "messages": {"updated" if into else "created": [{"uid": uid}]}}
        )
        return {"uid": f"i{len(self.imports) - 1}", "status": "processing"}, 201

    def deploy(self, uid):
        if (asset := self.assets[uid])["has_deployment"] != (request.method == "PATCH"):
            refuse(405, "Use POST for the first deployment, and PATCH for later ones.")
        links = {"csv_legacy": f"{self.submission_host or self.url}/owner/exports/{uid}/csv/"}
        asset |= {
            "has_deployment": True,
            "deployment__active": request.json["active"],
            "owner__username": "owner",
        }
        asset |= {"deployed_version_id": asset["version_id"], "deployment__data_download_links": links}
        return {"active": True}

    def data(self, uid):
        rows = (
            {"_uuid": r.ids[-1].removeprefix("uuid:"), "meta/rootUuid": r.text("meta/rootUuid") or r.ids[0]}
            for r in self.records
            if r.form == uid
        )
        either = json.loads(request.args["query"])["$or"]
        return {"results": [row for row in rows if any(each.items() <= row.items() for each in either)]}

    def submit(self):
        xml, root, files = self.posted()
        if not self.assets.get(form := root.get("id"), {}).get("has_deployment"):
            return openrosa(404, "Form does not exist on this account")
        if any(record.versions[-1] == xml for record in self.records):
            return openrosa(202, "Duplicate submission")
        own = [record for record in self.records if record.form == form]
        if replaced := root.findtext("meta/deprecatedID"):
            record = next((r for r in own if r.ids[-1] == replaced), None) or abort(500)
            if any(record.pictures.get(name, jpeg) != jpeg for name, jpeg in files.items()):
                return openrosa(409, "Attachment with same name already exists")
            record.versions.append(xml)
        elif any(record.ids[0] == root.findtext("meta/instanceID") for record in own):
            return openrosa(409, "Submission with this instance ID already exists")
        else:
            self.records.append(record := Record(form, [xml]))
        named = {element.text for element in root.iter()}
        record.pictures = {name: jpeg for name, jpeg in (record.pictures | files).items() if name in named}
        return openrosa(201, "Successful submission.")


class Dhis2(StandIn):
    """After DefaultDataValueSetService of dhis2/dhis2-core. An `old` one sends its conflicts with a 200."""

    logins = frozenset({f"ApiToken {SECRET}", "Basic " + b64encode(f"{USER}:{SECRET}".encode()).decode()})

    def __init__(self, *, old=False):
        super().__init__()
        self.values, self.locked, self._old = {}, set(), old
        self.route("POST", "/dhis/api/dataValueSets", self.take, brings_data=True)

    def take(self):
        counts, conflicts = dict.fromkeys(("imported", "updated", "ignored", "deleted"), 0), []
        for index, value in enumerate(request.json["dataValues"]):
            names = (value.get(key, "") for key in ("orgUnit", "dataElement", "categoryOptionCombo"))
            key = " ".join([value["period"], *(name.rstrip("0") for name in names if name)])
            if value["dataElement"] in self.locked:
                conflict = {"object": value["dataElement"], "value": "Data is already approved"}
                conflicts.append(conflict | ({} if self._old else {"indexes": [index]}))
                counts["ignored"] += 1
            elif value.get("deleted") or value["value"] == "0":  # a zero is not stored unless it is asked for
                counts["deleted"] += self.values.pop(key, None) is not None
            else:
                same = self.values.get(key) == value["value"]
                counts["ignored" if same else "updated" if key in self.values else "imported"] += 1
                self.values[key] = value["value"]
        summary = {
            "status": "WARNING" if conflicts else "SUCCESS",
            "importCount": counts,
            "conflicts": conflicts,
        }
        return summary if self._old else ({"response": summary}, 409 if conflicts else 200)
