"""Measures Lamplighter beside its peers, and prints the figures and their targets as Markdown.

  mqtt    the thermostat job of mqtt_load.cpp: latency, rate, CPU, memory, and start to first reaction
  writes  REST writes that are on disk before the reply, against Node-RED's writes to memory (needs wrk)
  core    one step of the engine, and the expressions
  idle    what a house with every shipped pack does when nothing happens
  growth  load time and memory of ever larger houses
  scaling large groups, long chains of functions, and many dashboards on a large hub
  wear    what a house with 20 power meters writes in a day, beside Home Assistant's recorder

Everything runs on one core, in a network that has only loopback. The peers are installed into a cache on first use.
A missed target is only reported. A part with a wrong or lost output has no figures, and gives status 1.
"""

import importlib
import json
import os
import pathlib
import subprocess
import sys

import install_node_red
from figures import Failure, markdown
from options import Options, parse

TESTS = pathlib.Path(__file__).resolve().parent.parent


def install_peers(options: Options) -> None:
    if "node-red" in options.engines and {"mqtt", "writes"} & set(options.only):
        install_node_red.main()
    if "home-assistant" in options.engines and {"mqtt", "wear"} & set(options.only):
        command = [sys.executable, "-B", TESTS / "interop/install.py", "home-assistant"]
        if subprocess.run(command, stdout=sys.stderr).returncode != 0:
            raise Failure("Home Assistant could not be installed.")


def compare(options: Options) -> None:
    install_peers(options)
    # The test kit reads this as it is imported, so all that uses the kit is imported after it.
    os.environ["LAMPLIGHTER"] = str(options.program)
    os.environ["LAMPLIGHTER_PACKS"] = str(TESTS.parent / "rules")
    sys.path += [str(TESTS / "e2e"), str(TESTS / "interop")]
    from rig import open_rig

    sections, failures = {}, []
    with open_rig(options) as rig:
        for part in options.only:
            try:
                sections[part] = importlib.import_module(f"measure_{part}").measure(rig)
            except Failure as failure:
                failures.append(f"{part}: {failure}")
        setting = rig.describe()
    print(markdown(setting, list(sections.values())))
    if options.json:
        options.json.write_text(json.dumps({"setting": setting, **sections}, indent=1, default=vars) + "\n")
    if failures:
        raise Failure("\n".join(failures))


if __name__ == "__main__":
    try:
        compare(parse(__doc__))
    except Failure as failure:
        sys.exit(str(failure))
