"""The limits on durations, schedules and the calendar."""

from limits import limit
from limits_case import HUB, Error, LimitCase

DAY = 86_400_000


class TimeLimits(LimitCase):
    @limit("A duration")
    def test_the_longest_and_finest_durations(self):
        house = "rules: {late: {on: {event: go}, then: [delay: %s, notify: Now]}}"
        self.play(house % "3660d", "emit: go", "restart: 3659d23h59m59s999ms", "sent: []", "advance: 1ms",
                  "sent: [notify: Now]")
        self.assert_rejected(house % "3660d1ms", "is longer than ten years")
        self.assert_evaluations(('duration("3660d")', 3_660 * DAY),
                                ('duration("3660d1ms")', Error("is longer than ten years")),
                                ('each text in ["1ms", "0.4ms", "1.5ms"]: duration(text)', [1, 0, 2]))

    @limit("The period of an `every` event")
    def test_the_shortest_period(self):
        house = """
            variables: {beats: {initial: 0}, period: {initial: 9ms}}
            rules: {beat: {on: {every: "%s"}, then: [script: beats += 1]}}
            """
        for period in ("10ms", "${{ period }}"):
            self.play(house % period, "advance: 1s", "expect: {beats: 100}")
        self.assert_rejected(house % "9ms", "a period is at least 10ms")

    @limit("A fade's `every`")
    def test_the_shortest_step_of_a_fade(self):
        house = """
            switches: {level: {kind: number}}
            variables: {steps: {initial: 0}}
            rules:
              rise: {on: {event: go}, then: [fade: {entity: level, attribute: state, to: 1000, over: 20s, every: %dms}]}
              tally: {on: {changed: level}, then: [script: steps += 1]}
            """
        for every, steps in ((101, 199), (100, 200), (99, 200)):
            with self.subTest(every=every):
                self.play(house % every, "emit: go", "advance: 21s", f"expect: {{level: 1000, steps: {steps}}}")

    @limit("An offset in a sun time")
    def test_offsets_from_the_sun(self):
        house = """
            home: {timezone: UTC, latitude: 0, longitude: 0}
            variables: {fired: {initial: 0}}
            rules: {far: {on: {at: sunrise %s}, then: [script: fired = trigger.due]}}
            """
        for sign, sunrise in (("+", "time(2027, 1, 13)"), ("-", "time(2027, 1, 14)")):
            with self.subTest(sign):
                self.play(house % f"{sign} 12h", "advance: 1d",
                          f"expect: fired == sunTime('sunrise', {sunrise}) {sign} duration('12h')")
                self.assert_rejected(house % f"{sign} 12h1ms", "an offset from the sun is at most 12h")

    @limit("Years whose time zone rules are loaded")
    def test_years_with_summer_time(self):
        offsets = self.value_in("home: {timezone: Europe/Berlin}",
                                "each year in [1799, 1800, 2199, 2200, 2201]: strftime('%z', time(year, 7, 1))")
        self.assertEqual(offsets, ["+0053", "+0053", "+0200", "+0100", "+0100"])

    @limit("A time in an expression")
    def test_the_ends_of_time(self):
        ends = self.value_in("home: {timezone: UTC}", "[time(275760, 9, 13), time(275760, 9, 13, 0, 0, 0, 1), "
                                                      "time(-271821, 4, 20), time(-271821, 4, 20, 0, 0, 0, -1)]")
        self.assertEqual(ends, [100_000_000 * DAY, None, -100_000_000 * DAY, None])

    @limit("`alarm()`")
    def test_the_longest_alarm(self):
        house = "variables: {wait: {initial: 1}, woken: {expr: alarm(wait); time()}}"
        self.play(house, "set: {wait: 999999999.999}", "advance: 3660d", "expect: woken == time(2027, 1, 13, 12)",
                  "set: {wait: 1e9}", "alert: alarm() needs a number of seconds")

    @limit("How far ahead a schedule is searched")
    def test_a_distant_date(self):
        house = "rules: {once: {on: {at: 13:00, dates: %s}, then: [notify: Today]}}"
        # These are the 3,294th and 3,295th days of a scenario.
        for date in ("2036-01-19", "2036-01-20"):
            for first in ("advance: 1d", "restart: 1d"):
                with self.subTest(date=date, first=first):
                    self.play(house % date, first, "advance: 3660d", f"sent: [{{notify: Today, at: {date} 13:00}}]")

    @limit("The wait for adapters at the start")
    def test_a_hub_that_does_not_catch_up(self):
        house = HUB + "devices: {lamp: hub>1}\nrules: {greet: {on: {start: true}, then: [notify: Started]}}"
        self.play(house, "sent: any", "link: {hub: down}", "restart: 1s", "advance: 29s999ms", "sent: []",
                  "advance: 1ms", "sent: [notify: Started]", "expect: not lamp.available", given="{lamp: on}")
