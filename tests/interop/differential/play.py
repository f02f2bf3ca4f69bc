"""Plays each automation and script of a home in turn, either in Home Assistant itself or as Lamplighter has imported
it. Run it with Home Assistant's Python: `play.py hub|rules WORK SEED STEPS [NAME]`. It writes WORK/hub.json or
WORK/rules.json, which has the calls of each.
"""

import asyncio
import copy
import json
import logging
import os
import pathlib
import re
import subprocess
import sys

from homeassistant.components import automation
from homeassistant.components.config import area_registry, device_registry, entity_registry, label_registry
from homeassistant.components.script import config as script_config, helpers as script_helpers
from homeassistant.components.websocket_api import async_register_command, commands, connection
from homeassistant.core import Context, callback
from homeassistant.helpers import script as script_helper
from homeassistant.helpers.json import json_dumps
from homeassistant.util import yaml as hub_yaml

from inputs import SLOT, Inventor, listed, parts_of
from virtual_hub import JumpingLoop, VirtualHub

# A Wednesday in January.
START = 1_799_841_600_000
MOST_CALLS = 3_000


def read_home(folder):
    """The automations and the scripts, as the hub's own loader finds them."""
    top = hub_yaml.load_yaml_dict(folder / "configuration.yaml", hub_yaml.Secrets(folder))
    automations, scripts = [], {}
    for sections in [top, *((top.get("homeassistant") or {}).get("packages") or {}).values()]:
        for key, section in sections.items():
            if key.split(" ")[0] == "automation":
                automations += [each for each in listed(section) if each]
            elif key.split(" ")[0] == "script":
                scripts |= section or {}
    return automations, scripts


class OriginalSide:
    def __init__(self, hub):
        self.hub = hub
        self.script = None

    async def begin(self, item, subject):
        if item["kind"] == "automation":
            return await subject.async_turn_on()
        self.script = script_helper.Script(self.hub.hass, subject["sequence"], item["name"], "script",
                                           script_mode="parallel", max_runs=1000, variables=subject.get("variables"))

    def hub_started(self):
        pass

    def run(self, item, fields):
        async def quietly():
            try:
                await self.script.async_run({"this": {"entity_id": item["entity_id"]}} | fields, Context())
            except Exception as error:
                logging.warning("%s", error)

        self.hub.hass.async_create_task(quietly())

    async def end(self, item, subject):
        await (subject.async_turn_off() if item["kind"] == "automation" else self.script.async_stop())


class ImportedSide:
    """Passes messages between the twin and the hub's own handlers of its WebSocket."""

    def __init__(self, hub, house):
        self.hub = hub
        self.twin = subprocess.Popen([os.environ["HASS_TWIN"], house], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                     text=True)
        self.link = self.alarm = None
        self.outbox = []
        commands.async_register_commands(hub.hass, async_register_command)
        for each in (area_registry, device_registry, entity_registry, label_registry):
            each.async_setup(hub.hass)

    def tell(self, verb, rest=""):
        loop = self.hub.hass.loop
        self.twin.stdin.write(f"{loop.millis} {verb} {rest}\n")
        self.twin.stdin.flush()
        answer = json.loads(self.twin.stdout.readline())
        self.hub.errors += [(loop.millis, each[:300]) for each in answer["alerts"]]
        if self.alarm:
            self.alarm.cancel()
        self.alarm = loop.call_later(max(answer["wake"] - loop.millis, 1) / 1000, self.tell, "tick")
        for message in map(json.loads, answer["said"]):
            if "id" in message:
                self.link.async_handle(message)

    def send(self, link, message):
        """What the hub says in one turn of its loop goes in one frame, as over its socket."""
        def flush():
            frame, self.outbox = self.outbox, []
            if frame and len(self.hub.calls) < MOST_CALLS:
                self.tell("hear", f"[{','.join(frame)}]")

        if link is self.link:
            self.outbox.append(message.decode() if isinstance(message, bytes) else
                               message if isinstance(message, str) else json_dumps(message))
            self.hub.hass.loop.call_soon(flush)

    async def begin(self, item, subject):
        link = self.link = connection.ActiveConnection(logging.getLogger("twin"), self.hub.hass,
                                                       lambda message: self.send(link, message), self.hub.user, None,
                                                       None)
        names = [item["rule"], item["rule"] + "_conditions", item["rule"].split(".")[0] + ".automation_conditions"]
        self.tell("begin", json.dumps(names if item["kind"] == "automation" else ["try_" + item["rule"]]))
        self.tell("hear", '{"type": "auth_ok"}')

    def hub_started(self):
        self.tell("start")

    def run(self, item, fields):
        self.tell("emit", json.dumps({"name": "try_" + item["rule"], "data": fields}))

    async def end(self, item, subject):
        self.alarm.cancel()
        link, self.link, self.outbox = self.link, None, []
        link.async_handle_close()


