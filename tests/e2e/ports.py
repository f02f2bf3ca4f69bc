"""Ports for servers that stop and start again, or whose port must be known before they start."""

import contextlib
import socket

# Below those that the kernel gives to any socket which asks for none, so a stopped server's port stays free.
CANDIDATES = range(20000, 32768)


def lasting_port():
    """A free port on loopback that no other test in this network is given until this process ends."""
    for port in CANDIDATES:
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as claim:
            # The browser tests claim their ports under the same names.
            claim.bind(f"\0lamplighter-test-port-{port}".ljust(108, "-"))
            socket.create_server(("127.0.0.1", port)).close()
            claim.detach()
            return port
    raise AssertionError("no port is free")
