"""Serves a folder on a free loopback port, with ranges, as NVIDIA's server does.

    server.py FOLDER LOG

It prints its URL once it listens, and appends "METHOD PATH RANGE" to LOG for each request, with
"-" for no range. A server with faults subclasses Handler and passes the class to main().
"""

import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        with open(self.server.log, "a", encoding="utf-8") as log:
            log.write(f"{self.command} {self.path} {self.headers.get('Range', '-')}\n")
        self.answer()

    do_HEAD = do_GET

    def log_message(self, *_):
        pass

    def answer(self):
        """Answers one request, which is in the log already."""
        path = self.server.folder / unquote(urlsplit(self.path).path).lstrip("/")
        if path.is_dir():
            path /= "index.html"
        if ".." in path.parts or not path.is_file():
            self.send_empty(404)
        else:
            self.send_file(path)

    def send_head(self, status, length, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": length, **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def send_empty(self, status, headers=None):
        self.send_head(status, 0, headers)

    def wanted_range(self):
        """The first byte and the last (None for the end), or None for the whole file."""
        match = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))
        return match and (int(match[1]), int(match[2]) if match[2] else None)

    def send_file(self, path):
        size = path.stat().st_size
        status, start, end, headers = 200, 0, size, {"Accept-Ranges": "bytes"}
        wanted = self.wanted_range()
        if wanted:
            status, start = 206, wanted[0]
            end = size if wanted[1] is None else min(size, wanted[1] + 1)
            if start >= size:
                self.send_empty(416, {"Content-Range": f"bytes */{size}"})
                return
            headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
        self.send_head(status, end - start, headers)
        if self.command == "GET" and end > start:
            with path.open("rb") as file:
                self.send_body(file, start, end - start)

    def send_body(self, file, start, length):
        self.connection.sendfile(file, start, length)


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, handler, folder, log):
        super().__init__(("127.0.0.1", 0), handler)
        self.folder, self.log = Path(folder).resolve(), log
        Path(log).touch()

    def handle_error(self, request, client_address):
        # Clients hang up when they are interrupted or have seen enough.
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)


def main(handler=Handler, tls=None):
    """Serves until it is killed; over https when `tls` is an ssl.SSLContext."""
    server = Server(handler, sys.argv[1], sys.argv[2])
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    print(f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
