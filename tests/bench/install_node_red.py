"""Installs Node-RED from npm into a cache. It does nothing when the cache already holds the pinned version."""

import fcntl
import pathlib
import sys

sys.path.append(str(pathlib.Path(__file__).resolve().parent.parent / "interop"))

import install  # noqa: E402

NODE_RED = "5.0.7"
OLDEST_NODE = (22, 9)

FOLDER = install.CACHE / "node-red"
SCRIPT = FOLDER / "node_modules/node-red/red.js"


def find_node() -> str | None:
    return install.find_node(OLDEST_NODE)


def main() -> None:
    install.CACHE.mkdir(parents=True, exist_ok=True)
    with open(install.CACHE / "node-red.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        install.install_package(install.provide_node(OLDEST_NODE, "Node-RED"), FOLDER, "node-red", NODE_RED)


if __name__ == "__main__":
    main()
