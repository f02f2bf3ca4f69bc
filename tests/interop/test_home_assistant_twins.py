"""Commands go through a house to one entity, and as plain service calls to its twin. Both must end up alike.

LAMPLIGHTER_SEED=N plays one seed, and LAMPLIGHTER_SEEDS=N that many. A seed has a pair of twins of every kind in
home_assistant_kinds.py. All pairs take their steps side by side: they are put in some state, given from one to three
commands without a pause, and compared when their motors have stopped.
"""

import dataclasses
import itertools
import json
import os
import random

from home_assistant_case import HomeAssistantCase
from harness import wait_until
from home_assistant_kinds import KINDS, TOGGLE, put
from peers import Refused
from rig import Rig

STEPS = 10
SEEDS_AT_ONCE = 4
# Seconds. A step in which some command does not come true takes this long. It is well over the 3 s for which a command
# may wait for the late echoes of those before it.
CONFIRM_WITHIN = 6
# These hold a name or a reading of the clock.
UNLIKE = {"friendly_name", "entity_id", "group_entities", "id", "last_triggered", "finishes_at", "remaining",
          "entity_picture", "entity_picture_local", "media_position_updated_at"}

HOUSE = """
    variables:
      outcomes: {initial: {}, persist: false}
    routines:
      give:
        parameters: {device: null, setting: null}
        then:
          - if: setting == "toggle"
            then: [toggle: "${{ device }}"]
            else: [set: {"${{ device }}": "${{ setting }}"}]
    rules:
      play:
        for_each: ours
        as: device
        on: {event: play}
        if: trigger.data[device.canonical_id] != null
        then:
          - let: {settings: "trigger.data[device.canonical_id]"}
          - repeat:
              for_each: slice(settings, 0, len(settings) - 1)
              then: [run: {name: give, with: {device: "${{ device }}", setting: "${{ item }}"}}]
          - if: settings[len(settings) - 1] == "toggle"
            then: [{toggle: "${{ device }}", result: outcome}]
            else: [{set: {"${{ device }}": "${{ settings[len(settings) - 1] }}"}, result: outcome}]
          - script: 'outcomes[device.canonical_id] = {ok: outcome.ok, error: outcome.error, took: time() - trigger.at}'
      # A call goes out when all earlier commands have been answered.
      drain:
        on: {request: /drain}
        then: [{call: {service: rig.count, data: {id: drained}}, result: outcome}, respond: "${{ outcome }}"]
    """


def starts_of(kind):
    return {"as it was left": [], **kind.starts, **({"unavailable": [put(available=False)]} if kind.is_device else {})}


def endlessly_shuffled(items, chance):
    while True:
        yield from chance.sample(items, len(items))


@dataclasses.dataclass
class Twin:
    entity: str
    members: list

    @property
    def entities(self):
        return [self.entity, *self.members]

    def call(self, rig, call):
        entity = self.entities[call.member]
        data = {name: value(rig.read([entity])[entity]) if callable(value) else value
                for name, value in call.data.items()}
        rig.call(call.service if "." in call.service else f"{entity.split('.')[0]}.{call.service}", entity, **data)

    def looks(self, shown):
        def plain(entity):
            is_time = entity.startswith(("button.", "scene.")) and shown[entity]["state"][0].isdigit()
            return {name: value for name, value in shown[entity].items()
                    if name not in UNLIKE and not (is_time and name == "state")}

        return [plain(entity) for entity in self.entities]

    def has(self, wanted, shown):
        return all(shown[entity]["state"] != "unavailable" for entity in self.entities) and all(
            shown[entity].get(name) in value if isinstance(value, set) else shown[entity].get(name) == value
            for entity in self.members or [self.entity] for name, value in wanted.items())


