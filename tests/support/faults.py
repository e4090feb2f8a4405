"""A loopback server that misbehaves to a script.

    faults.py FOLDER LOG [tls=PEM] [login=USER:PASSWORD] [PART ANSWER...]

Requests whose path contains PART get the ANSWERs in turn, and good answers after the last. An
ANSWER that ends in "..." repeats for ever. Each is a status, as in 404 or 503:RETRY_AFTER, or the
name of a method answer_NAME below, with its argument after a colon.

It is also a proxy, which reaches no host but this one.
"""

import base64
import select
import socket
import ssl
import struct
import sys
import threading
import time
from email.utils import formatdate
from urllib.parse import unquote, urlsplit

import server

LOGIN_PAGE = b"\n<!DOCTYPE html><html><form><input type='password'></form></html>\n"


class Script:
    def __init__(self, words):
        self.settings = dict(word.split("=", 1) for word in words if "=" in word)
        self.part, *self.answers = [word for word in words if "=" not in word] or [""]
        self.lock = threading.Lock()

    def next_answer(self, path):
        with self.lock:
            if self.part not in path or not self.answers:
                return "well"
            if self.answers[0].endswith("..."):
                return self.answers[0][:-3]
            return self.answers.pop(0)


class Handler(server.Handler):
    script = None
    only_client = threading.Lock()
    rival_left = threading.Event()
    after = None  # (bytes to send, what to do then)
    is_altered = False

    def has_login(self, header):
        login = self.script.settings.get("login")
        return not login or self.headers[header] == "Basic " + base64.b64encode(login.encode()).decode()

    def answer(self):
        self.after, self.is_altered = None, False
        if not self.has_login("Authorization"):
            self.send_empty(401, {"WWW-Authenticate": 'Basic realm="mirror"'})
            return
        name, *argument = self.script.next_answer(self.path).split(":", 1)
        if not name.isdigit():
            getattr(self, "answer_" + name)(*argument)
        elif argument == ["date"]:
            self.send_empty(int(name), {"Retry-After": formatdate(time.time() + 3, usegmt=True)})
        else:
            self.send_empty(int(name), {"Retry-After": argument[0]} if argument else None)

    def content(self):
        return (self.server.folder / unquote(urlsplit(self.path).path).lstrip("/")).read_bytes()

    def send_body(self, file, start, length):
        file.seek(start)
        body = file.read(min(length, self.after[0]) if self.after else length)
        self.wfile.write(body[:-1] + bytes([body[-1] ^ 1]) if self.is_altered else body)
        if self.after and len(body) < length:
            self.after[1]()

    def hang_up(self):
        self.close_connection = True

    def answer_well(self):
        super().answer()

    def answer_reset(self):
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.rfile.close()
        self.connection.close()
        self.hang_up()

    def answer_nothing(self):
        self.hang_up()

    def answer_silence(self):
        """Waits until the client gives up."""
        self.connection.recv(1)
        self.hang_up()

    def answer_garbage(self):
        self.wfile.write(b"SSH-2.0-OpenSSH\r\n\r\n")
        self.hang_up()

    def answer_cut(self, count, then=None):
        self.after = (int(count), then or self.hang_up)
        self.answer_well()

    def answer_broken(self, count):
        self.answer_cut(count, self.answer_reset)

    def answer_stall(self, count):
        self.answer_cut(count, self.answer_silence)

    def answer_altered(self, count=None):
        """Another file of the same size, perhaps cut."""
        self.is_altered = True
        self.answer_cut(count) if count else self.answer_well()

    def answer_resized(self, count=None):
        """A longer file, perhaps cut."""
        body = self.content() + b"more"
        self.send_head(200, len(body))
        self.wfile.write(body[:int(count)] if count else body)
        self.hang_up()

    def answer_whole(self, count=None):
        """Ignores Range, and perhaps cuts the body."""
        del self.headers["Range"]
        self.answer_cut(count) if count else self.answer_well()

    def answer_rival(self):
        """Ignores Range, and sends the rest only once the client has hung up on another such answer."""
        del self.headers["Range"]
        body = self.content()
        self.send_head(200, len(body))
        self.wfile.write(body[:4096])
        while not self.rival_left.is_set():
            if select.select([self.connection], [], [], 0.02)[0]:
                self.rival_left.set()
        self.wfile.write(body[4096:])

    def answer_unsized(self, count=None):
        """Ignores Range and names no length, so that a cut looks like the end."""
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.content()[:int(count) if count else None])
        self.hang_up()

    def answer_endless(self):
        """Has none of the file: a client that has all the right bytes may stop and succeed."""
        self.answer_unsized("0")
        while True:
            self.wfile.write(bytes(1 << 16))

    def answer_less(self, count):
        """A proper 206 for less than was asked."""
        first = (self.wanted_range() or [0])[0]
        del self.headers["Range"]
        self.headers["Range"] = f"bytes={first}-{first + int(count) - 1}"
        self.answer_well()

    def answer_unplaced(self):
        """A 206 that does not say which part it is."""
        self.send_head(206, 4)
        self.wfile.write(b"part")

    def answer_empty(self):
        self.send_empty(200)

    def answer_page(self):
        self.send_head(200, len(LOGIN_PAGE), {"Content-Type": "text/html"})
        self.wfile.write(LOGIN_PAGE)

    def answer_redirect(self, base=""):
        self.send_empty(302, {"Location": base + self.path})

    def answer_alone(self):
        """Serves one request at a time, and refuses those that come meanwhile."""
        if not self.only_client.acquire(blocking=False):
            self.send_empty(429)
            return
        time.sleep(0.1)
        self.only_client.release()
        self.answer_well()

    def answer_gate(self, path):
        """Answers once the file exists."""
        while not (self.server.folder / path).exists():
            time.sleep(0.02)
        self.answer_well()

    def do_CONNECT(self):
        with open(self.server.log, "a", encoding="utf-8") as log:
            log.write(f"CONNECT {self.path} -\n")
        self.hang_up()
        if not self.has_login("Proxy-Authorization"):
            self.send_empty(407, {"Proxy-Authenticate": 'Basic realm="proxy"'})
            return
        with socket.create_connection(("127.0.0.1", int(self.path.split(":")[1]))) as far:
            self.send_response(200)
            self.end_headers()
            other = {far: self.connection, self.connection: far}
            while True:
                ready = select.select(list(other), [], [])[0][0]
                data = ready.recv(1 << 16)
                if not data:
                    return
                other[ready].sendall(data)


def main():
    Handler.script = Script(sys.argv[3:])
    tls = None
    if "tls" in Handler.script.settings:
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(Handler.script.settings["tls"])
    server.main(Handler, tls)


if __name__ == "__main__":
    main()
