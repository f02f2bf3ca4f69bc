"""Ports for servers that stop and start again, or whose port must be known before they start."""

import contextlib
import socket

# Below those that the kernel gives to any socket which asks for none, so a stopped server's port stays free.
CANDIDATES = range(20000, 32768)


def lasting_port():
    """A free port on loopback that no other test in this network is given until this process ends."""
    for port in CANDIDATES:
        with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as claim:
            # Whoever has the UDP port has the TCP port of that number. The browser tests go by this too.
            claim.bind(("127.0.0.1", port))
            socket.create_server(("127.0.0.1", port)).close()
            claim.detach()
            return port
    raise AssertionError("no port is free")
