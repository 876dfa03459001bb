"""Asks the designer's server what its page would."""

import time
from itertools import count

from werkzeug.test import Client


class Desk:
    def __init__(self, app, folder):
        self.client, self.folder, self._ids = Client(app), folder, count()

    def ask(self, request, status=200, **body):
        answer = self.client.post(f"/api/{request}", json={"file": "register.json", **body})
        assert answer.status_code == status, answer.text
        return answer.json

    def upload(self, name, *pieces):
        id, offset = f"id{next(self._ids)}", 0
        for piece in pieces:
            answer = self.client.post(f"/upload/{id}/{offset}", query_string={"name": name}, data=piece)
            assert answer.status_code == 200
            offset += len(piece)
        return id

    def save(self, data):
        self.ask("save", data=data, version=self.ask("open")["version"])

    def finished(self, request="status", **body):
        while (state := self.ask(request, **body))["running"]:
            time.sleep(0.1)
        return state

    def messages(self, data):
        return {problem["path"]: problem["message"] for problem in self.ask("check", data=data)["problems"]}
