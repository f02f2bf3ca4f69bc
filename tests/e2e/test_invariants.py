"""The alert that a broken invariant raises, in a running house and in a scenario."""

from harness import Case
from limits_case import HUB, LimitCase


class RunningHouse(Case):
    def test_the_alert_stands_as_long_as_the_breach_also_across_a_crash(self):
        server = self.start("{switches: {heater: {initial: on}, window: {}}, invariants: {thrift: heater and window}}")
        self.assertEqual(server.alerts(), [])
        server.perform("window", "turn_on")
        self.assertEqual(server.alerts(), ["the invariant thrift is broken: heater and window"])
        server.kill()
        server = self.start()
        server.wait_for_alert("thrift is broken")
        server.perform("heater", "turn_off")
        self.assertEqual(server.alerts(), [])

    def test_a_breach_that_ended_with_the_outage_leaves_no_alert(self):
        server = self.start("{switches: {heater: {persist: false}}, invariants: {cold: heater}}")
        server.perform("heater", "turn_on")
        server.wait_for_alert("cold is broken")
        server.stop()
        self.assertEqual(self.start().alerts(), [])

    def test_the_alert_goes_with_its_invariant(self):
        server = self.start("{switches: {heater: {initial: on}}, invariants: {cold: heater}}")
        server.wait_for_alert("cold is broken")
        self.write("switches: {heater: {initial: on}}")
        server.wait_for_log("reloaded")
        self.assertEqual(server.alerts(), [])


class Scenarios(LimitCase):
    def test_the_spell_does_not_end_early_after_a_restart(self):
        house = "{switches: {heater: {initial: on}}, invariants: {cold: {never: heater, for: 1m}}}"
        self.play(house, "advance: 50s", "restart: 1h", "advance: 59s")
        self.assertIn("cold is broken", self.play(house, "advance: 50s", "restart: 1h", "advance: 1m", status=1))

    def test_a_restart_without_a_hub_keeps_its_news_back_until_it_is_up(self):
        house = HUB + "devices: {heater: hub>heater}\ninvariants: {cold: heater}"
        restart, given = "restart: {down: 1m, given: {heater: on}, without: [%s]}", "{heater: off}"
        self.play(house, restart % "hub", "advance: 1h", given=given)
        self.assertIn("cold is broken", self.play(house, restart % "hub", "link: {hub: up}", given=given, status=1))
        self.assertIn('there is no adapter "hbu"', self.play(house, restart % "hbu", given=given, status=1))
