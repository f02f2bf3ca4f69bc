"""Makes devices inside Home Assistant while it runs, and lets a test play their hardware.

Motors move only during `rig.run`, so a lock stays `unlocking` for as long as a test needs it to.
"""

import asyncio
import collections

from homeassistant.components.demo.geo_location import DemoManager
from homeassistant.core import SupportsResponse
from homeassistant.helpers.entity_component import DATA_INSTANCES

from .models import MODELS, Motor


class Rig:
    def __init__(self, hass):
        self._hass = hass
        self._devices = {}
        self._counts = collections.Counter()

    async def make(self, call):
        """Adds the entity `id`. The other fields are the arguments of its `model`."""
        options = dict(call.data)
        entity_id = options.pop("id")
        domain, name = entity_id.split(".")
        device = self._devices[entity_id] = MODELS[domain][options.pop("model")](**options)
        device.entity_id = entity_id
        device._attr_name = name
        device._attr_device_info = None
        await self._hass.data[DATA_INSTANCES][domain].async_add_entities([device])

    async def clear(self, call):
        while self._devices:
            await self._devices.popitem()[1].async_remove(force_remove=True)

    async def put(self, call):
        """The hardware changes by itself. Each field names an `_attr_` member of the model, or else a plain one."""
        fields = dict(call.data)
        for entity_id in fields.pop("entity_id"):
            device = self._devices[entity_id]
            for name, value in fields.items():
                setattr(device, f"_attr_{name}" if hasattr(device, f"_attr_{name}") else name, value)
            device.async_write_ha_state()

    async def run(self, call):
        """Returns when every motor has arrived."""
        while moving := [each for each in self._devices.values() if isinstance(each, Motor) and each.is_running]:
            for device in moving:
                device.advance()
            await asyncio.sleep(0.02)

    async def count(self, call):
        self._counts[call.data["id"]] += 1

    async def read(self, call):
        """The state and attributes of each of `ids`, with what its hardware knows and Home Assistant does not show."""
        def describe(entity_id):
            shown = self._hass.states.get(entity_id)
            hidden = getattr(self._devices.get(entity_id), "hidden", {})
            return {**shown.attributes, **hidden, "state": shown.state, "count": self._counts[entity_id]}

        return {entity_id: describe(entity_id) for entity_id in call.data["ids"]}


async def async_setup(hass, config):
    # Each minute the demo would swap one entity for a random other, in the middle of a test that lists them all.
    DemoManager._update = lambda self, count=1: None
    rig = Rig(hass)
    for service in (rig.make, rig.clear, rig.put, rig.run, rig.count):
        hass.services.async_register("rig", service.__name__, service)
    hass.services.async_register("rig", "read", rig.read, supports_response=SupportsResponse.ONLY)
    return True
