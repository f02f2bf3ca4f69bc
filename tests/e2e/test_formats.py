"""A database of each released format opens whole, and its waiting reactions go on."""

import json
import pathlib
import re
import shutil

from faulty_home_assistant import TOKEN, FaultyHomeAssistant, compressed
from harness import wait_until
from past import PastCase, told

FORMATS = pathlib.Path(__file__).parent / "formats"


class Formats(PastCase):
    def lay_out(self, version):
        self.data.mkdir()
        shutil.copyfile(FORMATS / version / "state.db", self.data / "state.db")
        self.write((FORMATS / version / "house.yaml").read_text())
        self.write("word: open-sesame", "secrets.yaml")

    def test_format_1(self):
        self.lay_out("1")
        server = self.start()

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

    def test_format_2_has_its_state_history_and_stories(self):
        self.lay_out("2")
        server = self.server = self.start()

        self.assertEqual(server.alerts(), [])
        self.assertEqual(server.value("note"), {"$": [1, None, "é"]})
        began = self.event("waiter", "fired")["at"]
        history = server.call(f"history/level?from={began - 60_000}&to={began}")
        self.assertEqual(history["values"][-1][1], 12.5)
        self.assertEqual(told(self.event("lamp", "changed"))[-2:],
                         ["dice fired (house.yaml:17)", 'the event "roll" came'])
        self.assertTrue(any("the `for` broke" in event["text"] for event in self.events("held?last=9")))

        server.perform("released", "turn_on")
        wait_until(lambda: server.state("valve"), "the valve to open")

    def test_format_2_can_be_replayed(self):
        self.lay_out("2")
        self.assertRegex(self.replay("--since", "2026-01-01").stdout, ", 2 things sent: no difference")
        self.edit("- wait: released", "- log: at once")
        self.assertEqual([what for what, _ in self.differences("--since", "2026-01-01")], ["+ valve on"])

    def test_format_3_has_its_recent_changes_and_its_waiting_reactions(self):
        self.lay_out("3")
        self.assertEqual(self.query("SELECT count(*) > 1 FROM recent"), [(1,)])
        server = self.server = self.start()

        self.assertEqual(server.alerts(), [])
        self.assertEqual(server.states("dials"), [0] * 210)
        self.assertEqual([server.value(name) for name in ("note", "zero", "latched", "trail")],
                         [{"$": [1, None, "é"]}, 0, True, ["zones.1"]])
        self.assertEqual([server.state(name) for name in ("mode", "level", "lamp")], ["night", 12.5, True])
        self.assertIs(server.call("rule/spare")["enabled"], False)
        fired = self.event("waiter", "fired")
        self.assertIn("water fired", told(fired)[2])
        history = server.call(f"history/level?from={fired['at'] - 60_000}&to={fired['at']}")
        self.assertEqual(history["values"][-1][1], 12.5)

        server.perform("released", "turn_on")
        server.wait_for_runs("waiter", 0)
        self.assertEqual(server.value("trail"), ["zones.1", "go one1", "go two1"])
        self.assertEqual([server.state("lamp"), server.state("valve")], [False, False])

    def test_format_3_can_be_replayed(self):
        self.lay_out("3")
        self.assertRegex(self.replay("--since", "2026-01-01").stdout, ", 1 thing sent: no difference")
        self.edit("level < 30", "level < 10")
        self.assertEqual([what for what, _ in self.differences("--since", "2026-01-01")], ["- valve on"])

    def lay_out_with_hub(self, version):
        """The hub does not say where it is."""
        self.lay_out(version)
        self.hub = FaultyHomeAssistant({"switch.heater": compressed("unavailable")})
        self.addCleanup(self.hub.close)
        self.write(json.dumps({"word": "open-sesame", "url": self.hub.url, "token": TOKEN}), "secrets.yaml")

    def test_format_4_has_its_state_its_past_and_its_waiting_reactions(self):
        self.lay_out_with_hub("4")
        self.assertEqual(self.query("SELECT count(sum) > 1 FROM recent"), [(1,)])
        server = self.server = self.start()

        self.assertEqual(server.states("dials"), [0] * 210)
        self.assertEqual([server.value(name) for name in ("note", "zero", "latched", "trail")],
                         [{"$": [1, None, "é"]}, 0, True, ["zones.1"]])
        self.assertEqual([server.state(name) for name in ("mode", "level", "lamp")], ["night", 12.5, True])
        self.assertIs(server.call("rule/spare")["enabled"], False)
        self.assertEqual(server.call("systime")["timezone"], "Asia/Tokyo")
        fired = self.event("waiter", "fired")
        self.assertIn("water fired", told(fired)[2])
        history = server.call(f"history/level?from={fired['at'] - 60_000}&to={fired['at']}")
        self.assertEqual(history["values"][-1][1], 12.5)

        server.perform("released", "turn_on")
        server.wait_for_runs("waiter", 0)
        self.assertEqual(server.value("trail"), ["zones.1", "go one1", "go two1"])
        self.assertEqual([server.state("lamp"), server.state("valve")], [False, False])
        server.stop()
        self.assertEqual(list(self.data.glob("damaged-*")), [])

    def test_format_4_pays_what_it_owes(self):
        self.lay_out_with_hub("4")
        server = self.start()
        server.wait_for_log("hass: connected to")
        self.assertEqual(server.call("entity/heater")["owed"]["setting"], {"state": False})
        wait_until(lambda: any(client.subscription for client in self.hub.clients), "the subscription")
        self.hub.report("switch.heater", "on")
        call, = wait_until(lambda: [each for each in self.hub.received if each["type"] == "call_service"], "the off")
        self.assertEqual((call["service"], call["target"]), ("turn_off", {"entity_id": "switch.heater"}))

    def test_format_4_puts_back_what_a_departed_rule_had_switched_on(self):
        self.lay_out_with_hub("4")
        self.assertEqual(self.query("""SELECT value LIKE '%"value":true%' FROM state WHERE key LIKE 'entity/%pump'"""),
                         [(1,)])
        server = self.start()
        wait_until(lambda: server.state("pump") is False, "the pump to go off")

    def test_format_4_can_be_replayed(self):
        self.lay_out_with_hub("4")
        self.assertEqual(self.differences("--since", "2026-01-01"), [])
        self.edit("level < 30", "level < 10")
        self.assertEqual([what for what, _ in self.differences("--since", "2026-01-01")], ["- valve on"])

    def test_format_5_has_what_is_in_its_compressed_rows(self):
        self.lay_out("5")
        for table in ("recent", "stories", "fresh_stories", "history", "fresh_samples"):
            self.assertEqual(self.query(f"SELECT count(*) > 0 FROM {table}"), [(1,)], table)
        self.assertEqual(self.differences("--since", "2026-01-01"), [])
        server = self.server = self.start()

        self.assertEqual((server.alerts(), server.states("dials")), ([], [8] * 210))
        changes = self.events("level?last=200")
        self.assertEqual([re.search(r"to (\d+)", each["text"])[1] for each in changes], [str(n) for n in range(1, 81)])
        history = server.call(f"history/level?from={changes[0]['at'] - 60_000}&to={changes[-1]['at']}")
        self.assertEqual(history["values"][-1][1], 80)
        self.assertEqual(server.waiting("water"), 1)

    def test_format_3_keeps_its_stories_when_new_ones_are_filed_after_them(self):
        self.lay_out("3")
        self.server = self.start()
        earlier = self.events("level?last=200")
        self.server.perform("level", "set?value=13")
        self.server.stop()
        self.query("UPDATE fresh_stories SET at = at - 7 * 3600000")
        self.server = self.start()
        wait_until(lambda: self.query("SELECT 1 FROM stories WHERE subject = 'level' AND count"), "the filing")
        *kept, new = self.events("level?last=200")
        self.assertEqual((kept, len(earlier) > 0), (earlier, True))
        self.assertIn("from 12.5 to 13", new["text"])

    def test_an_earlier_format_is_brought_up_to_date_and_backed_up(self):
        for version in "123":
            with self.subTest(version):
                self.data = self.folder / version
                self.lay_out(version)
                self.start().stop()
                self.assertEqual(self.query("PRAGMA user_version"), [(5,)])
                self.assertEqual(list(self.data.glob("damaged-*")), [])
                (self.data / "state.db").unlink()
                server = self.start()
                server.wait_for_alert("from the backup")
                self.assertEqual((server.value("note"), server.waiting("waiter")), ({"$": [1, None, "é"]}, 1))
                server.stop()

    def test_format_1_of_the_last_good_house(self):
        self.data.mkdir()
        shutil.copyfile(FORMATS / "last-good-1" / "last-good.db", self.data / "last-good.db")
        self.write("word: open-sesame", "secrets.yaml")
        server = self.start("rules: [", [*self.run_arguments(), "--last-good"])
        server.wait_for_alert("the last good one runs")
        self.assertEqual([server.state("heater"), *map(server.value, ("said", "room", "own.size"))],
                         [True, "[secret]", "Küche", 5])
