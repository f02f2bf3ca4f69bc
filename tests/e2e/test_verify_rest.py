"""`POST /api/v1/verify`. test_description.py tries its scope."""

from harness import Case
from limits import limit
from verify_case import HUB

HOUSE = HUB + """devices: {motion: hub>motion, lamp: hub>lamp}
rules:
  light: {when: motion, then: [turn_on: lamp]}
invariants:
  dark: {never: lamp, inputs: [motion]}
"""


class Route(Case):
    def test_a_breach_and_a_finding_come_with_their_places_and_stories(self):
        server = self.start(HOUSE)
        reply = server.call("verify", {})
        self.assertEqual((reply["diagnostics"], reply["verify"]["skipped"]), ([], 0))
        (broken,), (finding,) = reply["verify"]["invariants"], reply["verify"]["findings"]
        stories = [broken.pop("story"), finding.pop("story")]
        self.assertEqual(broken, {"name": "dark", "text": "lamp", "verdict": "broken", "lines": [],
                                  "file": "house.yaml", "line": 6})
        self.assertIn("The rule light turns it on", finding.pop("text"))
        self.assertEqual(finding, {"kind": "stays_on", "name": "lamp can stay on for ever",
                                   "file": "house.yaml", "line": 4})
        for story in stories:
            timeline = story["timeline"]
            self.assertEqual({tuple(moment) for moment in timeline}, {("at", "time", "kind", "text")})
            self.assertEqual((timeline[0]["kind"], timeline[-1]["kind"]), ("start", "outcome"))
            self.assertIn("command", [moment["kind"] for moment in timeline])
            result, = server.call("test", {"files": {"found.test.yaml": story["scenario"]}})["results"]
            self.assertTrue(result["failure"])
        self.assertIn("\nlamplighter_commands_total 0\n", server.get("/metrics").text)

    def test_drafts_take_the_place_of_the_files(self):
        server = self.start(HOUSE)
        reply = server.call("verify", {"files": {"house.yaml": "switches: {a: {}}\ninvariants: {sound: a and not a}"}})
        proved, = reply["verify"]["invariants"]
        self.assertEqual((proved["name"], proved["verdict"], proved["lines"][0]), ("sound", "proved", "a: off, on"))
        self.assertNotIn("story", proved)
        self.assertEqual(reply["verify"]["findings"], [])
        self.assertEqual((self.house / "house.yaml").read_text(encoding="utf-8"), HOUSE)

    def test_a_draft_with_an_error_gives_only_that(self):
        reply = self.start(HOUSE).call("verify", {"files": {"more.yaml": "invariants: {odd: missing}"}})
        self.assertEqual(list(reply), ["diagnostics"])
        self.assertEqual([(each["file"], each["severity"]) for each in reply["diagnostics"]], [("more.yaml", "error")])

    @limit("Lines of a timeline")
    def test_a_long_timeline_has_its_middle_left_out(self):
        server = self.start("switches: {key: {kind: button}}")

        def texts(presses):
            draft = ("variables: {n: {initial: 0}}\nrules: {count: {on: {reported: key}, then: [script: n = n + 1]}}\n"
                     f"invariants: {{few: n >= {presses}}}")
            broken, = server.call("verify", {"files": {"more.yaml": draft}})["verify"]["invariants"]
            return [moment["text"] for moment in broken["story"]["timeline"]]

        most = 61 - (len(texts(1)) - 1)
        for presses, gaps in [(most, 0), (most + 1, 1)]:
            timeline = texts(presses)
            self.assertEqual((len(timeline), timeline.count("(more of the same)")), (61, gaps))
