"""Home Assistant's own core in this process, on a clock that jumps whenever it has nothing to do.

Every service is a mock that notes its call. So is every trigger that would need an integration with real devices.
"""

import asyncio
import datetime
import json
import logging
import selectors
import types
import zlib
import zoneinfo

import time_machine
from homeassistant import auth, bootstrap, config_entries, core, loader
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import config_validation, event as event_helper, trigger as trigger_helper
from homeassistant.helpers.json import json_dumps
from homeassistant.setup import async_setup_component

ZONE, LATITUDE, LONGITUDE = "Europe/Berlin", 52.52, 13.4
REAL_TRIGGERS = {"state", "numeric_state", "event", "time", "time_pattern", "sun", "template", "tag", "zone"}
SWITCHED = {"light", "switch", "input_boolean", "fan"}


class JumpingLoop(asyncio.SelectorEventLoop):
    """From `freeze()` on, it never waits."""

    def __init__(self):
        selector = selectors.DefaultSelector()
        wait = selector.select
        selector.select = lambda timeout: wait(timeout) if self.millis is None else self._jump(timeout) or wait(0)
        self.millis = None
        self._origin = 0
        self._clock = None
        super().__init__(selector)

    def freeze(self, millis):
        self._origin = super().time() - millis / 1000
        self._clock_resolution = 1e-5
        self.millis = millis
        self._clock = time_machine.travel(self._moment(), tick=False).start()

    def _moment(self):
        return (datetime.datetime.fromtimestamp(0, datetime.UTC) + datetime.timedelta(milliseconds=self.millis)
                ).astimezone(zoneinfo.ZoneInfo(ZONE))

    def _jump(self, timeout):
        if timeout:
            # A real timer is always a little late, and some conditions depend on that.
            self.millis += round(timeout * 1000) + 1
            self._clock.move_to(self._moment())

    def time(self):
        return super().time() if self.millis is None else self._origin + self.millis / 1000

    def run_in_executor(self, executor, func, *args):
        if self.millis is None:
            return super().run_in_executor(executor, func, *args)
        done = self.create_future()
        try:
            done.set_result(func(*args))
        except Exception as error:
            done.set_exception(error)
        return done


def key_of_trigger(config):
    """The same for an automation's trigger and for the copy that Lamplighter has the hub follow."""
    common = {"id", "alias", "enabled", "variables", "platform", "trigger"}
    kind = config.get("platform") or config.get("trigger")
    return json.dumps([kind, {str(key): str(value) for key, value in config.items() if key not in common}],
                      sort_keys=True)


class VirtualHub:
    def __init__(self, folder):
        self.hass = core.HomeAssistant(str(folder))
        self.calls = []
        self.errors = []
        self.may_fail = False
        self._listeners = {}

    async def start(self, automations, responding_services):
        hass = self.hass
        loader.async_setup(hass)
        hass.config.skip_pip = True
        hass.config.latitude, hass.config.longitude = LATITUDE, LONGITUDE
        await hass.config.async_set_time_zone(ZONE)
        hass.config_entries = config_entries.ConfigEntries(hass, {})
        await bootstrap.async_load_base_functionality(hass)
        hass.auth = await auth.auth_manager_from_config(hass, [], [])
        self.user = await hass.auth.async_create_user("Owner", group_ids=["system-admin"])
        # The hub spreads its timers over a part of a second.
        event_helper.RANDOM_MICROSECOND_MIN = event_helper.RANDOM_MICROSECOND_MAX = 0
        self._mock_triggers()
        self._keep_errors()
        hass.set_state(core.CoreState.running)
        hass.config.components.update({"http", "websocket_api"})
        for domain in ("homeassistant", "automation"):
            assert await async_setup_component(hass, domain, {"automation": automations}), domain
        self._mock_services(responding_services)
        await hass.async_block_till_done()

    def _keep_errors(self):
        handler = logging.Handler(logging.WARNING)
        handler.emit = lambda record: self.errors.append((self.hass.loop.millis, record.getMessage()[:300]))
        logging.getLogger().handlers = [handler]

    def _mock_triggers(self):
        async def validate(hass, config):
            own = {"variables": config_validation.SCRIPT_VARIABLES_SCHEMA(config["variables"])} if isinstance(
                config.get("variables"), dict) else {}
            return {**config, **own}

        async def attach(hass, config, action, info):
            listener = (core.HassJob(action), {**info["trigger_data"], "platform": config["platform"]})
            self._listeners.setdefault(key_of_trigger(config), []).append(listener)
            return lambda: self._listeners[key_of_trigger(config)].remove(listener)

        async def platform(hass, key):
            return await real(hass, key) if key in REAL_TRIGGERS else (key, mock)

        mock = types.SimpleNamespace(async_validate_trigger_config=validate, async_attach_trigger=attach)
        real = trigger_helper._async_get_trigger_platform
        trigger_helper._async_get_trigger_platform = platform

    def fire_mocked_trigger(self, key, members):
        for job, known in list(self._listeners.get(key, [])):
            self.hass.async_run_hass_job(job, {"trigger": {**known, **members}})

    def _mock_services(self, responding):
        services = self.hass.services
        real_call = core.ServiceRegistry.async_call

        def register(domain, name):
            answers = f"{domain}.{name}" in responding
            services.async_register(domain, name, self._serve, supports_response=core.SupportsResponse.OPTIONAL
                                    if answers else core.SupportsResponse.NONE)

        async def call(registry, domain, service, *arguments, **named):
            if not services.has_service(domain, service) and core.valid_entity_id(f"{domain}.{service}".lower()):
                register(domain, service)
            return await real_call(registry, domain, service, *arguments, **named)

        for domain, known in services.async_services().items():
            for name in known:
                services.async_remove(domain, name)
        for each in responding:
            register(*each.split("."))
        core.ServiceRegistry.async_call = call

    def note(self, what, data):
        self.calls.append((self.hass.loop.millis, what, json.loads(json_dumps(data))))

    async def _serve(self, call):
        """Some calls fail and some take a moment, by their number. Those on helpers and switches have their effect."""
        name = f"{call.domain}.{call.service}"
        if "entity_id" in call.data:
            # As the schema of a real service does.
            config_validation.comp_entity_ids_or_uuids(call.data["entity_id"])
        self.note(name, {key: getattr(value, "render_result", None) or value if key in ("message", "payload") else value
                         for key, value in call.data.items()})
        fate = zlib.crc32(f"{name} {sum(each[1] == name for each in self.calls)}".encode()) % 16
        if fate < 4:
            await asyncio.sleep(0.04)
        if fate == 4 and self.may_fail:
            raise HomeAssistantError("the mock fails")
        ids = call.data.get("entity_id") or []
        for entity in ids.split(",") if isinstance(ids, str) else ids if isinstance(ids, list) else []:
            self._take_effect(call, str(entity).strip())
        return {"data": {"text": "an answer", "level": 3}} if call.return_response else None

    def _take_effect(self, call, entity):
        old = self.hass.states.get(entity)
        if old is None or old.state == "unavailable":
            return
        state = None
        if old.domain in SWITCHED and call.service in ("turn_on", "turn_off", "toggle"):
            state = "on" if call.service == "turn_on" or (call.service == "toggle" and old.state != "on") else "off"
        elif call.service in ("set_value", "select_option") and old.domain.startswith("input_"):
            value = call.data.get("value", call.data.get("option"))
            is_number = old.domain == "input_number" and isinstance(value, (int, float))
            state = str(float(value)) if is_number else str(getattr(value, "render_result", value))[:255]
        if state is not None:
            self.hass.states.async_set(entity, state, old.attributes, context=call.context)