class Pair:
    def __init__(self, rig, name, seed):
        self.rig, self.name, self.seed, self.kind = rig, name, seed, KINDS[name]
        entities = [f"{self.kind.domain}.{side}_{name}_{seed}" for side in ("our", "their")]
        self.ours, self.theirs = (Twin(entity, self.kind.make(rig, entity) or []) for entity in entities)
        self.id = f"hass>{self.ours.entity}"
        self.story = []
        self._chance = random.Random(f"{name} {seed}")
        self._starts = endlessly_shuffled(list(starts_of(self.kind)), self._chance)
        self._last_commands = endlessly_shuffled(self.kind.commands, self._chance)
        self._start = self.refusal = self.wanted = None

    def begin_step(self):
        """Puts both in a state, and gives the twin its calls. Returns the settings that ours is to get."""
        calls = [put(available=True)] if self._start == "unavailable" else []
        self._start = next(self._starts)
        for twin, call in itertools.product((self.ours, self.theirs), calls + starts_of(self.kind)[self._start]):
            twin.call(self.rig, call)
        # A command without a `result` would be kept until the device is back, which no service call is.
        before = 0 if self._start == "unavailable" else self._chance.choice((0, 0, 1, 2))
        settings, is_foreseeable = [], True
        for command in [*self._chance.choices(self.kind.commands, k=before), next(self._last_commands)]:
            # A toggle goes by the state that was last asked for. It cannot foresee a refusal, or that a colour lights
            # a lamp.
            if command is TOGGLE and not is_foreseeable:
                continue
            if isinstance(command.setting, dict) and command.setting.keys().isdisjoint({"state", "brightness"}):
                is_foreseeable = False
            settings.append(command.setting)
            self.wanted, self.refusal = command.wanted, None
            try:
                for call in command.calls:
                    self.theirs.call(self.rig, call)
            except Refused as refusal:
                self.refusal = str(refusal).rpartition("}: ")[2]
                is_foreseeable = False
        self.story.append(f"{self._start}: {json.dumps(settings, ensure_ascii=False)}")
        return settings

    def fault(self, early, under_way, outcome, at_rest):
        """`early` is the outcome, if any, from before the motors ran, and `under_way` is what was shown then."""
        ours, theirs = self.ours.looks(at_rest), self.theirs.looks(at_rest)
        if ours != theirs:
            return "ours and its twin differ: " + ", ".join(
                f"{entity} {name} is {own.get(name)!r}, not {other.get(name)!r}"
                for entity, own, other in zip(self.ours.entities, ours, theirs)
                for name in sorted(own | other) if own.get(name) != other.get(name))
        if self.refusal:
            # It may have been left out because it was so already.
            is_so = self.wanted and self.ours.has(self.wanted, at_rest)
            return outcome["ok"] and not is_so and f"it is ok, but Home Assistant refuses it: {self.refusal}"
        if outcome["ok"] != self.ours.has(self.wanted, at_rest):
            return f"the result is {outcome}, with {[each['state'] for each in ours]} for {self.wanted}"
        if early and early["ok"] and not self.ours.has(self.wanted, under_way):
            return f"it was ok while still {[each['state'] for each in self.ours.looks(under_way)]}"
        if outcome["ok"] and outcome["took"] >= CONFIRM_WITHIN * 1000:
            return "it came true, but was ok only when its time was up"
        return None


class TwinTest(HomeAssistantCase):
    def test_commands_do_what_service_calls_do_and_are_ok_exactly_when_they_come_true(self):
        first = int(os.environ.get("LAMPLIGHTER_SEED", 1))
        count = int(os.environ.get("LAMPLIGHTER_SEEDS", 1 if "LAMPLIGHTER_SEED" in os.environ else SEEDS_AT_ONCE))
        seeds = range(first, first + count)
        faults = [fault for at in range(0, count, SEEDS_AT_ONCE) for fault in self.play(seeds[at:at + SEEDS_AT_ONCE])]
        if faults:
            self.fail("\n" + "\n".join(faults))

    def play(self, seeds):
        with Rig(self.hass) as rig:
            pairs = [Pair(rig, name, seed) for name in KINDS for seed in seeds]
            rig.load()
            # An owed command would be sent again in a later step.
            devices = {f"device_{number}": {"id": pair.id, "confirm_within": f"{CONFIRM_WITHIN}s",
                                            "delivery": "perishable"} for number, pair in enumerate(pairs)}
            self.write(json.dumps({"devices": devices, "groups": {"ours": {"members": list(devices)}}}), "ours.yaml")
            self.serve(HOUSE)
            faults = []
            for _ in range(STEPS):
                for pair, fault in self.take_step(rig, pairs):
                    faults.append(f"LAMPLIGHTER_SEED={pair.seed}: {pair.name}: {fault}\n"
                                  f"    step {len(pair.story)}: {pair.story[-1]}\n"
                                  f"    after: {'; '.join(pair.story[-3:-1])}")
                    pairs.remove(pair)
            self.server.stop()
            return faults

    def take_step(self, rig, pairs):
        entities = [entity for pair in pairs for twin in (pair.ours, pair.theirs) for entity in twin.entities]
        settings = {pair.id: pair.begin_step() for pair in pairs}
        self.settle()
        self.server.set("outcomes", {})
        self.server.call("event/play", settings)
        self.assertTrue(self.server.call("/drain")["ok"])
        self.settle()
        early, under_way = self.server.value("outcomes"), rig.read(entities)
        rig.run_motors()
        wait_until(lambda: not self.server.waiting("play"), lambda: f"the results:\n{self.server.log}")
        outcomes, at_rest = self.server.value("outcomes"), rig.read(entities)
        self.assertEqual(outcomes.keys(), settings.keys(), self.server.log)
        return [(pair, fault) for pair in pairs
                if (fault := pair.fault(early.get(pair.id), under_way, outcomes[pair.id], at_rest))]
