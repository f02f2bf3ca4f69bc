"""Kinds of house. Each adds its rules to a draft, and returns a promise that they keep, or very nearly."""

from typing import Any, Callable

from draft import Draft
from house import HOUR, MINUTE, Yaml, duration

# What must never be, and for how many milliseconds the rules mean to allow it.
Promise = tuple[Any, int]


def follow(draft: Draft, test: Any, output: str) -> None:
    draft.rule({"when": test, "then": [{"turn_on": output}], "reset": [{"turn_off": output}]})


def follower(draft: Draft) -> Promise:
    """An output that follows a test, early or late."""
    lamp, condition, span = draft.output(), draft.condition(), draft.span()
    length = duration(span)
    stays_on, stays_off = f"{lamp} and not {condition}", f"{condition} and not {lamp}"
    options, promises = draft.pick(
        lambda: ({}, [(stays_on, 0), (stays_off, 0)]),
        lambda: ({"linger": length}, [(stays_on, span), (stays_on, span), (stays_off, 0)]),
        lambda: ({"for": length}, [(stays_on, 0), (stays_off, span)]),
        lambda: ({"for": length, "linger": length}, [(stays_on, span), (stays_off, span)]),
        lambda: ({"pulse": length}, [(lamp, span), (stays_on, span)]),
        lambda: ({"pulse": {"length": length, "gap": length}}, [(lamp, span), (stays_off, span)]),
        lambda: ({"until": (stop := draft.condition())}, [(f"{lamp} and {stop}", 0)]),
        lambda: ({"for": {"less_than": length}}, [(f"{lamp} and {condition}", 0)]),
        lambda: ({"count": {"times": 2, "within": length}}, [(stays_on, 0)]),
        lambda: ({"after": {"test": draft.condition(), "within": length}}, [(stays_on, 0)]),
    )()
    follow(draft, {"test": condition, **options, **draft.maybe(0.2, unknown=draft.chance(0.3))}, lamp)
    never, limit = draft.pick(*promises)
    if never == stays_on and draft.chance(0.15):
        never = f"{lamp} and not ({condition} ?? false)"
    return never, limit


def timer(draft: Draft) -> Promise:
    """An output that is on for a while."""
    lamp = draft.output()
    pause, limit = draft.pause()
    on, off = {"turn_on": lamp}, {"turn_off": lamp}
    rule = draft.firing() | draft.maybe(0.8, mode=draft.pick("ignore", "ignore", "restart", "queue", "parallel"))
    rule |= draft.pick(
        lambda: {"then": [on, *pause, off]},
        lambda: {"then": [on, *pause, off]},
        lambda: {"then": [on, *pause], "finally": [off]},
        lambda: {"then": [{"toggle": lamp}, *pause, {"toggle": lamp}]},
        lambda: {"then": [{"snapshot": lamp}, on, *pause, {"restore": lamp}]},
        lambda: {"then": [on | {"else": [{"log": "failed"}]}, *pause, off]},
        lambda: {"then": [{"run": draft.add("routines", "flash", {"then": [on, *pause, off]})}]},
        lambda: {"then": [{"repeat": {"while": draft.condition(),
                                      "then": [on, *pause, off, {"delay": draft.period()}]}}]},
    )()
    if "when" in rule and draft.chance(0.5):
        rule["reset"] = [draft.pick(off, off, {"log": "over"})]
    name = draft.rule(rule)
    if draft.chance(0.15):
        draft.rule({"on": draft.event(), "then": [{draft.pick("stop", "stop", "disable"): name}]})
    return lamp, limit


def kept(draft: Draft) -> Promise:
    """A `keep`, whose lines may be in the wrong order."""
    fan, veto, span = draft.output("fan"), draft.condition(), draft.span()
    options, limit = draft.pick(({}, 0), ({}, 0), ({"unknown": True}, 0), ({"for": duration(span)}, span))
    wish = draft.condition()
    lines = [{"when": {"test": veto, **options}, "state": False},
             {"when": draft.timed(wish) if draft.chance(0.3) else wish, "state": True}]
    if draft.chance(0.12):
        lines.reverse()
    if draft.chance(0.5):
        place = draft.pick(0, 1, 1)
        lines.insert(place, draft.pick({"manual": duration(span)}, {"manual": duration(span)},
                                       {"when": {"written": fan, "linger": duration(span)}}))
        limit += span if place == 0 else 0
    draft.house.sections["keep"] = {fan: lines + ([{"state": False}] if draft.chance(0.8) else [])}
    return draft.pick((f"{fan} and {veto}", limit), (f"{fan} and {veto}", limit),
                      (f"{fan} and ({veto} ?? true)", limit), (f"{fan} and not {wish}", span),
                      (f"{wish} and not {veto} and not {fan}", span))


