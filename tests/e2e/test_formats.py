"""A database of each released format opens whole, and its waiting reactions go on."""

import pathlib
import shutil

from harness import Case

FORMATS = pathlib.Path(__file__).parent / "formats"


class Formats(Case):
    def test_format_1(self):
        self.data.mkdir(exist_ok=True)
        shutil.copyfile(FORMATS / "1" / "state.db", self.data / "state.db")
        server = self.start((FORMATS / "1" / "house.yaml").read_text())

        self.assertEqual(server.alerts(), [])
        self.assertEqual(server.value("note"), {"$": [1, None, "é"]})
        self.assertEqual(server.state("mode"), "night")
        self.assertIs(server.state("valve"), True)
        self.assertIs(server.value("latched"), True)
        self.assertIs(server.call("rule/spare")["enabled"], False)
        self.assertEqual(server.value("trail"), ["zones.1"])

        server.perform("released", "turn_on")
        server.wait_for_runs("waiter", 0)
        self.assertEqual(server.value("trail"), ["zones.1", "go one1", "go two1"])
        self.assertIs(server.state("lamp"), False)
        self.assertIs(server.state("valve"), False)
