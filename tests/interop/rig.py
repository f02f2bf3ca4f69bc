"""Adds devices, helpers, scripts and automations to the shared Home Assistant for one test.

The devices are those of home_assistant/custom_components/rig.
"""

import contextlib
import json

import peers  # Puts the harness on the path, so it comes first.
from harness import wait_until


class Phone:
    """Speaks to Home Assistant's `mobile_app` integration as the companion app does."""

    def __init__(self, hass, session, name):
        self._hass = hass
        self._webhook = hass.rest("/api/mobile_app/registrations", {
            "app_id": "rig", "app_name": "Rig", "app_version": "1", "device_id": name, "device_name": name,
            "manufacturer": "Rig", "model": "Phone", "os_name": "Rig", "os_version": "1", "supports_encryption": False,
            "app_data": {"push_websocket_channel": True}})["webhook_id"]
        self.notifications = session.subscribe("mobile_app/push_notification_channel", webhook_id=self._webhook)

    def _send(self, type, **data):
        status, text = self._hass.request("POST", f"/api/webhook/{self._webhook}",
                                          json.dumps({"type": type, "data": data}))
        if status != 200:
            raise peers.Refused(f"{type} gave {status}: {text}")

    def go_to(self, zone):
        """To the middle of a zone, or with None, to where there is none."""
        place = self._hass.entity(zone)["attributes"] if zone else {"latitude": -60, "longitude": 0}
        self._send("update_location", gps=[place["latitude"], place["longitude"]], gps_accuracy=5)

    def tap(self, action):
        """A button of a notification."""
        self._send("fire_event", event_type="mobile_app_notification_action", event_data={"action": action})

    def scan(self, tag):
        self._send("scan_tag", tag_id=tag)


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

    def listed(self, registry, name, **settings):
        """Adds an `area`, a `floor` or a `label`, and returns its id."""
        key = f"{registry}_id"
        made = self.session.command(f"config/{registry}_registry/create", name=name, **settings)[key]
        self.callback(self.session.command, f"config/{registry}_registry/delete", **{key: made})
        return made

    def edit(self, entity, **settings):
        """Changes what the registry has on an entity, such as its `area_id`."""
        self.session.command("config/entity_registry/update", entity_id=entity, **settings)

    def device_id(self, entity):
        return self.session.command("config/entity_registry/get", entity_id=entity)["device_id"]

    def edit_device_of(self, entity, **settings):
        self.session.command("config/device_registry/update", device_id=self.device_id(entity), **settings)

    def announce(self, entity, device, **settings):
        """Adds an entity of the MQTT integration, which unlike the rig's own is in the registry and has a device.

        Home Assistant assumes that it obeys.
        """
        topic = f"homeassistant/{entity.replace('.', '/')}/config"
        self.call("mqtt.publish", topic=topic, retain=True, payload=json.dumps({
            "unique_id": entity, "default_entity_id": entity, "command_topic": entity,
            "device": {"identifiers": [device], "name": device}, **settings}))
        self.callback(wait_until, lambda: not self._hass.entity(entity), f"{entity} to go")
        self.callback(self.call, "mqtt.publish", topic=topic, retain=True, payload="")
        wait_until(lambda: self._hass.entity(entity), entity)

    def phone(self, name):
        """It has `device_tracker.NAME` and `notify.mobile_app_NAME`."""
        phone = Phone(self._hass, self.session, name)
        entry, = (each["entry_id"] for each in self.session.command("config_entries/get", domain="mobile_app")
                  if each["title"] == name)
        self.callback(self._hass.request, "DELETE", f"/api/config/config_entries/entry/{entry}")
        return phone

    def person(self, name):
        """Adds `person.NAME`, and returns the phone that tracks them. They begin away."""
        phone = self.phone(f"{name}s_phone")
        phone.go_to(None)
        self.helper(f"person.{name}", device_trackers=[f"device_tracker.{name}s_phone"])
        return phone

    def scene(self, entity, states):
        self.call("scene.create", scene_id=entity.split(".")[1], entities=states)
        self.callback(self.call, "scene.delete", entity)

    def script(self, entity, *sequence, **settings):
        """It is there after `load`."""
        self._package.setdefault("script", {})[entity.split(".")[1]] = {"sequence": sequence, **settings}

    def automation(self, trigger, *actions, conditions=(), **settings):
        """It is there after `load`."""
        self._package.setdefault("automation", []).append(
            {"triggers": [trigger], "conditions": conditions, "actions": actions, **settings})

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
