"""A real Home Assistant with 5,000 more entities."""

import json

from home_assistant_case import HomeAssistantCase

COUNT = 5000
CROWD = [f"input_number.crowd_{index}" for index in range(COUNT)]


class SizeTest(HomeAssistantCase):
    def set_crowd(self, entities):
        helpers = {entity.split(".")[1]: {"min": 0, "max": 9, "initial": 0, "unit_of_measurement": "heads"}
                   for entity in entities}
        (self.hass.folder / "crowd.yaml").write_text(json.dumps(helpers))
        self.hass.call("input_number.reload")

    def test_all_are_synced_and_no_change_is_lost_while_rules_run(self):
        self.addCleanup(self.set_crowd, [])
        self.set_crowd(CROWD)
        self.hass.call("switch.turn_off", "switch.ac")
        server = self.serve(f"""
            groups: {{crowd: {{select: entity.unit == "heads"}}}}
            variables: {{changes: {{initial: 0}}, drops: {{initial: 0}}}}
            rules:
              count: {{on: {{changed: crowd}}, then: [script: changes += 1]}}
              halfway: {{when: changes >= {COUNT // 2}, then: [turn_on: hass>switch.ac]}}
              drop: {{on: {{changed: hass>system, to: off}}, then: [script: drops += 1]}}
            """)
        self.assertEqual(self.evaluate("[len(crowd), sum(crowd)]"), [COUNT, 0])

        # Home Assistant drops a client that is 4,096 messages behind, so no single call may cause that many.
        for first in range(0, COUNT, 1000):
            self.hass.call("input_number.set_value", CROWD[first:first + 1000], value=2)
        server.wait_for_value("changes", COUNT)
        self.expect("hass>switch.ac", state=True, changed_by="rule")
        self.assertEqual(self.evaluate("[sum(crowd), changes, drops]"), [2 * COUNT, COUNT, 0])
