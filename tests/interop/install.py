"""Installs the real peers of the interop tests into a cache: Home Assistant and pyvera from PyPI, zigbee2mqtt from npm.

Run it with any Python 3, and with `home-assistant` or `zigbee2mqtt` to install only that. It does nothing when the
cache already holds what is pinned here. Home Assistant comes with its front end, home-assistant-frontend, at the
version that the manifest of its `frontend` integration pins.
"""

import fcntl
import json
import os
import pathlib
import shutil
import subprocess
import sys

HOME_ASSISTANT = "2026.12.2"
PYVERA = "0.3.16"
TIME_MACHINE = "3.6.0"
PYTHON = "3.14"
OLDEST_PYTHON = (3, 14, 2)
ZIGBEE2MQTT = "2.14.1"
NODE = "24"
# zigbee2mqtt asks for 22, but it runs on the first that can `require` an ES module.
OLDEST_NODE = (20, 19)

# Beyond those that Home Assistant always loads: five that the tests configure, and two that it imports unasked.
INTEGRATIONS = ["demo", "history", "logbook", "mqtt", "template", "hassio", "stream"]

CACHE = pathlib.Path(os.environ.get("XDG_CACHE_HOME") or pathlib.Path.home() / ".cache") / "lamplighter"
ENVIRONMENT = CACHE / "interop"
INTERPRETER = ENVIRONMENT / "bin" / "python"
RECEIPT = ENVIRONMENT / "installed.json"
WANTED = json.dumps({"homeassistant": HOME_ASSISTANT, "pyvera": PYVERA, "time-machine": TIME_MACHINE,
                     "integrations": INTEGRATIONS})
ZIGBEE2MQTT_FOLDER = CACHE / "zigbee2mqtt"
FETCHED_NODE = CACHE / f"node-{NODE}" / "bin" / "node"


def is_installed():
    return INTERPRETER.exists() and RECEIPT.exists() and RECEIPT.read_text() == WANTED


def home_assistant_python():
    """The path of an interpreter that can import `homeassistant`."""
    if not is_installed():
        raise RuntimeError(f"the peers are not installed: run python3 {pathlib.Path(__file__).resolve()}")
    return str(INTERPRETER)


def pyvera_python():
    """The path of an interpreter that can import `pyvera`."""
    return home_assistant_python()


def zigbee2mqtt_node():
    """The path of a Node.js that can run what is in ZIGBEE2MQTT_FOLDER."""
    if not (has_package(ZIGBEE2MQTT_FOLDER, ZIGBEE2MQTT) and (node := find_node(OLDEST_NODE))):
        raise RuntimeError(f"zigbee2mqtt is not installed: run python3 {pathlib.Path(__file__).resolve()}")
    return node


def run(*command):
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def is_new_enough(python):
    check = f"import sys; sys.exit(sys.version_info < {OLDEST_PYTHON})"
    return subprocess.run([python, "-c", check], capture_output=True).returncode == 0


def base_python():
    """Python 3.14 from PATH, else one that uv or micromamba fetches."""
    if (python := shutil.which(f"python{PYTHON}")) and is_new_enough(python):
        return python
    prefix = CACHE / f"python-{PYTHON}"
    oldest = ".".join(map(str, OLDEST_PYTHON))
    fetchers = [
        ["uv", "python", "install", "--quiet", "--no-bin", "--install-dir", prefix, PYTHON],
        ["micromamba", "create", "--quiet", "--yes", "--prefix", prefix, "--override-channels",
         "--channel", "conda-forge", f"python={PYTHON}", f"python>={oldest}"],
    ]

    def fetched():
        return next((path for path in prefix.glob(f"**/bin/python{PYTHON}") if is_new_enough(path)), None)

    for command in fetchers:
        if not fetched() and shutil.which(command[0]):
            shutil.rmtree(prefix, ignore_errors=True)
            subprocess.run(command)
    return fetched() or sys.exit(f"Home Assistant needs Python {oldest}: put python{PYTHON}, uv or micromamba on PATH.")


