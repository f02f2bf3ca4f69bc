"""Starts a server as a service manager or a container does: by a command line that ends up as `lamplighter run`."""

import os

from harness import PROGRAM, write_file


def launch_command(case, command, environment=None, **options):
    """The Server of `command`, which finds the program under test on its PATH."""
    tools = case.folder / "bin"
    if not tools.exists():
        # A Server passes `run` before the arguments that it is given.
        write_file(tools / "after-run", '#!/bin/sh\nshift\nexec "$@"\n')
        (tools / "after-run").chmod(0o755)
        (tools / "lamplighter").symlink_to(PROGRAM)
    return case.launch(command, executable=tools / "after-run",
                       environment={"PATH": f"{tools}:{os.environ['PATH']}", **(environment or {})}, **options)
