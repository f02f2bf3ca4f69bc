"""The HTTP side of a stand-in Vera: a port that stays its own while it refuses connections, and chunked replies."""

import dataclasses
import http.server
import sys
import threading
import urllib.parse

from ports import lasting_port

CHUNK = 4000


@dataclasses.dataclass
class Answer:
    """With `cut`, the connection closes in the middle of the body."""

    body: str
    content_type: str = "text/plain"
    status: int = 200
    cut: bool = False


class _Listener(http.server.ThreadingHTTPServer):
    request_queue_size = 64

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            self.close_connection = True
            path, _, query = self.path.partition("?")
            if path.removeprefix("/port_3480") == "/data_request":
                answer = self.server.answer(dict(urllib.parse.parse_qsl(query, keep_blank_values=True)))
            else:
                answer = Answer("Not Found", status=404)
            if answer is None:
                return
            body = answer.body.encode()
            chunks = [body[start:start + CHUNK] for start in range(0, len(body), CHUNK)]
            framed = b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in [*chunks, b""])
            head = (f"HTTP/1.1 {answer.status} Status\r\nContent-Type: {answer.content_type}\r\n"
                    "Transfer-Encoding: chunked\r\nConnection: close\r\n\r\n")
            self.wfile.write(head.encode() + (framed[:len(framed) // 2] if answer.cut else framed))

    def __init__(self, port, answer):
        super().__init__(("127.0.0.1", port), self.Handler)
        self.answer = answer
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        # Clients leave in the middle of a poll.
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


class LuupPort:
    """Serves `data_request` on loopback. `answer(query)` gives an Answer, or None to hang up without one."""

    def __init__(self, answer):
        self._answer = answer
        self._listener = None
        self.number = lasting_port()
        self.url = f"http://127.0.0.1:{self.number}"
        self.open()

    def open(self):
        self._listener = self._listener or _Listener(self.number, self._answer)

    def shut(self):
        if self._listener:
            self._listener.shutdown()
            self._listener.server_close()
            self._listener = None
