"""As much of the Hub's HTTP interface as huggingface_hub uses to upload (by LFS) and to download."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TOKEN = "hf_stand_in"


@dataclass
class Repository:
    private: bool
    files: dict = field(default_factory=dict)

    @property
    def commit(self):
        return hashlib.sha1(b"".join(self.files.values())).hexdigest()


class StandInHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repositories, self.large_files = {}, {}
        # Requests whose path holds this get no answer.
        self.hangs_up_on = None


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def handle_request(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if hub.hangs_up_on and hub.hangs_up_on in path:
            return
        if self.command == "PUT":
            hub.large_files[hashlib.sha256(body).hexdigest()] = body
            return self.reply({})
        if self.headers.get("Authorization") != f"Bearer {TOKEN}":
            return self.reply({"error": "Invalid credentials"}, 401)
        if path == "/api/repos/create":
            return self.create(json.loads(body))
        if path == "/api/validate-yaml":
            return self.reply({})
        if path.endswith("/info/lfs/objects/batch"):
            upload = {"actions": {"upload": {"href": f"{hub.url}/upload"}}}
            return self.reply({"objects": [item | upload for item in json.loads(body)["objects"]]})
        if found := re.fullmatch(r"/api/(\w+)s/([^/]+/[^/]+)/?(\w*).*", path):
            return self.answer(hub.repositories[found[1], found[2]], found[2], found[3], body)
        if found := re.fullmatch(r"/([^/]+/[^/]+)/resolve/\w+/(.+)", path):
            return self.download(hub.repositories["model", found[1]], found[2])
        return self.reply({"error": "Not found"}, 404)

    do_GET = do_HEAD = do_POST = do_PUT = handle_request

    def create(self, request):
        kind, name = request.get("type") or "model", f"{request['organization']}/{request['name']}"
        private = request.get("private") or request.get("visibility") == "private"
        self.server.repositories.setdefault((kind, name), Repository(private))
        self.reply({"url": f"{self.server.url}/{'' if kind == 'model' else kind + 's/'}{name}"})

    def answer(self, repository, name, action, body):
        if action == "tree":
            sizes = {path: len(content) for path, content in repository.files.items()}
            return self.reply(
                [{"type": "file", "path": path, "size": size, "oid": "0"} for path, size in sizes.items()]
            )
        if action == "preupload":
            paths = [file["path"] for file in json.loads(body)["files"]]
            modes = {path: "lfs" if path.endswith((".safetensors", ".parquet")) else "regular" for path in paths}
            files = [{"path": path, "uploadMode": mode, "shouldIgnore": False} for path, mode in modes.items()]
            return self.reply({"files": files})
        if action == "commit":
            for operation in map(json.loads, body.splitlines()):
                kind, value = operation["key"], operation["value"]
                if kind == "file":
                    repository.files[value["path"]] = base64.b64decode(value["content"])
                elif kind == "lfsFile":
                    repository.files[value["path"]] = self.server.large_files[value["oid"]]
                elif kind == "deletedFile":
                    del repository.files[value["path"]]
            url = f"{self.server.url}/{name}/commit/{repository.commit}"
            return self.reply({"commitUrl": url, "commitOid": repository.commit})
        return self.reply({"id": name, "private": repository.private, "sha": repository.commit})

    def download(self, repository, path):
        headers = {"X-Repo-Commit": repository.commit}
        if path not in repository.files:
            return self.reply({"error": "Entry not found"}, 404, headers | {"X-Error-Code": "EntryNotFound"})
        content = repository.files[path]
        return self.reply(content, 200, headers | {"ETag": hashlib.sha256(content).hexdigest()})

    def reply(self, content, status=200, headers=None):
        is_file = isinstance(content, bytes)
        content = content if is_file else json.dumps(content).encode()
        self.send_response(status)
        kind = "application/octet-stream" if is_file else "application/json"
        for name, value in {"Content-Length": len(content), "Content-Type": kind, **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)
