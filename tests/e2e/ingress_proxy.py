"""A stand-in for the ingress of Home Assistant's Supervisor."""

import contextlib
import http.client
import socket
import socketserver
import threading

from harness import PATIENCE

ADDRESS = "127.0.0.2"
PREFIX = "/api/hassio_ingress/a1b2"
# What a browser sends from a page of the dashboard. The names are only ever text in a header.
HOST = "hass.test:8123"
FROM_PAGE = {"Host": HOST, "Referer": f"http://{HOST}{PREFIX}/", "User-Agent": "Mozilla/5.0", "Accept-Language": "en"}


def _copy(read, target):
    with contextlib.suppress(OSError):
        while data := read(65_536):
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)


class Ingress(socketserver.ThreadingTCPServer):
    """Takes one request on each connection, strips PREFIX, and passes it on from ADDRESS with the browser's headers.

    `user` is the id of whoever is logged in.
    """

    daemon_threads = True

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            method, target, version = self.rfile.readline().decode().split()
            headers = http.client.parse_headers(self.rfile)
            # The tests' client of the live feed knows only the bare path.
            if not target.startswith(f"{PREFIX}/") and "Upgrade" not in headers:
                self.wfile.write(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
                return
            added = {"X-Forwarded-For": "127.0.0.1, 127.0.0.9", "X-Forwarded-Host": headers["Host"],
                     "X-Forwarded-Proto": "http", "X-Ingress-Path": PREFIX, "X-Remote-User-Id": self.server.user}
            if "Upgrade" not in headers:
                del headers["Connection"]
                added["Connection"] = "close"
            lines = [f"{method} {target.removeprefix(PREFIX)} {version}",
                     *(f"{name}: {value}" for name, value in [*headers.items(), *added.items()]), "", ""]
            with socket.create_connection(("127.0.0.1", self.server.inner_port), PATIENCE, (ADDRESS, 0)) as inner:
                inner.sendall("\r\n".join(lines).encode())
                back = threading.Thread(target=_copy, args=(inner.recv, self.request), daemon=True)
                back.start()
                _copy(self.rfile.read1, inner)
                back.join(PATIENCE)

    def __init__(self, inner_port, user="0123"):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.inner_port = inner_port
        self.user = user
        self.port = self.server_address[1]
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()
