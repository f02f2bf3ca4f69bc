"""`why` gives the cause that a person is asking about, and says what it does not know."""

import time

from harness import bearer, wait_until
from limits import limit
from past import DevicesCase, PastCase, told


class Answers(PastCase):
    def answer(self, name):
        """The first line of each event."""
        return [event["text"] for event in self.events(name)]


class WithDevices(Answers, DevicesCase):
    def test_the_nearest_miss_is_told_and_not_the_latest(self):
        self.serve_devices("""
            rules:
              hall:
                when: [{test: motion, linger: 100ms}, lux < 30]
                then: [turn_on: lamp]
                reset: [turn_off: lamp]
            """, {"motion": "OFF", "lux": 200}, ["lamp"])
        self.report("motion", "ON")
        self.report("motion", "OFF")
        wait_until(lambda: "motion off" in str(self.events("hall?last=9")[-1]["text"])
                   and "did not fire" in self.events("hall?last=9")[-1]["text"], "the end of the linger")
        self.assertEqual(self.answer("lamp")[1:],
                         ["hall did not fire: its `when` was not met, with lux 200 not below 30"])

    def test_a_short_outage_does_not_hide_what_lit_a_lamp(self):
        self.serve_devices("rules: {hall: {when: motion, then: [turn_on: lamp]}}", {"motion": "OFF"}, ["lamp"])
        self.report("motion", "ON", lamp=True)
        self.broker.stop()
        self.expect("lamp", available=False)
        self.broker.start({"motion": "ON", "lamp": "ON"})
        self.expect("lamp", available=True)
        lit, lost, back = [told(event) for event in self.events("lamp") if event["subject"] == "lamp"]
        self.assertEqual((lit[0], lit[-1]), ("lamp went on", "motion went on, as hub reported"))
        self.assertEqual(lost, ["lamp became unknown", "the connection to hub was lost"])
        self.assertRegex(back[0], "lamp came back as on")

    def serve_pack(self, lux):
        self.serve_devices("packs: {hall: {use: home/motion_light, with: {motion: motion, lights: lamp, lux: lux}}}",
                           {"motion": "OFF", "lux": lux}, ["lamp"])

    def test_a_shipped_pack_that_fires_is_told_by_the_houses_own_names(self):
        self.serve_pack(12)
        self.report("motion", "ON", lamp=True)
        fired = told(self.event("lamp", "changed"))[2]
        self.assertRegex(fired, "^hall.light_up for lamp fired, with lux 12 below 30")
        self.assertNotRegex(fired, r"`|\?\?|only_if|hall\.dark")

    def test_a_shipped_pack_that_does_not_fire_names_only_what_held_it_back(self):
        self.serve_pack(200)
        self.report("motion", "ON")
        self.assertIn("hall.light_up for lamp did not fire: its `if` was not met, with lux 200 not below 30",
                      self.answer("lamp"))


class WithSwitches(Answers):
    def test_a_rule_that_its_file_disables(self):
        self.server = self.start("""
            switches: {door: {}, lamp: {}}
            rules: {hall: {enabled: false, when: door, then: [turn_on: lamp]}}
            """)
        for name in ("lamp", "hall"):
            self.assertEqual(self.answer(name), ["hall is disabled: its file says `enabled: false`"])

    def test_a_time_that_was_missed_in_an_outage(self):
        self.server = self.start("""
            home: {timezone: UTC}
            switches: {lamp: {}}
            variables: {alarm: {initial: "unset", type: text}}
            rules: {wake: {on: {at: "${{ alarm }}", late: 1s}, then: [turn_on: lamp]}}
            """.replace("unset", time.strftime("%T", time.gmtime(time.time() - 60))))
        due = int(time.time()) + 2
        self.server.set("alarm", time.strftime("%T", time.gmtime(due)))
        self.server.stop()
        wait_until(lambda: time.time() > due + 1.1, "the time to be too long ago")
        self.server = self.start()
        wait_until(lambda: any("missed" in each for each in self.answer("lamp")), lambda: self.events("lamp"))
        stopped, started, missed = self.answer("lamp")
        self.assertEqual((stopped, started), ("Lamplighter was stopped", "Lamplighter started again; "
                                              "what happened while it was down is not recorded"))
        self.assertRegex(missed, f"^wake missed its time of .* {time.strftime('%T', time.gmtime(due))}: ")

    @limit("Misses of one rule that `why` looks through, and tells")
    def test_only_three_of_the_latest_hundred_misses_are_told(self):
        self.server = self.start("""
            switches: {bell: {kind: button}, lamp: {}, bars: {count: 4}}
            rules:
              ring:
                on: {reported: bell}
                if: not bars[0] and not bars[1] and not bars[2] and not bars[3]
                then: [turn_on: lamp]
            """)

        def ring_with(bar, times):
            self.server.perform(f"bars.{bar}", "turn_on")
            for _ in range(times):
                self.server.perform("bell", "press")
            self.server.perform(f"bars.{bar}", "turn_off")
            return [each[-9:] for each in self.answer("lamp")]

        for bar in range(3):
            ring_with(bar, 1)
        self.assertEqual(ring_with(3, 1), ["bars.1 on", "bars.2 on", "bars.3 on"])
        self.assertEqual(ring_with(3, 98), ["bars.2 on", "bars.3 on"])

    def test_a_run_that_was_stopped(self):
        self.server = self.start("""
            switches: {door: {}, lamp: {}}
            rules: {hall: {when: door, then: [delay: 1h, turn_on: lamp]}}
            """)
        self.server.perform("door", "turn_on")
        self.server.call("rule/hall/stop")
        self.assertEqual(self.answer("lamp"), ["hall was stopped, from outside"])

    def test_a_member_is_told_of_its_own_instance(self):
        self.server = self.start("""
            switches: {l: {count: 2}, bell: {kind: button}}
            rules:
              light:
                for_each: l
                on: {reported: bell}
                if: item != l[0]
                then: [turn_on: "${{ item }}"]
            """)
        self.server.perform("bell", "press")
        miss, = self.answer("l.0")
        self.assertRegex(miss, "^light for l.0 did not fire: its `if` was not met")

    def test_a_write_from_outside_names_its_token(self):
        secret = "0123456789abcdef0123456789abcdef"
        house = "switches: {lamp: {}}\naccess: {tokens: {kitchen: {token: %s, scope: admin}}}"
        self.server = self.start(house % secret)
        self.server.get("entity/lamp/perform/turn_on", bearer(secret))
        event, = self.server.get("why/lamp", bearer(secret)).json["events"]
        self.assertEqual(event["text"], 'lamp went on, from outside by the token "kitchen"')
