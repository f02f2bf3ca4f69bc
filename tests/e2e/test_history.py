"""The past of numeric states and attributes."""

from faulty_home_assistant import TOKEN, FaultyHomeAssistant, compressed
from harness import Case, wait_until
from limits import limit

HOUSE = """
    adapters: {hub: {type: simulated}}
    devices: {plug: {adapter: hub, initial: {state: on, power: 12.5}}}
    switches:
      dial: {kind: number, initial: 0}
      passing: {kind: number, initial: 0, persist: false}
      lamp: {}
"""


def samples(server, target):
    return server.call(f"history/{target}")["values"]


def values(server, target):
    return [value for _, value in samples(server, target)]


def turn(server, *positions):
    """Gives the time of the last change."""
    return [server.perform("dial", f"set?value={position}")["changed_at"] for position in positions][-1]


def let_the_clock_pass(server, moment):
    wait_until(lambda: server.call("systime")["time"] > moment, "the clock to move on")


class Recording(Case):
    def test_each_change_of_a_number_is_a_sample(self):
        server = self.start(HOUSE)
        changed_at = turn(server, 1.5, 1.5, -3)
        self.assertEqual(values(server, "dial"), [0, 1.5, -3])
        self.assertEqual(samples(server, "virtual>dial")[-1], [changed_at, -3])
        self.assertEqual(values(server, "plug?key=power"), [12.5])

    def test_what_is_no_number_or_is_not_saved_has_none(self):
        server = self.start(HOUSE)
        server.perform("lamp", "turn_on")
        server.perform("passing", "set?value=2")
        for target in ("lamp", "passing", "plug", "dial?key=power"):
            self.assertEqual(samples(server, target), [])

    def test_a_range_begins_with_the_value_then_in_force(self):
        server = self.start(HOUSE)
        first = turn(server, 1)
        let_the_clock_pass(server, first + 3)
        second = turn(server, 2)
        let_the_clock_pass(server, second)
        turn(server, 3)
        self.assertEqual(samples(server, f"dial?from={first + 1}&to={second}"), [[first + 1, 1], [second, 2]])
        for empty in ("to=1000", f"from={second}&to={first}", f"from={second + 10**9}&to={second + 10**10}"):
            self.assertEqual(samples(server, f"dial?{empty}"), [])

    def test_thinning_keeps_both_ends(self):
        server = self.start(HOUSE)
        turn(server, *range(1, 21))
        thinned = values(server, "dial?points=5")
        self.assertLessEqual(len(thinned), 5)
        self.assertEqual((thinned[0], thinned[-1], thinned), (0, 20, sorted(thinned)))

    @limit("`points`")
    def test_bad_questions(self):
        server = self.start(HOUSE)
        self.assert_error(server.get("history/nothing"), 404, "nothing")
        turn(server, 1, 2)
        self.assertEqual([values(server, f"dial?points={most}") for most in (2, 5000)], [[0, 2], [0, 1, 2]])
        for query, reason in (("points=1", "5,000"), ("points=5001", "5,000"), ("from=noon", "from"), ("to=x", "to")):
            self.assert_error(server.get(f"history/dial?{query}"), 400, reason)
        for query in ("to=-1e300", "from=-1e300&to=1e300", "to=-9223372036854775808"):
            self.assertIn(server.get(f"history/dial?{query}").status, (200, 400))

    def test_it_survives_a_reload_and_a_restart(self):
        server = self.start(HOUSE)
        sample = [turn(server, 0.1), 0.1]
        self.write(HOUSE + "      porch: {}\n")
        server.call("reload")
        self.assertIn(sample, samples(server, "dial"))
        let_the_clock_pass(server, sample[0])
        sample = [turn(server, 0.2), 0.2]
        server.stop()
        server = self.start()
        turn(server, 7)
        self.assertIn(sample, samples(server, "dial"))
        self.assertEqual(values(server, "dial")[-1], 7)

    def test_a_restless_sensor_fills_neither_memory_nor_disk(self):
        server = self.start(HOUSE)
        last = turn(server, *range(1, 121))
        recent = values(server, "dial?points=5000")
        self.assertLess(len(recent), 70)
        self.assertEqual(recent[-1], 120)
        server.stop()
        times = [at for at, _ in samples(self.start(), "dial?points=5000") if at <= last]
        self.assertEqual((times[-1], len({at // 60_000 for at in times})), (last, len(times)), "one a minute at most")

    @limit("States and attributes that have one")
    def test_only_a_thousand_values_have_one(self):
        server = self.start("switches: {dials: {kind: number, initial: 1, count: 1001}}")
        server.wait_for_log("1,000 values have a history")
        self.assertEqual([values(server, f"dials.{index}") for index in (999, 1000)], [[1], []])


class Gaps(Case):
    def setUp(self):
        super().setUp()
        self.hub = FaultyHomeAssistant({"sensor.room": compressed("20")})
        self.addCleanup(self.hub.close)
        self.server = self.start(f"""
            adapters: {{hass: {{type: home_assistant, url: "{self.hub.url}", token: {TOKEN}}}}}
            devices: {{room: hass>sensor.room}}
        """)
        self.expect(20)

    def expect(self, state):
        wait_until(lambda: self.server.state("room") == state, f"the room to be {state}")

    def report(self, *states):
        for state in states:
            self.hub.report("sensor.room", "unavailable" if state is None else str(state))
            self.expect(state)

    def test_an_unavailable_device_and_a_lost_hub_are_null(self):
        self.report(None, 21)
        self.hub.drop_clients()
        wait_until(lambda: len(samples(self.server, "room")) == 5, "the hub to go and come back")
        self.assertEqual(values(self.server, "room"), [20, None, 21, None, 21])

    def test_thinning_keeps_a_gap(self):
        self.report(21, None, *range(22, 40))
        self.assertIn(None, values(self.server, "room?points=6"))

    def test_thinning_does_not_stretch_a_short_gap_over_the_steady_value_after_it(self):
        self.report(21, 22, 23, 24, 25, None, 26)
        first, *_, last = samples(self.server, "room")
        let_the_clock_pass(self.server, last[0] + 2 * (last[0] - first[0]))
        self.report(27)
        self.assertEqual(values(self.server, "room?points=5")[-3:], [None, 26, 27])

    def test_a_device_that_went_away_in_an_outage_does_not_keep_its_last_value(self):
        self.server.stop()
        self.hub.report("sensor.room", "unavailable")
        self.server = self.start()
        self.expect(None)
        self.assertIsNone(values(self.server, "room")[-1])
