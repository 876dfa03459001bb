"""People who reach `formkit serve` over TLS, on this computer's loopback address."""

import hashlib
import json
import ssl
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import urlsplit

JSON = {"Content-Type": "application/json"}


def as_host(host_url, name, /, **body):
    address = urlsplit(host_url)
    with closing(HTTPConnection(address.netloc)) as connection:
        connection.request("POST", f"{address.path}api/{name}", json.dumps(body), JSON)
        return json.load(connection.getresponse())


def invitation(host_url, name, role):
    return as_host(host_url, "invite", name=name, role=role)["links"][0]["link"]


class Caller:
    """Like a browser whose user has compared the fingerprint, it keeps one connection and its cookie."""

    def __init__(self, url, fingerprint, cookie=""):
        context = ssl.create_default_context()
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        self.connection, self.cookie = HTTPSConnection(urlsplit(url).netloc, context=context), cookie
        self.connection.connect()
        shown = hashlib.sha256(self.connection.sock.getpeercert(binary_form=True)).digest()
        assert shown == bytes.fromhex(fingerprint)

    def request(self, method, path, body=None, **headers):
        self.connection.request(method, path, body, {"Cookie": self.cookie, **headers})
        response = self.connection.getresponse()
        self.cookie = response.headers.get("Set-Cookie", self.cookie).partition(";")[0]
        content = response.read()
        return response.status, json.loads(content) if "json" in response.headers["Content-Type"] else content

    def post(self, name, **body):
        return self.request("POST", f"/api/{name}", json.dumps({"tab": "1", **body}), **JSON)

    def __call__(self, name, **body):
        status, answer = self.post(name, **body)
        assert status == 200, answer
        return answer

    def sign_in(self, link):
        return self.post("sign-in", invitation=urlsplit(link).fragment)[0]

    def upload(self, content, id, replaces=""):
        status, answer = self.request("POST", f"/api/upload?id={id}&replaces={replaces}", content)
        assert status == 200, answer
        return answer["pages"]