def requirements(package):
    """What Home Assistant would install at run time: the needs of its integrations and of those they depend on."""
    listing = "from homeassistant.bootstrap import *; print(*CORE_INTEGRATIONS, *DEFAULT_INTEGRATIONS)"
    waiting = [*run(INTERPRETER, "-c", listing).split(), *INTEGRATIONS]
    manifests = {}
    while waiting:
        if (domain := waiting.pop()) not in manifests:
            manifests[domain] = json.loads((package / "components" / domain / "manifest.json").read_text())
            waiting += manifests[domain].get("dependencies", [])
    return sorted({needed for manifest in manifests.values() for needed in manifest.get("requirements", [])})


def install_home_assistant():
    if is_installed():
        return
    print(f"Installing Home Assistant {HOME_ASSISTANT} and pyvera {PYVERA} into {ENVIRONMENT}", flush=True)
    run(base_python(), "-m", "venv", "--clear", ENVIRONMENT)
    # uv installs several times faster than pip. Home Assistant depends on it, and pins its version later.
    run(INTERPRETER, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv")
    uv_install = [INTERPRETER, "-m", "uv", "pip", "install", "--quiet", "--no-cache", "--python", INTERPRETER]
    run(*uv_install, f"homeassistant=={HOME_ASSISTANT}", f"pyvera=={PYVERA}", f"time-machine=={TIME_MACHINE}")
    package = ENVIRONMENT / f"lib/python{PYTHON}/site-packages/homeassistant"
    run(*uv_install, "--constraint", package / "package_constraints.txt", *requirements(package))
    RECEIPT.write_text(WANTED)


def find_node(oldest):
    """A Node.js of that version or later: from PATH, else the one in the cache, else None."""
    def version(node):
        return tuple(map(int, run(node, "--version").strip().lstrip("v").split("-")[0].split(".")))

    candidates = (shutil.which("node"), shutil.which(FETCHED_NODE))
    return next((str(node) for node in candidates if node and version(node) >= oldest), None)


def provide_node(oldest, user):
    """Like `find_node`, but has micromamba fetch one if need be. `user` is who needs it, for the error."""
    if not find_node(oldest) and shutil.which("micromamba"):
        prefix = FETCHED_NODE.parent.parent
        shutil.rmtree(prefix, ignore_errors=True)
        subprocess.run(["micromamba", "create", "--quiet", "--yes", "--prefix", prefix, "--override-channels",
                        "--channel", "conda-forge", f"nodejs={NODE}"], stdout=sys.stderr)
    wanted = ".".join(map(str, oldest))
    return find_node(oldest) or sys.exit(f"{user} needs Node.js {wanted}: put that, or micromamba, on PATH.")


def has_package(folder, version):
    receipt = folder / "installed.txt"
    return receipt.exists() and receipt.read_text() == version


def install_package(node, folder, name, version):
    """Gives an npm package a folder of its own, unless it is there. None of its install scripts is run."""
    if has_package(folder, version):
        return
    print(f"Installing {name} {version} into {folder}", file=sys.stderr)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    path = f"{pathlib.Path(node).parent}{os.pathsep}{os.environ['PATH']}"
    command = ["npm", "install", "--prefix", str(folder), "--ignore-scripts", "--no-audit", "--no-fund",
               "--no-update-notifier", "--loglevel=error", f"{name}@{version}"]
    if subprocess.run(command, env={**os.environ, "PATH": path}, stdout=sys.stderr).returncode != 0:
        sys.exit(f"The installation failed at: {' '.join(command)}")
    (folder / "installed.txt").write_text(version)


def install_zigbee2mqtt():
    install_package(provide_node(OLDEST_NODE, "zigbee2mqtt"), ZIGBEE2MQTT_FOLDER, "zigbee2mqtt", ZIGBEE2MQTT)


def main(names):
    installers = {"home-assistant": install_home_assistant, "zigbee2mqtt": install_zigbee2mqtt}
    if not set(names) <= set(installers):
        sys.exit(f"usage: install.py [{'] ['.join(installers)}]")
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "interop.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            for name in names or installers:
                installers[name]()
        except subprocess.CalledProcessError as failure:
            sys.exit(f"The installation failed at: {' '.join(failure.cmd)}")


if __name__ == "__main__":
    main(sys.argv[1:])
