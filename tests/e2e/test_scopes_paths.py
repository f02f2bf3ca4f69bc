"""Below admin, a place in the house's files is a path within the house, and says nothing of the server's folders."""

import json

from harness import http_reply, wait_until, write_file
from live import LiveCase
from token_holder import holding

READER, CONTROLLER = "reader-0123456789abcdef", "controller-0123456789abcdef"
ACCESS = f"""
    access:
      tokens: {{panel: {{token: {READER}, scope: read}}, phone: {{token: {CONTROLLER}, scope: control}}}}
"""
SLIP = """
    variables: {level: {initial: 0, type: number}, word: {initial: high}}
    rules:
      slip: {on: {event: slip}, then: [script: level = word]}
"""


class Paths(LiveCase):
    def serve(self, text=None, name="rooms/hall.yaml"):
        self.write(ACCESS, "access.yaml")
        if text:
            self.write(text, name)
        self.server = self.start()
        self.reader, self.controller = holding(self.server, READER), holding(self.server, CONTROLLER)

    def assert_within_house(self, text, cited):
        self.assertRegex(text, rf"(?<![\w/]){cited}")
        self.assertNotIn(self.folder.name, text)

    def assert_alert_cites(self, cited):
        self.assert_within_house(self.reader.wait_for_alert(cited), cited)
        self.assert_within_house(self.reader.get("alerts").text, cited)
        self.assert_within_house(json.dumps(self.watch(self.server, "alerts", token=READER).topics), cited)

    def assert_why_cites(self, name, cited):
        wait_until(lambda: cited in self.reader.get(f"why/{name}?last=9").text, f"{cited} in the journal")
        self.assert_within_house(self.reader.get(f"why/{name}?last=9").text, cited)

    def test_a_refusal_by_keep(self):
        self.serve("""
            switches: {fan: {}}
            keep:
              fan: [{state: off}]
        """)
        refusal = self.controller.get("entity/fan/perform/turn_on")
        self.assert_error(refusal, 409, "is kept by the line")
        self.assert_within_house(refusal.text, "rooms/hall.yaml:3")
        self.assert_why_cites("fan", "rooms/hall.yaml:3")

    def test_a_rule_that_fails(self):
        self.serve(SLIP)
        self.assertNotIn(self.folder.name, self.controller.get("event/slip").text)
        self.assert_alert_cites("rooms/hall.yaml:3")
        self.assert_why_cites("slip", "rooms/hall.yaml:3")
        self.assertNotIn(self.folder.name, json.dumps(self.watch(self.server, "rules", "rule:slip",
                                                                 token=READER).topics))

    def test_a_request_whose_rule_fails(self):
        self.serve(SLIP.replace("{event: slip}", "{request: /slip}"))
        failure = self.controller.get("/slip")
        self.assertEqual(failure.status, 500)
        self.assertNotIn(self.folder.name, failure.text)

    def test_an_effect_that_fails(self):
        web = self.mock({"/": http_reply(500)})
        self.serve(f"rules: {{ring: {{on: {{event: ring}}, then: [http: '{web.url}/']}}}}")
        self.controller.call("event/ring")
        self.assert_alert_cites("rooms/hall.yaml:1")

    def test_a_broken_invariant(self):
        self.serve("""
            switches: {fan: {}}
            invariants:
              quiet: {never: fan}
        """)
        self.assertNotIn(self.folder.name, self.controller.get("entity/fan/perform/turn_on").text)
        self.reader.wait_for_alert("quiet")
        self.assertNotIn(self.folder.name, self.reader.get("alerts").text)

    def test_an_edit_that_does_not_load(self):
        self.serve(SLIP)
        self.write("rulez: {}", "rooms/hall.yaml")
        self.assert_alert_cites("rooms/hall.yaml:1")

    def test_an_edit_that_names_a_missing_secret(self):
        self.serve(SLIP)
        self.write("variables: {word: {initial: !secret word}}", "rooms/hall.yaml")
        self.assert_alert_cites("secrets.yaml")

    def test_a_pack_outside_the_house(self):
        write_file(self.folder / "shelf/slippery/pack.yaml", SLIP.replace("{event: slip}", "{request: /slip}"))
        self.serve("packs: {game: ../shelf/slippery}", "house.yaml")
        self.assertNotIn(self.folder.name, self.controller.get("/slip").text)
        self.assert_alert_cites("slippery/pack.yaml:3")

    def test_an_edit_of_a_pack_outside_the_house_that_does_not_load(self):
        write_file(self.folder / "shelf/slippery/pack.yaml", SLIP)
        self.serve("packs: {game: ../shelf/slippery}", "house.yaml")
        write_file(self.folder / "shelf/slippery/pack.yaml", "rulez: {}")
        self.reader.wait_for_alert("not loaded")
        self.assertNotIn(self.folder.name, self.reader.get("alerts").text)
