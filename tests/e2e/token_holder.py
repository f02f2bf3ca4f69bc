"""The helpers of a `Server`, for a house that wants a token."""

import copy

from harness import bearer


def holding(server, token):
    """The same server, as a client sees it who sends `token` unless a request has an Authorization of its own."""
    def request(method, target, body=None, headers=None, source=None):
        return server.request(method, target, body, bearer(token) | (headers or {}), source)

    holder = copy.copy(server)
    holder.request = request
    holder.stop = server.stop
    return holder
