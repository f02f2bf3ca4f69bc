"""Makes up what happens to one automation, from a seed and from the words, numbers and times in its text."""

import dataclasses
import datetime
import json
import random
import re
import zoneinfo

from virtual_hub import REAL_TRIGGERS, ZONE, key_of_trigger

HOUR = 3_600_000
# The time that each automation has to itself.
SLOT = 72 * HOUR

ON_OFF = ["on", "off"]
STATES = {
    **dict.fromkeys("light switch input_boolean binary_sensor fan automation script remote update calendar humidifier "
                    "siren schedule".split(), ON_OFF),
    "group": ON_OFF, "person": ["home", "not_home", "Work"], "device_tracker": ["home", "not_home"],
    "cover": ["open", "closed", "opening", "closing"], "valve": ["open", "closed"],
    "lock": ["locked", "unlocked", "jammed", "locking"], "sun": ["above_horizon", "below_horizon"],
    "media_player": ["playing", "paused", "idle", "off", "on"], "climate": ["heat", "cool", "off"],
    "vacuum": ["docked", "cleaning", "error"], "timer": ["active", "idle"], "zone": ["0", "1", "2"],
    "alarm_control_panel": ["disarmed", "armed_away", "triggered"], "weather": ["sunny", "rainy"],
}
NUMERIC = {"input_number", "number", "counter"}
PRESSED = {"button", "input_button", "event", "scene"}
DOMAINS = "|".join([*STATES, *NUMERIC, *PRESSED, "sensor", "plant", "input_text", "input_select", "select", "text",
                    "input_datetime", "assist_satellite", "todo", "camera", "water_heater", "time"])
ENTITY = re.compile(rf"(?<![\w/])(?<!trigger\.)(?:{DOMAINS})\.[a-z0-9]+(?:_[a-z0-9]+)*(?!\w)")


@dataclasses.dataclass
class Step:
    """`kind` is state, event, trigger or run."""

    millis: int
    kind: str
    name: str
    value: object
    attributes: dict = None


def parts_of(value):
    yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from parts_of(each)


def listed(value):
    return [] if value is None else value if isinstance(value, list) else [value]


def local_time(millis):
    return datetime.datetime.fromtimestamp(millis / 1000, zoneinfo.ZoneInfo(ZONE))


