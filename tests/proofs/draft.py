"""A house in the making, and the random parts that its designs are built from."""

import random
from typing import Any

import comparisons
from house import HOUR, MINUTE, SECOND, House, Thing, Yaml, duration, time_of_day

MOST_SENSORS = 3


class Draft:
    """Each part that is drawn leaves its constants in `house`, for the attack."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.house = House(sections={"home": {"timezone": rng.choice(["UTC", "Europe/Berlin", "America/New_York"])},
                                     "adapters": {"hub": {"type": "simulated"}}})
        self.sensors: list[Thing] = []
        self.most_sensors = rng.choice([1, 2, 2, MOST_SENSORS])
        self.unit = rng.choice([SECOND, 10 * SECOND, 10 * SECOND, MINUTE, MINUTE, 10 * MINUTE])
        self.mark = rng.choice([3, 20, 20, 3000])

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def pick(self, *choices: Any) -> Any:
        return self.rng.choice(choices)

    def maybe(self, share: float, **keys: Any) -> Yaml:
        return keys if self.chance(share) else {}

    def add(self, section: str, stem: str, entry: Any) -> str:
        entries = self.house.sections.setdefault(section, {})
        taken = {name for names in self.house.sections.values() for name in names}
        name = next(name for name in (stem, *(f"{stem}_{letter}" for letter in "bcdefghijkl")) if name not in taken)
        entries[name] = entry
        return name

    def rule(self, rule: Yaml) -> str:
        return self.add("rules", self.pick("act", "mind", "tend"), rule)

    def declare(self, section: str, stem: str, type: str, initial: Any, keys: Yaml) -> Thing:
        name = self.add(section, stem, keys)
        if section == "devices":
            keys["id"] = f"hub>{name}"
        elif type != "button":
            keys["initial"] = initial
        thing = Thing(name, section, type, [True, False] if type == "binary" else [], initial)
        self.house.things.append(thing)
        return thing

    def new_sensor(self, type: str) -> Thing:
        section = "variables" if type == "any" else self.pick("devices", "devices", "devices", "switches")
        keys: Yaml = {} if type == "any" else {"kind": type}
        if type in ("binary", "number", "text") and self.chance(0.1):
            section, keys = "variables", {"type": "boolean" if type == "binary" else type}
        elif type in ("binary", "number") and section == "devices" and self.chance(0.5):
            keys = {}
        elif type == "select":
            keys["options"] = comparisons.OPTIONS
        stem, initial = {"binary": ("motion", False), "number": ("level", 0), "text": ("program", "idle"),
                         "any": ("note", 0), "select": ("scene", "day"), "button": ("bell", None)}[type]
        self.sensors.append(self.declare(section, stem, type, initial, keys))
        return self.sensors[-1]

    def sensor(self, *types: str) -> Thing:
        """One that the house has, or a new one while there is room. A type that is repeated is likelier."""
        types = types or (*["binary"] * 6, *["number"] * 3, "text", "any", "select")
        fitting = [sensor for sensor in self.sensors if sensor.type in types]
        if fitting and (len(self.sensors) >= self.most_sensors or self.chance(0.25)):
            return self.pick(*fitting)
        return self.new_sensor(self.pick(*types))

    def output(self, stem: str = "lamp", section: str = "", initial: bool = False, **keys: Any) -> str:
        section = section or self.pick("devices", "devices", "switches")
        if section == "devices":
            keys = {**self.maybe(0.3, kind="binary"), **self.maybe(0.1, retry=1),
                    **self.maybe(0.12, delivery=self.pick("owed", "perishable", "guarded")), **keys}
        elif self.chance(0.05):
            keys["persist"] = False
        thing = self.declare(section, stem, "binary", initial, keys)
        thing.written = True
        return thing.name

    def stored(self, stem: str, initial: Any, **keys: Any) -> str:
        thing = self.declare("variables", stem, "any", initial, {**keys, **self.maybe(0.1, persist=False)})
        thing.written = True
        return thing.name

    def span(self) -> int:
        """A duration, in milliseconds."""
        self.house.durations.append(self.unit * self.rng.randint(1, 5))
        return self.house.durations[-1]

    def period(self) -> str:
        return duration(self.span())

    def near(self, limit: int) -> int:
        """A duration just below, at or above this one."""
        offset = self.pick(-SECOND, -1, 0, 0, 1, 1, SECOND, SECOND, 16 * SECOND, 31 * SECOND, self.unit, limit)
        return max(0, limit + offset)

    def time(self, milliseconds: int) -> str:
        self.house.times.append(milliseconds)
        return time_of_day(milliseconds)

    def hour(self) -> int:
        return int(self.pick(0, 2, 2.5, 6, 11.5, 12, 18, 22, 23.5) * HOUR)

    def calendar(self) -> Yaml:
        if self.chance(0.7):
            return {}
        if self.chance(0.6):
            return {"days": self.pick("weekdays", "weekends", "mon", "last fri")}
        dates = self.pick("12-24", "02-29", "06-01..08-31", "11-01..03-31")
        self.house.dates += dates.split("..")
        return {"dates": dates}

    def window(self) -> Yaml:
        start = self.hour()
        return {"between": [self.time(start), self.time(start + self.pick(1, 3, 8) * HOUR)], **self.calendar()}

    def comparison(self, sensor: Thing, subject: str = "") -> str:
        """A test of the sensor's value, which the expression reads as `subject`."""
        inside = self.chance(0.1) and sensor.type != "binary"
        expression, values = comparisons.BY_TYPE[sensor.type](self.rng, "x" if inside else subject or sensor.name,
                                                              self.mark)
        self.note(sensor, values)
        if inside:
            function = self.add("functions", "fits", {"parameters": ["x"], "expr": expression})
            return f"{function}({subject or sensor.name})"
        return expression

    def note(self, sensor: Thing, values: list[Any]) -> None:
        merged = values[:2] + sensor.values + values[2:]
        sensor.values = list({repr(value): value for value in merged}.values())

    def condition(self) -> str:
        """An expression that needs no brackets round it to be negated."""
        sensor = self.sensor()
        expression = self.comparison(sensor)
        numbers = [each for each in self.sensors if each.type == "number"]
        if len(numbers) > 1 and self.chance(0.3):
            self.note(numbers[0], [self.mark + 6, self.mark, self.mark + 5])
            self.note(numbers[1], [self.mark, self.mark + 1])
            expression = f"{numbers[0].name} - {numbers[1].name} > 5"
        elif sensor.is_device and self.chance(0.08):
            expression += self.pick(f" or not {sensor.name}.available", f" and {sensor.name}.available",
                                    f' or {sensor.name} == "unavailable"', f" or not {sensor.name}.reachable")
        elif self.chance(0.2):
            expression += f" {self.pick('and', 'or')} {self.comparison(self.sensor())}"
        if self.chance(0.15):
            return self.pick(lambda: self.add("variables", "derived", {"expr": expression}),
                             lambda: self.add("conditions", "holds", expression))()
        return expression if expression.isidentifier() else f"({expression})"

    def timed(self, test: Any) -> Yaml:
        """The test, with one option that involves time."""
        return {"test": test, **self.pick(
            lambda: {"for": self.period()},
            lambda: {"for": {"less_than": self.period()}},
            lambda: {"for": {"at_least": self.period(), "restart_on": self.change()}},
            lambda: {"linger": self.period()},
            lambda: {"until": self.condition()},
            lambda: {"pulse": self.period()},
            lambda: {"pulse": {"length": self.period(), "gap": self.period(), "times": 2}},
            lambda: {"after": {"test": self.condition(), "within": self.period()}},
            lambda: {"count": {"times": self.pick(2, 3), "within": self.period()}},
        )()}

    def change(self) -> Yaml:
        """An event of one sensor."""
        sensor = self.sensor()
        verb = self.pick("changed", "changed", "changed", "written", "reported" if sensor.is_device else "changed")
        event: Yaml = {verb: sensor.name}
        if sensor.type == "number" and verb == "changed" and self.chance(0.7):
            self.note(sensor, [self.mark + 0.5, self.mark - 1, self.mark, self.mark + 1, self.mark + 2])
            event |= self.pick({"above": self.mark}, {"below": self.mark}, {"above": self.mark, "below": self.mark + 1})
        elif sensor.type in ("binary", "select"):
            self.note(sensor, comparisons.OPTIONS if sensor.type == "select" else [])
            to, before = self.rng.sample(sensor.values, 2)
            event |= self.pick({"to": to}, {"to": to}, {"from": before, "to": to} if verb == "changed" else {}, {})
        elif self.chance(0.7):
            event["if"] = self.comparison(sensor, "trigger.value")
        else:
            self.note(sensor, ["wash", "spin"] if sensor.type == "text" else [1, 2])
        if sensor.is_device and self.chance(0.08):
            return {"changed": sensor.name, self.pick("to", "from"): "unavailable"}
        return event | self.maybe(0.15, by=self.pick("person", "automation", "outside", "rule"))

    def event(self) -> Yaml:
        kind = self.pick(*["change"] * 8, "becomes", "becomes", "event", "press", "clock", "start")
        if kind == "event":
            self.house.events = ["ring"]
            return {"event": "ring"}
        if kind == "press" and len(self.sensors) < self.most_sensors:
            return {"reported": self.sensor("button").name}
        if kind == "clock":
            if self.chance(0.5):
                return {"at": self.time(self.hour()), **self.calendar()}
            self.house.durations.append(self.unit * 6)
            return {"every": duration(self.unit * 6)}
        if kind == "start" and self.chance(0.5):
            return {"start": True}
        event = {"becomes": self.condition()} if kind == "becomes" else self.change()
        if ("changed" in event or "becomes" in event) and self.chance(0.2):
            event["for"] = self.period()
        return event

    def firing(self) -> Yaml:
        """The keys that say when a rule fires."""
        if self.chance(0.7):
            keys = {"on": self.event()}
        else:
            keys = {"when": self.timed(self.condition()) if self.chance(0.5) else self.condition()}
        return keys | ({"if": self.condition()} if self.chance(0.2) else {})

    def pause(self) -> tuple[list[Yaml], int]:
        """Actions that wait, and the longest that they should take."""
        span = self.span()
        length = duration(span)
        return self.pick(
            lambda: ([{"delay": length}], span),
            lambda: ([{"delay": length}], span),
            lambda: ([{"wait": self.condition(), "timeout": length}], span),
            lambda: ([{"wait": self.change(), "timeout": length}], span),
            lambda: ([{"wait": {"test": self.condition(), "for": self.period()}, "timeout": length}], span),
            lambda: ([{"wait": self.condition(), "timeout": length, "then": [{"delay": length}]}], 2 * span),
            lambda: ([{"repeat": {"times": 2, "then": [{"delay": length}]}}], 2 * span),
            lambda: ([{"if": self.condition(), "then": [{"delay": length}]}], span),
            lambda: ([{"parallel": [{"delay": length}, {"wait": self.condition(), "timeout": length}]}], span),
        )()
