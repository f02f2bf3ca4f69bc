"""Installs the real peers of the interop tests, Home Assistant and pyvera, from PyPI into a cache.

Run it with any Python 3. It does nothing when the cache already holds what is pinned here.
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
PYTHON = "3.14"
OLDEST_PYTHON = (3, 14, 2)

# Beyond those that Home Assistant always loads: three that the tests configure, and two that it imports unasked.
INTEGRATIONS = ["demo", "mqtt", "template", "hassio", "stream"]

CACHE = pathlib.Path(os.environ.get("XDG_CACHE_HOME") or pathlib.Path.home() / ".cache") / "lamplighter"
ENVIRONMENT = CACHE / "interop"
INTERPRETER = ENVIRONMENT / "bin" / "python"
RECEIPT = ENVIRONMENT / "installed.json"
WANTED = json.dumps({"homeassistant": HOME_ASSISTANT, "pyvera": PYVERA, "integrations": INTEGRATIONS})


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


def install():
    run(base_python(), "-m", "venv", "--clear", ENVIRONMENT)
    # uv installs several times faster than pip. Home Assistant depends on it, and pins its version later.
    run(INTERPRETER, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv")
    uv_install = [INTERPRETER, "-m", "uv", "pip", "install", "--quiet", "--no-cache", "--python", INTERPRETER]
    run(*uv_install, f"homeassistant=={HOME_ASSISTANT}", f"pyvera=={PYVERA}")
    package = ENVIRONMENT / f"lib/python{PYTHON}/site-packages/homeassistant"
    run(*uv_install, "--constraint", package / "package_constraints.txt", *requirements(package))
    RECEIPT.write_text(WANTED)


def main():
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "interop.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if is_installed():
            return
        print(f"Installing Home Assistant {HOME_ASSISTANT} and pyvera {PYVERA} into {ENVIRONMENT}", flush=True)
        try:
            install()
        except subprocess.CalledProcessError as failure:
            sys.exit(f"The installation failed at: {' '.join(failure.cmd)}")


if __name__ == "__main__":
    main()
