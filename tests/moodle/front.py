"""A server on loopback before a Moodle, real or not. It counts requests, and lets a test step in around any."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs


class Front(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.moodle = None
        self.requests = []  # the name of each: its function, or else its script
        self.paths = []
        self._hooks = []

    def reset(self):
        self.requests, self.paths, self._hooks = [], [], []

    def once(self, name, step, after=False, skip=0):
        """Calls `step` at that request. It may return a status and a body to answer with, or HANG_UP."""
        self._hooks.append([name, after, skip, step])

    def step_in(self, name, after):
        for hook in self._hooks:
            if hook[:2] == [name, after]:
                hook[2] -= 1
                if hook[2] < 0:
                    self._hooks.remove(hook)
                    return hook[3]()
        return None


HANG_UP = object()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        front, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        script = self.path.partition(".php")[0].rpartition("/")[2]
        name = parse_qs(body.decode(errors="replace")).get("wsfunction", [script])[0]
        front.requests.append(name)
        front.paths.append(self.path)
        instead = front.step_in(name, after=False)
        if instead is None:
            status, headers, content = front.moodle.answer(self.command, self.path, dict(self.headers), body)
            instead = front.step_in(name, after=True)
        if instead is HANG_UP:
            return
        if instead is not None:
            status, content, *headers = instead
        with suppress(OSError):  # a test may have killed whoever asked
            self.send_response(status)
            for header in [*headers, ("Content-Length", len(content))]:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(tls=None):
    with Front() as front:
        if tls:
            front.socket = tls.wrap_socket(front.socket, server_side=True)
            front.url = front.url.replace("http:", "https:")
        threading.Thread(target=front.serve_forever, daemon=True).start()
        try:
            yield front
        finally:
            front.shutdown()
