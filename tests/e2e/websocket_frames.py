"""Just enough of WebSocket (RFC 6455) for a test to be either end of one."""

import base64
import hashlib
import http.client
import json
import struct
import threading

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10


class WebSocket:
    """Any thread may send; one may receive."""

    def __init__(self, connection, is_client):
        self.connection = connection
        self._is_client = is_client
        self._input = connection.makefile("rb")
        self._sending = threading.Lock()

    def ask_to_upgrade(self, host, path):
        self.connection.sendall(
            f"GET {path} HTTP/1.1\r\nHost: {host}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode())
        line, _ = self.read_head()
        if " 101 " not in line:
            raise ConnectionError(f"no upgrade: {line!r}")

    def read_head(self):
        """The first line and the headers of an HTTP request or reply."""
        if not (line := self._input.readline().decode().strip()):
            raise ConnectionError("the peer left")
        return line, http.client.parse_headers(self._input)

    def agree_to_upgrade(self, headers):
        digest = hashlib.sha1(f"{headers['Sec-WebSocket-Key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11".encode()).digest()
        self.connection.sendall(b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                                b"Sec-WebSocket-Accept: " + base64.b64encode(digest) + b"\r\n\r\n")

    def send_frame(self, payload, opcode=TEXT, is_last=True, claimed_size=None):
        size = len(payload) if claimed_size is None else claimed_size
        masked = 0x80 if self._is_client else 0
        head = bytes([(0x80 if is_last else 0) | opcode])
        if size < 126:
            head += bytes([masked | size])
        elif size < 65536:
            head += struct.pack("!BH", masked | 126, size)
        else:
            head += struct.pack("!BQ", masked | 127, size)
        # A client must mask what it sends, and a mask of zeros leaves it as it is.
        with self._sending:
            self.connection.sendall(head + (bytes(4) if masked else b"") + payload)

    def send(self, message):
        self.send_frame(json.dumps(message).encode())

    def _read(self, size):
        if len(data := self._input.read(size)) < size:
            raise ConnectionError("the peer left")
        return data

    def _read_frame(self):
        first, second = self._read(2)
        size = second & 0x7F
        if size >= 126:
            size = int.from_bytes(self._read(2 if size == 126 else 8), "big")
        mask = self._read(4) if second & 0x80 else None
        payload = self._read(size)
        if mask:
            payload = bytes(byte ^ mask[index % 4] for index, byte in enumerate(payload))
        return first & 0x0F, bool(first & 0x80), payload

    def receive(self):
        """The JSON of the next message. Raises ConnectionError when the peer has left."""
        message = b""
        while True:
            opcode, is_last, payload = self._read_frame()
            if opcode == CLOSE:
                raise ConnectionError("the peer said goodbye")
            if opcode == PING:
                self.send_frame(payload, PONG)
            elif opcode != PONG:
                message += payload
                if is_last:
                    return json.loads(message)

    def close(self):
        self._input.close()
        self.connection.close()
