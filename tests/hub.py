"""A Hugging Face hub on loopback, which serves one model and can be made to misbehave."""

import hashlib
import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "test/encoder"
COMMIT = "a" * 40
WEIGHTS = "model.safetensors"


class Hub(ThreadingHTTPServer):
    def __init__(self, model_directory):
        super().__init__(("127.0.0.1", 0), RequestHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {path.name: path.read_bytes() for path in model_directory.iterdir()}
        self.request_paths = []
        self.error_response = None
        """The status and headers to answer every request with."""
        self.cutoff_count = 0
        """How many responses end halfway through the weights."""
        self.supports_range = True
        self.offers_xet = False
        self.is_transfer_open = threading.Event()
        """While this is clear, responses pause halfway through the weights."""
        self.is_transfer_open.set()


class RequestHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.request_paths.append(self.path)
        match = re.fullmatch(
            rf"(?:/api/models)?/{MODEL}(?:/(resolve|tree|revision)/(\w+)/?([^?]*))?(?:\?.*)?",
            self.path,
        )
        if hub.error_response:
            return self.send_head(*hub.error_response)
        if not match:
            return self.send_head(401, {"X-Error-Code": "RepoNotFound"})
        route, revision, file_name = match.groups()
        if revision not in (None, "main", COMMIT):
            return self.send_head(404, {"X-Error-Code": "RevisionNotFound"})
        if route == "resolve":
            return self.send_file(file_name)
        tree = [
            {"type": "file", "path": name, "size": len(content), "oid": compute_etag(content)}
            for name, content in hub.files.items()
        ]
        body = json.dumps(tree if route == "tree" else {"id": MODEL, "sha": COMMIT}).encode()
        self.send_head(200, {}, len(body))
        self.wfile.write(body)

    do_HEAD = do_GET

    def send_file(self, file_name):
        hub, headers = self.server, {"X-Repo-Commit": COMMIT}
        if (content := hub.files.get(file_name)) is None:
            return self.send_head(404, headers | {"X-Error-Code": "EntryNotFound"})
        headers["ETag"] = compute_etag(content)
        if file_name == WEIGHTS and hub.offers_xet:
            headers |= {"X-Xet-Hash": "b" * 64, "X-Xet-Refresh-Route": f"{hub.url}/xet-token"}
        start = int(re.sub(r"\D", "", self.headers.get("Range", "0"))) * hub.supports_range
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(content) - 1}/{len(content)}"
        self.send_head(206 if start else 200, headers, len(content) - start)
        if self.command == "HEAD":
            return
        middle = max(start, len(content) // 2)
        with suppress(ConnectionError):
            self.wfile.write(content[start:middle])
            if file_name == WEIGHTS:
                hub.is_transfer_open.wait(120)
                if hub.cutoff_count:
                    hub.cutoff_count -= 1
                    return
            self.wfile.write(content[middle:])

    def send_head(self, status, headers, content_length=0):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": content_length}).items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *arguments):
        pass


def compute_etag(content):
    return hashlib.sha256(content).hexdigest()


@contextmanager
def serve_hub(model_directory):
    with Hub(model_directory) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        yield hub
        hub.is_transfer_open.set()
        hub.shutdown()
