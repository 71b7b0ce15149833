import json
import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from tests.seats.support import follow_the_advice


class MockEndpoint(ThreadingHTTPServer):
    """Gives the replies in `script`, and then those of `player`.

    A reply is a model's text or JSON, a status with its headers and perhaps an error, raw bytes,
    or None to hang.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.player = [], follow_the_advice
        self.requests, self.keys, self.paths = [], [], []
        self.released = Event()

    def prompt(self, index):
        return "\n".join(message["content"] for message in self.requests[index]["messages"])


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, key = self.server, self.headers["Authorization"]
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        server.keys.append(key)
        server.paths.append(self.path)
        reply = server.script.pop(0) if server.script else server.player(request)
        if reply is None:
            server.released.wait()
            return
        status, headers, body = 200, {}, reply
        if isinstance(reply, tuple):
            status, headers, error, *_ = *reply, {"error": f"you sent {key}"}
            body = json.dumps(error).encode()
        elif not isinstance(reply, bytes):
            text = reply if isinstance(reply, str) else json.dumps(reply)
            body = json.dumps({"choices": [{"message": {"content": text}}]}).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def endpoint(monkeypatch):
    for name in [name for name in os.environ if name.startswith("MOOT_LLM_")]:
        monkeypatch.delenv(name)
    with MockEndpoint() as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()