def capped(draft: Draft) -> Promise:
    """An `off_after`, on an output or on a switch that is bound to it."""
    span = draft.span()
    if draft.chance(0.5):
        pump = watched = draft.output("pump", off_after=duration(span))
    else:
        valve = draft.output("valve", "devices")
        pump = draft.output("pump", "switches", bind=valve, off_after=duration(span))
        watched = draft.pick(valve, pump)
    draft.rule(draft.firing() | {"then": [{draft.pick("turn_on", "turn_on", "toggle"): pump}]})
    return watched, span


def bound(draft: Draft) -> Promise:
    valve = draft.output("valve", "devices")
    pump = draft.output("pump", "switches", bind=valve)
    condition = draft.condition()
    follow(draft, condition, draft.pick(pump, pump, valve))
    return draft.pick(f"{valve} and not {pump}", f"{valve} != {pump}", f"{valve} and not {condition}"), 0


def grouped(draft: Draft) -> Promise:
    """Two outputs under a constraint."""
    pair = [draft.output("heater"), draft.output("cooler")]
    both, differ = " and ".join(pair), " != ".join(pair)
    constraint, never = draft.pick(
        lambda: ({"at_most": 1}, both),
        lambda: ({"at_most": 1, "conflict": "replace"}, both),
        lambda: ({"at_most": 1, "conflict": "replace", "gap": draft.period()}, both),
        lambda: ({"at_most": 1, "conflict": "replace", "gap": duration(gap := draft.span())},
                 {"all": [pair[0], {"test": pair[1], "linger": duration(max(1, gap + draft.pick(-1, 0, 1)))}]}),
        lambda: ({"never": both}, both),
        lambda: ({"same": True}, differ),
    )()
    draft.add("groups", "pair", {"members": pair, **constraint})
    for member in pair:
        if draft.chance(0.5):
            follow(draft, draft.condition(), member)
        else:
            draft.rule({"on": draft.event(), "then": [{draft.pick("turn_on", "toggle"): member}]})
    return never, 0


def rivals(draft: Draft) -> Promise:
    """Two outputs that only the rules' tests and timers keep apart."""
    heater, cooler, condition = draft.output("heater"), draft.output("cooler"), draft.condition()
    if draft.chance(0.2):
        for own, other, test in ((heater, cooler, condition), (cooler, heater, draft.condition())):
            draft.rule({"when": test, "if": f"not {other}", "then": [{"turn_on": own}], "reset": [{"turn_off": own}]})
        return f"{heater} and {cooler}", 0
    span = draft.span()
    late = duration(max(1, draft.near(span)))
    first, second = draft.pick(
        lambda: (condition, f"not {condition}"),
        lambda: (draft.comparison(level := draft.sensor("number")), draft.comparison(level)),
        lambda: ({"test": condition, "linger": duration(span)}, {"test": f"not {condition}", "for": late}),
        lambda: ({"test": condition, "pulse": duration(span)}, {"test": condition, "for": late}),
    )()
    follow(draft, first, heater)
    follow(draft, second, cooler)
    return f"{heater} and {cooler}", 0


def needle(draft: Draft) -> Promise:
    """A siren that only a rare value can start, if any can."""
    siren, sensor = draft.output("siren"), draft.sensor("number", "number", "number", "text", "any")
    first = draft.comparison(sensor)
    draft.rule({"then": [{"turn_on": siren}]} | draft.pick(
        lambda: {"when": f"{first} and {draft.comparison(sensor)}"},
        lambda: {"when": first, "if": f"not ({draft.comparison(sensor)})"},
        lambda: {"on": {"becomes": first}, "if": draft.comparison(sensor)},
        lambda: {"on": {"changed": sensor.name}, "if": f"{first} and {draft.comparison(sensor, 'trigger.from')}"},
        lambda: {"on": {"changed": sensor.name}, "if": f"{first} and {draft.comparison(sensor, 'trigger.value')}"},
    )())
    return siren, 0


