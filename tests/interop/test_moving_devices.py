"""The triggers, conditions and actions that Home Assistant's editor offers for devices, each imported and shadowed."""

import json

from moving_case import MovingCase  # Puts the harness on the path, so it comes first.
from harness import wait_until

STATES = {"light.bed_light": ["off", "on", "unavailable", "on", "off"],
          "switch.decorative_lights": ["off", "on", "unknown", "off"],
          "binary_sensor.movement_backyard": ["on", "off", "unavailable", "on"],
          "sensor.outside_temperature": ["25", "10", "unavailable", "30"],
          "cover.kitchen_window": ["closing", "closed", "opening", "open", "unavailable", "open"]}
COUNT = {"action": "counter.increment", "entity_id": "counter.rings"}


def when_on(entity):
    return {"trigger": "state", "entity_id": entity, "to": "on"}


class Devices(MovingCase):
    def automations_for(self, entity):
        known = self.hass.command("config/entity_registry/get", entity_id=entity)
        for kind in ("trigger", "condition", "action"):
            for part in self.hass.command(f"device_automation/{kind}/list", device_id=known["device_id"]):
                if part.pop("entity_id", None) != known["id"]:
                    continue
                part |= {"entity_id": known["id"], **({"above": 20} if entity.startswith("sensor.") else {})}
                name = f"{kind} {entity} {part['type']}"
                yield {"id": name, "alias": name, "mode": "parallel", "actions": COUNT, **{
                    "trigger": {"triggers": part},
                    "condition": {"triggers": when_on("input_boolean.bell"), "conditions": part},
                    "action": {"triggers": when_on("input_boolean.gate"), "actions": part}}[kind]}

    def test_each_that_is_native_agrees(self):
        automations = [each for entity in STATES for each in self.automations_for(entity)]
        (self.hass.folder / "automations.yaml").write_text(json.dumps(automations))
        self.hass.call("automation.reload")
        native = {each["rule"] for each in self.import_home()["items"]
                  if each["kind"] == "automation" and each["result"] == "native"}
        self.assertGreater(len(native), 30)
        server = self.start()
        wait_until(lambda: server.get("entity/hass%3Esystem").json.get("state"), lambda: server.log)
        for entity, states in STATES.items():
            for state in states:
                self.hass.rest(f"/api/states/{entity}",
                               {"state": state, "attributes": self.hass.entity(entity)["attributes"]})
                self.turn("input_boolean.bell", "on")
                self.turn("input_boolean.bell", "off")
        self.turn("input_boolean.gate", "on")

        def unlike():
            return {each["name"]: each["evidence"]["differences"] for each in server.call("moving")["rules"]
                    if each["name"] in native and each["evidence"]["verdict"] != "agrees"}

        wait_until(lambda: not unlike(), unlike)
