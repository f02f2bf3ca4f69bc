"""Adds devices, helpers, scripts and automations to the shared Home Assistant for one test.

The devices are those of home_assistant/custom_components/rig.
"""

import contextlib
import json


class Rig(contextlib.ExitStack):
    """Leaving it removes all that it has added."""

    def __init__(self, hass):
        super().__init__()
        self._hass = hass
        self._package = {}
        self.session = self.enter_context(hass.session())
        self.callback(self.call, "rig.clear")

    def call(self, service, entity=None, **data):
        """As a person would in Home Assistant's own pages, logged in as the user whose token the house has."""
        domain, name = service.split(".")
        self.session.command("call_service", domain=domain, service=name, service_data=data,
                             target={"entity_id": entity} if entity else {})

    def device(self, entity, model="plain", **options):
        self.call("rig.make", id=entity, model=model, **options)

    def helper(self, entity, **settings):
        domain, name = entity.split(".")
        made = self.session.command(f"{domain}/create", name=name, **settings)
        self.callback(self.session.command, f"{domain}/delete", **{f"{domain}_id": made["id"]})

    def scene(self, entity, states):
        self.call("scene.create", scene_id=entity.split(".")[1], entities=states)
        self.callback(self.call, "scene.delete", entity)

    def script(self, entity, *sequence, **settings):
        """It is there after `load`."""
        self._package.setdefault("script", {})[entity.split(".")[1]] = {"sequence": sequence, **settings}

    def automation(self, trigger, *actions, conditions=()):
        """It is there after `load`."""
        self._package.setdefault("automation", []).append(
            {"triggers": [trigger], "conditions": conditions, "actions": actions})

    def load(self):
        self._write_package(self._package)
        self.callback(self._write_package, {})

    def _write_package(self, package):
        (self._hass.folder / "extra.yaml").write_text(json.dumps(package))
        for domain in self._package:
            self.call(f"{domain}.reload")

    def put(self, entity, **members):
        """The device changes by itself."""
        self.call("rig.put", entity, **members)

    def run_motors(self):
        self.call("rig.run")

    def read(self, entities):
        """For each entity, one map of its attributes, its `state`, and what only its hardware knows."""
        return self.session.command("call_service", domain="rig", service="read", service_data={"ids": entities},
                                    return_response=True)["response"]
