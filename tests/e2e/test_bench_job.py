"""The driver of the benchmarks passes an engine that does the job, and fails one that is slightly wrong."""

import json
import os
import pathlib
import subprocess
import sys

from broker import Broker
from harness import PATIENCE, PROGRAM, ROOT, Case

sys.path.append(str(ROOT / "tests/bench"))

import thermostats  # noqa: E402

TOOLS = pathlib.Path(os.environ.get("LAMPLIGHTER_TOOLS") or pathlib.Path(PROGRAM).parent / "tests").resolve()
RULES = 3


class ThermostatJob(Case):
    def drive(self, edit=lambda house: house):
        broker = Broker()
        self.addCleanup(broker.close)
        server = self.start(edit(thermostats.house(broker.url, RULES)))
        server.wait_for_log("broker: connected to")
        seconds, window = 0.05, 10
        command = [TOOLS / "mqtt_load", broker.port, RULES, server.process.pid, seconds, window]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=2 * PATIENCE)
        return done.returncode, json.loads(done.stdout)

    def test_the_right_house_passes(self):
        status, figures = self.drive()
        self.assertEqual((status, figures.get("wrong"), figures.get("lost")), (0, 0, 0), figures)
        for name in ("samples", "events", "p50_us", "cpu_us_per_event", "rss_mib"):
            self.assertGreater(figures[name], 0, name)

    def test_a_rule_that_is_upside_down_is_wrong_and_one_that_includes_25_loses_outputs(self):
        status, figures = self.drive(lambda house: house.replace("t0 > 25", "t0 <= 25").replace("t1 > 25", "t1 >= 25"))
        self.assertEqual(status, 1, figures)
        self.assertGreater(figures["wrong"], 0)
        self.assertGreater(figures["lost"], 0)
