"""What the kernel knows of a loopback connection, so that a test can watch one without reading from it."""

import pathlib

ESTABLISHED = "01"


def _far_end(connection):
    """The fields of the kernel's line for the other end of `connection`, or None if that is gone."""
    far, near = connection.getpeername()[1], connection.getsockname()[1]
    for line in pathlib.Path("/proc/thread-self/net/tcp").read_text().splitlines()[1:]:
        fields = line.split()
        if fields[1].endswith(f":{far:04X}") and fields[2].endswith(f":{near:04X}"):
            return fields
    return None


def is_held_open(connection):
    """Whether the other end has yet to close it."""
    try:
        # The list is not made in one piece, and may skip a line while other connections come and go.
        fields = _far_end(connection) or _far_end(connection)
    except OSError:
        return False
    return fields is not None and fields[3] == ESTABLISHED


def most_buffered():
    """The bytes that the kernel takes from a sender whose peer does not read."""
    return int(pathlib.Path("/proc/sys/net/ipv4/tcp_wmem").read_text().split()[-1])
