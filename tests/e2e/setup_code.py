import re


def setup_code(server):
    """The one-time code that a server with no house has logged."""
    server.wait_for_log("the set-up code is")
    return re.search(r"the set-up code is (\S+)", server.log)[1]