class Inventor:
    def __init__(self, config, seed):
        self.random = random.Random(seed)
        parts = list(parts_of({key: value for key, value in config.items() if key not in ("alias", "description")}))
        self.maps = [each for each in parts if isinstance(each, dict)]
        texts = [each for each in parts if isinstance(each, str)]
        self.templates = " ".join(each for each in texts if "{{" in each or "{%" in each)
        services = {each.get(key) for each in self.maps for key in ("action", "service", "event_type")
                    if isinstance(each.get(key), str)}
        self.entities = sorted({name for each in texts if each not in services for name in ENTITY.findall(each)})
        self.triggers = [each for each in self.maps if isinstance(each.get("platform", each.get("trigger")), str)]
        quoted = [one or other for one, other in re.findall(r"'([^'{}]{0,40})'|\"([^\"{}]{0,40})\"", self.templates)]
        in_lists = [each for each in parts_of(config.get("variables")) if isinstance(each, str) and "{" not in each
                    and len(each) <= 40]
        self.words = sorted({each for each in quoted + in_lists if not ENTITY.match(each) and "%" not in each
                             and each != "..."}) or ["x"]
        self.numbers = sorted({float(each) for each in re.findall(r"(?<![\w.])\d{1,5}(?:\.\d+)?", self.templates)}
                              | {0, 21, 50})
        self.times = sorted({each for each in texts if re.fullmatch(r"\d\d?:\d\d(:\d\d)?", each)})
        self.wanted = {}
        for each in self.maps:
            self._note_wanted(each)
        for entity, word in re.findall(r"\(\s*['\"]([\w.]+)['\"]\s*(?:,|\)\s*[!=]=)\s*['\"]([^'\"]+)['\"]",
                                       self.templates.replace("state_attr(", "")):
            self.wanted.setdefault((entity, None), []).append(word)
        self.loose_attributes = sorted(set(re.findall(r"(?:attributes\.|state_attr\([^,()]+,\s*['\"])(\w+)",
                                                      self.templates)) - {"last_triggered"})

    def _note_wanted(self, part):
        values = [each for key in ("to", "from", "state") for each in listed(part.get(key))
                  if isinstance(each, (str, int, float))]
        for key, sign in (("above", 1), ("below", -1)):
            if isinstance(part.get(key), (int, float)):
                values += [part[key] + sign * each for each in (0.5, 1, 2, 0, -1)]
        for entity in ENTITY.findall(str(part.get("entity_id"))) if values or "attribute" in part else ():
            self.wanted.setdefault((entity, part.get("attribute")), []).extend(values)

    def number(self):
        return self.random.choice(self.numbers) + self.random.choice([0, 0, 1, -1, 0.5, 7.25])

    def value(self):
        number = self.number()
        return self.random.choice([self.random.choice(self.words)] * 2 + [int(number), number + 0.1])

    def state(self, entity, millis):
        domain, chance = entity.split(".")[0], self.random.random()
        if chance < 0.12 and domain != "input_datetime":
            return "unavailable" if chance < 0.08 else "unknown"
        if chance < 0.65 and self.wanted.get((entity, None)):
            return str(self.random.choice(self.wanted[entity, None]))
        if domain in STATES:
            return self.random.choice(STATES[domain])
        soon = local_time(millis + self.random.randint(-3 * HOUR, 3 * HOUR)).replace(microsecond=0)
        if domain in PRESSED:
            return local_time(millis).astimezone(datetime.UTC).isoformat(timespec="milliseconds")
        if domain in ("input_datetime", "time"):
            has_date = domain != "time" and len(entity) % 2
            return soon.strftime("%Y-%m-%d %H:%M:%S" if has_date else "%H:%M:%S")
        is_measured = any(not isinstance(each, str) for each in self.wanted.get((entity, None), []))
        if domain in NUMERIC or is_measured or (domain == "sensor" and chance < 0.85):
            return str(self.number() if domain != "counter" else int(self.number()))
        return self.random.choice(self.words)

    def attributes(self, entity, state):
        found = {"friendly_name": entity.split(".")[1].replace("_", " ").title()}
        if entity.startswith("input_datetime.") and state[0].isdigit():
            hour, minute, second = map(int, state[-8:].split(":"))
            found |= {"has_date": "-" in state, "has_time": True, "hour": hour, "minute": minute, "second": second}
            found |= dict(zip(("year", "month", "day"), map(int, state[:10].split("-")))) if "-" in state else {}
        if entity.startswith("group."):
            found["entity_id"] = [each for each in self.entities if not each.startswith("group.")][:3]
        own = [name for known, name in self.wanted if known == entity and isinstance(name, str)]
        for name in own + self.loose_attributes if state != "unavailable" else ():
            if self.random.random() < 0.85 and name not in found and name != "entity_id":
                wanted = self.wanted.get((entity, name))
                found[name] = self.random.choice(wanted) if wanted and self.random.random() < 0.7 else self.value()
        if not own and self.random.random() < 0.2:
            found["noise"] = self.random.randint(0, 2)
        return found

    def data(self, prefix):
        """What the templates read below `prefix`, most of the time."""
        found = {}
        for path in sorted(set(re.findall(rf"{re.escape(prefix)}\.(\w+(?:\.\w+)*)(?![\w(])", self.templates))):
            *outer, last = path.split(".")
            place = found
            for key in outer:
                place[key] = place[key] if isinstance(place.get(key), dict) else {}
                place = place[key]
            if self.random.random() < 0.9:
                place.setdefault(last, self.value() if self.random.random() < 0.4 else self.random.choice(self.words))
        return found

    def change(self, entity, millis):
        state = self.state(entity, millis)
        return Step(millis, "state", entity, state, self.attributes(entity, state))

    def favour(self, millis):
        """Sets each entity to what some condition wants of it, so that many conditions can hold at once."""
        wishes = {}
        for each in self.maps:
            if each.get("condition") in ("state", "numeric_state") and self.random.random() < 0.9:
                wishes |= dict.fromkeys(ENTITY.findall(str(each.get("entity_id"))), each)
        return [self.fulfil(entity, part, "state", millis + 400 * at)
                for at, (entity, part) in enumerate(wishes.items())]

    def fulfil(self, entity, part, key, millis):
        step = self.change(entity, millis)
        values = [each for each in listed(part.get(key)) if not isinstance(each, dict)] or [
            part[side] + sign * (0.5 if key != "from" else -1) for side, sign in (("above", 1), ("below", -1))
            if isinstance(part.get(side), (int, float))]
        if values and isinstance(part.get("attribute"), str):
            step.attributes[part["attribute"]] = self.random.choice(values)
        elif values:
            step.value = str(self.random.choice(values))
        return step

    def provoke_change(self, millis):
        """Just the change that a trigger waits for, and perhaps the time that it has to last."""
        trigger = self.random.choice(self.triggers)
        own = ENTITY.findall(str(trigger.get("entity_id")))
        if not own:
            return [each for each in [self.provoke(trigger, millis)] if each]
        entity = self.random.choice(own)
        steps = [self.fulfil(entity, trigger, "from", millis), self.fulfil(entity, trigger, "to", millis + 600)]
        return steps + [Step(millis + self.random.choice([60_000, 2 * HOUR]), "event", "nothing", {})
                        for _ in range("for" in trigger)]

    def provoke(self, trigger, millis):
        kind = trigger.get("platform", trigger.get("trigger"))
        if kind in ("event", "tag"):
            data = {"tag_id": self.random.choice(listed(trigger["tag_id"]))} if kind == "tag" else {
                key: value if self.random.random() < 0.9 else self.value()
                for key, value in (trigger.get("event_data") or {}).items()}
            name = self.random.choice(listed(trigger.get("event_type", "tag_scanned")))
            return None if name == "state_changed" else Step(millis, "event", name,
                                                             self.data("trigger.event.data") | data)
        if kind not in REAL_TRIGGERS:
            members = {key: value for key, value in self.data("trigger").items()
                       if key not in ("id", "idx", "platform", "to_state", "from_state", "event", "entity_id")}
            members |= {"json": {word: self.value() for word in self.words if self.random.random() < 0.7}} if (
                "json" in members and not isinstance(members["json"], dict)) else {}
            members |= {"event": trigger["event"]} if kind == "homeassistant" else {}
            members |= {"payload": trigger["subtype"]} if "subtype" in trigger else {}
            return Step(millis, "trigger", key_of_trigger(trigger), {} | members)
        own = ENTITY.findall(json.dumps(trigger, default=str))
        return self.change(self.random.choice(own), millis) if own else None

    def gap(self, millis, longest):
        chance = self.random.random()
        if chance < 0.1 and self.times and longest > HOUR:
            hour, minute = map(int, self.random.choice(self.times).split(":")[:2])
            now = local_time(millis)
            return ((hour - now.hour) * 60 + minute - now.minute - 1) % 1440 * 60_000 + 400
        return self.random.randint(400, 3_000 if chance < 0.4 else 120_000 if chance < 0.75 else
                                   min(20 * 60_000, longest) if chance < 0.93 else longest)

    def steps(self, start, count, fields=None):
        """The first states come at `start`. With `fields` it is a script, which is run now and then."""
        steps = [self.change(each, start) for each in self.entities]
        is_busy = any("seconds" in each and "time_pattern" in each.values() for each in self.triggers)
        millis = start + 5_000
        while len(steps) < len(self.entities) + count and millis < start + SLOT - 30 * HOUR:
            millis += self.gap(millis, 300_000 if is_busy else 5 * HOUR)
            if self.triggers and self.random.random() < 0.15:
                steps += (favours := self.favour(millis))
                steps += self.provoke_change(millis + 400 * len(favours))
                millis = max([millis] + [each.millis for each in steps[-1:]])
                continue
            if fields is not None and self.random.random() < 0.4:
                step = Step(millis, "run", "", {each: self.value() for each in fields if self.random.random() < 0.8})
            elif self.triggers and self.random.random() < 0.55:
                step = self.provoke(self.random.choice(self.triggers), millis)
            else:
                step = self.change(self.random.choice(self.entities), millis) if self.entities else None
            if step and step.kind == "state" and "input_datetime" not in step.name and self.random.random() < 0.1:
                # A dropout, after which it is back as it was.
                steps += [step, Step(millis + 700, "state", step.name, "unavailable", {})]
                step = dataclasses.replace(step, millis=(millis := millis + 1_900))
            steps.append(step or Step(millis, "event", "nothing", {}))
        return steps, millis + (60_000 if is_busy else 3 * HOUR)
