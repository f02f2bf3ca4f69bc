"""The limits on values over time, lists of prices, and the checker."""

from limits import limit
from limits_case import HUB, Error, LimitCase, section

METER = HUB + "devices: {meter: hub>meter}\nvariables: {result: {%s}}\n"


class LanguageLimits(LimitCase):
    @limit("`over` and `per` of a value over time")
    def test_the_shortest_window_and_unit(self):
        self.play(METER % "integral: meter, over: 1s, per: 1s", "advance: 5s", "expect: {result: 7}",
                  given="{meter: 7}")
        for keys in ("over: 999ms", "over: 1s, per: 999ms"):
            with self.subTest(keys):
                self.assert_rejected(METER % f"integral: meter, {keys}", "this is at least 1s")

    @limit("Changes that a value over time keeps exactly")
    def test_changes_past_the_limit_are_joined(self):
        # The meter counts seconds, and the window then slides until it starts just before the last change.
        for changes, result in ((120, 1), (121, 2)):
            with self.subTest(changes=changes):
                steps = [step for n in range(1, changes + 1) for step in ("advance: 1s", f"report: {{meter: {n}}}")]
                self.play(METER % "change: meter, over: 2h", *steps, "advance: 1h59m59s500ms",
                          f"expect: {{result: {result}}}", "advance: 500ms", "expect: {result: 0}", given="{meter: 0}")

    @limit("A gap that a value over time fills")
    def test_the_longest_gap(self):
        for window, gap, result in (("1h", "5m", 60), ("1h", "5m1ms", "unknown"),
                                    ("1000m", "10m", 1000), ("1000m", "10m1ms", "unknown")):
            with self.subTest(window=window, gap=gap):
                self.play(METER % f"integral: meter, over: {window}, per: 1m", "advance: 1d",
                          "report: {meter: unavailable}", f"advance: {gap}", "report: {meter: 1}",
                          f"expect: {{result: {result}}}", given="{meter: 1}")

    @limit("Periods in `cheapest()` and `during()`")
    def test_the_most_periods(self):
        periods = "(each n in 1..%d: {start: n * 60000, end: (n + 1) * 60000, price: -n})"
        self.assert_evaluations((f'cheapest({periods % 2000}, "1m")[0].price', -2000),
                                (f'cheapest({periods % 2001}, "1m")', Error("takes at most 2,000 periods")))
        house = "variables: {inside: {expr: 'during(%s)'}}"
        self.play(house % (periods % 2000), "expect: {inside: false}")
        self.play(house % (periods % 2001), "alert: takes at most 2,000 periods")

    @limit("Findings of the checks for [what cannot be meant](checking.md#from-the-files)")
    def test_the_most_findings(self):
        for mistakes, found in ((199, 199), (200, 200), (201, 200)):
            with self.subTest(mistakes=mistakes):
                rules = (f"r{n}: {{when: 'hub>meter > 21,5', then: [log: Warm]}}" for n in range(mistakes))
                report = self.check(HUB + section("rules", rules), status=1)
                self.assertTrue(report.endswith(f"house: {found} errors\n"), report[-200:])