def race(draft: Draft) -> Promise:
    """A siren that only a rare order or timing can start, if any can."""
    siren, a, b = draft.output("siren"), draft.condition(), draft.condition()
    span = draft.span()
    length, close = duration(span), duration(max(1, span + draft.pick(-1000, -1, 0, 1, 1000)))
    sound = [{"turn_on": siren}]
    draft.rule({"then": sound} | draft.pick(
        lambda: {"when": {"all": [{"test": a, "for": length}, {"test": a, "pulse": close}]}},
        lambda: {"when": {"all": [{"test": a, "for": {"less_than": close}},
                                  {"test": a, "for": length, "linger": draft.period()}]}},
        lambda: {"when": {"test": {"test": a, "for": length}, "count": {"times": 2, "within": close}}},
        lambda: {"when": {"test": {"test": a, "for": length}, "after": {"test": a, "within": close}}},
        lambda: {"when": {"all": [{"test": a, "for": length}, {"not": {"test": b, "for": length}},
                                  {"test": b, "for": draft.period()}, {"test": a, "pulse": draft.period()}]}},
        lambda: {"when": {"all": [draft.timed(a), draft.timed(draft.pick(a, b, f"not {a}"))]}},
        lambda: {"on": {"becomes": a, "for": length}, "if": draft.pick(f"not {a}", {"test": a, "pulse": close})},
        lambda: {"on": {"becomes": a}, "if": {"test": b, "for": {"less_than": length}},
                 "then": [{"delay": close}, {"if": {"test": b, "for": length}, "then": sound}]},
        lambda: {"when": a, "reset": [{"log": "over"}],
                 "then": [{"delay": length}, {"if": draft.pick(f"not {a}", f"not ({a} ?? false)"), "then": sound}]},
        lambda: {"on": {"becomes": a}, "then": [{"wait": {"test": b, "for": length}, "timeout": close, "then": sound}]},
    )())
    return siren, 0


def together(draft: Draft) -> Promise:
    """A siren that needs two changes in one step, or a change that nobody reported."""
    siren, a, b = draft.output("siren"), draft.new_sensor("binary"), draft.new_sensor("binary")
    seen = draft.stored("seen", False)
    cause = draft.pick(
        {"when": f"{a.name} != {b.name}"},
        {"on": {"changed": a.name}},
        {"on": {"changed": a.name, "by": draft.pick("person", "outside")}},
        {"on": {"reported" if a.is_device else "written": a.name}},
        {"when": a.name},
    )
    draft.rule(cause | {"then": [{"set": {seen: True}}]})
    draft.house.given |= {a.name: False, b.name: False}
    draft.rule({"when": {"test": f"{a.name} and {b.name} and not {seen}", "for": draft.period()},
                "then": [{"turn_on": siren}]})
    return siren, 0


def counter(draft: Draft) -> Promise:
    visits, most = draft.stored("visits", 0), draft.pick(1, 2, 3)
    step = {"script": f"{visits} = {visits} + 1"}
    draft.rule({"on": draft.event(), "mode": draft.pick("restart", "ignore", "queue", "parallel")} | draft.pick(
        lambda: {"if": f"{visits} < {most}", "then": [step]},
        lambda: {"if": f"{visits} < {most}", "then": [{"delay": draft.period()}, step]},
        lambda: {"then": [{"set": {visits: f"${{{{ ({visits} + 1) % {most + 1} }}}}"}}]},
        lambda: {"then": [step, *draft.pause()[0]], "finally": [{"script": f"{visits} = {visits} - 1"}]},
    )())
    if draft.chance(0.4):
        draft.rule({"on": draft.event(), "then": [{"set": {visits: 0}}]})
    return f"{visits} {draft.pick('>', '>', '>', '>=')} {most}", 0


def copier(draft: Draft) -> Promise:
    """A variable that takes a sensor's values, but not all."""
    sensor = draft.sensor("number", "number", "text", "any")
    copy = draft.stored("latest", sensor.initial)
    subject = draft.pick("trigger.value", sensor.name)
    guard = draft.comparison(sensor, subject)
    draft.rule({"on": {"changed": sensor.name}, "if": guard,
                "then": [*(draft.pause()[0] if draft.chance(0.4) else []), {"set": {copy: f"${{{{ {subject} }}}}"}}]})
    forbidden = draft.comparison(sensor, copy) if draft.chance(0.3) else f"not ({guard.replace(subject, copy)})"
    initial = '"idle"' if sensor.type == "text" else 0
    return f"{copy} != {initial} and {forbidden}", 0


def refuser(draft: Draft) -> Promise:
    sensor = draft.sensor("number", "number", "text", "any")
    guard = draft.comparison(sensor, "trigger.value")
    draft.rule({"on": {"written": sensor.name}, "if": guard, "then": [{"refuse": "not that"}]})
    draft.house.given[sensor.name] = sensor.initial
    return draft.comparison(sensor) if draft.chance(0.3) else guard.replace("trigger.value", sensor.name), 0