async def wait_until(loop, millis):
    await asyncio.sleep(max(millis - loop.millis, 0) / 1000)


async def play(hub, side, item, subject, start, seed, count):
    hass = hub.hass
    config = json.loads(json_dumps(subject.raw_config))
    fields = list(config.get("fields") or {}) if item["kind"] == "script" else None
    steps, end = Inventor(config, f"{seed} {item['entity_id']}").steps(start, count, fields)
    own_events = {each["event"] for each in parts_of(config) if isinstance(each, dict) and
                  isinstance(each.get("event"), str) and not {"platform", "trigger"} & set(each)}
    await wait_until(hass.loop, start)
    for entity in hass.states.async_entity_ids():
        if entity != item["entity_id"]:
            hass.states.async_remove(entity)
    for step in steps:
        if step.millis == start and not step.name.startswith("automation."):
            hass.states.async_set(step.name, step.value, step.attributes)
    hub.calls, hub.errors, hub.may_fail = [], [], True
    await wait_until(hass.loop, start + 1_000)
    listeners = [hass.bus.async_listen(each, callback(lambda event: hub.note("event " + event.event_type, event.data)))
                 for each in own_events]
    await side.begin(item, subject)
    for step in steps:
        if step.millis == start or len(hub.calls) > MOST_CALLS:
            continue
        await wait_until(hass.loop, step.millis)
        if step.kind == "state" and step.name != item["entity_id"]:
            hass.states.async_set(step.name, step.value, step.attributes)
        elif step.kind == "event":
            hass.bus.async_fire(step.name, step.value)
        elif step.kind == "run":
            side.run(item, step.value)
        elif step.kind == "trigger":
            hub.fire_mocked_trigger(step.name, step.value)
            if re.match(r'\["homeassistant".*"start"', step.name):
                side.hub_started()
    await wait_until(hass.loop, end)
    await side.end(item, subject)
    for stop_listening in listeners:
        stop_listening()
    return {"calls": hub.calls[:MOST_CALLS // 2], "errors": hub.errors[:200], "steps": [vars(each) for each in steps]}


async def valid_scripts(hass, scripts):
    script_helpers.async_get_blueprints(hass)
    found = {}
    for name, config in scripts.items():
        try:
            found[f"script.{name}"] = await script_config.async_validate_config_item(hass, name, config)
        except Exception as error:
            logging.warning("%s", error)
    return found


async def main(side_name, work, seed, count, only=""):
    work = pathlib.Path(work)
    items = json.loads((work / "report.json").read_text())["items"]
    automations, scripts = await asyncio.to_thread(read_home, work / "home")
    responding = {each.get("action", each.get("service")) for each in parts_of([automations, scripts])
                  if isinstance(each, dict) and "response_variable" in each}
    hub = VirtualHub(work / "home")
    await hub.start([{**copy.copy(each), "initial_state": False} for each in automations],
                    {each for each in responding if re.fullmatch(r"\w+\.\w+", str(each))})
    subjects = {each.entity_id: each for each in hub.hass.data[automation.DATA_COMPONENT].entities
                if isinstance(each, automation.AutomationEntity)} | await valid_scripts(hub.hass, scripts)
    side = OriginalSide(hub) if side_name == "hub" else ImportedSide(hub, work / "house")
    results = {"refused": [text for _, text in hub.errors]}
    hub.hass.loop.freeze(START)
    for number, item in enumerate(items):
        if item["result"] != "left" and item["entity_id"] in subjects and re.search(only, item["entity_id"]):
            results[item["entity_id"]] = await play(hub, side, item, subjects[item["entity_id"]],
                                                    START + (number + 1) * SLOT, seed, int(count))
    (work / f"{side_name}.json").write_text(json.dumps(results))
    # The hub is not stopped in good order, since it would save its made-up state into the home.
    os._exit(0)


if __name__ == "__main__":
    JumpingLoop().run_until_complete(main(*sys.argv[1:]))
