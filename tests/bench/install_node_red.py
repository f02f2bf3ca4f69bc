"""Installs Node-RED from npm into a cache. It does nothing when the cache already holds the pinned version."""

import fcntl
import os
import pathlib
import shutil
import subprocess
import sys

sys.path.append(str(pathlib.Path(__file__).resolve().parent.parent / "interop"))

from install import CACHE  # noqa: E402

NODE_RED = "5.0.7"
NODE = "24"
OLDEST_NODE = (22, 9)

FOLDER = CACHE / "node-red"
SCRIPT = FOLDER / "node_modules/node-red/red.js"
RECEIPT = FOLDER / "installed.txt"
FETCHED_NODE = CACHE / f"node-{NODE}" / "bin" / "node"


def node_version(node: str) -> tuple[int, ...]:
    printed = subprocess.run([node, "--version"], capture_output=True, text=True, check=True).stdout
    return tuple(map(int, printed.strip().lstrip("v").split("-")[0].split(".")))


def find_node() -> str | None:
    """A Node.js that is new enough: from PATH, else the one in the cache."""
    candidates = (shutil.which("node"), shutil.which(FETCHED_NODE))
    return next((str(node) for node in candidates if node and node_version(node) >= OLDEST_NODE), None)


def fetch_node() -> str:
    if shutil.which("micromamba"):
        prefix = FETCHED_NODE.parent.parent
        shutil.rmtree(prefix, ignore_errors=True)
        subprocess.run(["micromamba", "create", "--quiet", "--yes", "--prefix", prefix, "--override-channels",
                        "--channel", "conda-forge", f"nodejs={NODE}"], stdout=sys.stderr)
    oldest = ".".join(map(str, OLDEST_NODE))
    return find_node() or sys.exit(f"Node-RED needs Node.js {oldest}: put that, or micromamba, on PATH.")


def install(node: str) -> None:
    print(f"Installing Node-RED {NODE_RED} into {FOLDER}", file=sys.stderr)
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    path = f"{pathlib.Path(node).parent}{os.pathsep}{os.environ['PATH']}"
    command = ["npm", "install", "--prefix", str(FOLDER), "--ignore-scripts", "--no-audit", "--no-fund",
               "--no-update-notifier", "--loglevel=error", f"node-red@{NODE_RED}"]
    if subprocess.run(command, env={**os.environ, "PATH": path}, stdout=sys.stderr).returncode != 0:
        sys.exit(f"The installation failed at: {' '.join(command)}")
    RECEIPT.write_text(NODE_RED)


def main() -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "node-red.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        node = find_node() or fetch_node()
        if not (RECEIPT.exists() and RECEIPT.read_text() == NODE_RED):
            install(node)


if __name__ == "__main__":
    main()