def scheduled(draft: Draft) -> Promise:
    lamp, start, length = draft.output(), draft.hour(), draft.pick(1, 3, 8) * HOUR
    begin, end, calendar = draft.time(start), draft.time(start + length), draft.calendar()
    window = {"between": [begin, end]}
    if draft.chance(0.4):
        draft.rule({"on": {"at": begin, **calendar}, "then": [{"turn_on": lamp}]})
        draft.rule({"on": {"at": end, **draft.maybe(0.6, late="24h")}, "then": [{"turn_off": lamp}]})
    elif draft.chance(0.5):
        follow(draft, {"all": [window | calendar, draft.condition()]}, lamp)
    else:
        draft.house.sections["keep"] = {lamp: [{"when": window | calendar, "state": True}, {"state": False}]}
    draft.house.durations.append(length)
    return draft.pick(
        lambda: ({"all": [lamp, {"not": window}]}, 0),
        lambda: ({"all": [lamp, {"not": window}]}, MINUTE),
        lambda: ({"all": [lamp, draft.window()]}, 0),
        lambda: (lamp, length),
    )()


def guarded(draft: Draft) -> Promise:
    """A lock, which is on while it is locked, or the relay of a gate."""
    if draft.chance(0.7):
        device = draft.output("front", "devices", True, **{"class": "lock"})
        opened, opening, closing = f"not {device}", {"turn_off": device}, {"turn_on": device}
    else:
        device = draft.output(draft.pick("gate", "side_door"), "devices")
        opened, opening, closing = device, {"turn_on": device}, {"turn_off": device}
    pause, limit = draft.pause()
    if draft.chance(0.35):
        condition = draft.condition()
        draft.rule({"when": condition, "then": [*pause, opening], "reset": [closing]})
        return draft.pick((f"{opened} and not {condition}", 0), (f"{condition} and not ({opened})", limit))
    if draft.chance(0.5):
        draft.rule(draft.firing() | {"mode": "ignore", "then": [opening, *pause, closing]})
    else:
        draft.rule(draft.firing() | {"then": [opening]})
        draft.rule({"when": {"test": opened, "for": duration(limit)}, "then": [closing]})
    return opened, limit


def instances(draft: Draft) -> Promise:
    """One rule for each of two outputs, or of two sensors."""
    span = draft.span()
    if draft.chance(0.5):
        pair = [draft.output(), draft.output()]
        draft.rule({"for_each": draft.add("groups", "lamps", {"members": pair}),
                    "when": {"test": "item", "for": duration(span)}, "then": [{"turn_off": "item"}]})
        for member in pair:
            draft.rule({"on": draft.event(), "then": [{"turn_on": member}]})
        return draft.pick(pair[0], " and ".join(pair), " or ".join(pair)), span
    lamp = draft.output()
    pair = [draft.declare("devices", "contact", "binary", False, {"kind": "binary"}) for _ in range(2)]
    draft.sensors += pair
    group = draft.add("groups", "contacts", {"members": [each.name for each in pair]})
    draft.rule({"for_each": group, "when": {"test": "item", "linger": duration(span)},
                "then": [{"turn_on": lamp}], "reset": [{"turn_off": lamp}]})
    return draft.pick(f"{lamp} and not any({group})", f"{lamp} and not any({group})",
                      f"all({group}) and not {lamp}"), span


def relay(draft: Draft) -> Promise:
    """One rule that passes its work to another."""
    lamp, condition, span = draft.output(), draft.condition(), draft.span()
    draft.rule({"when": condition, "then": [{"turn_on": lamp}], "reset": [{"emit": "done"}]})
    last: Yaml = {"turn_off": lamp}
    if draft.chance(0.6):
        last = {"if": draft.pick(f"not {condition}", f"not ({condition} ?? false)"), "then": [last]}
    draft.rule({"on": {"event": "done"}, "mode": draft.pick("restart", "ignore", "queue"),
                "then": [{"delay": duration(span)}, last]})
    return f"{lamp} and not {condition}", span


DESIGNS: dict[Callable[[Draft], Promise], int] = {
    follower: 6, timer: 6, kept: 5, capped: 2, bound: 1, grouped: 3, rivals: 3, needle: 4, race: 4, together: 1,
    counter: 2, copier: 2, refuser: 1, scheduled: 2, guarded: 2, instances: 2, relay: 1,
}
