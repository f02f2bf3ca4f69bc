"""Draws small random houses, each with one invariant."""

import random
from typing import Iterator

from designs import DESIGNS
from draft import MOST_SENSORS, Draft
from house import INVARIANT, House, Yaml, duration

MOST_DRAWS = 30


def candidates(number: int) -> Iterator[House]:
    """Houses that depend on the number alone. The first that passes `check` is the house of that number."""
    rng = random.Random(f"house {number}")
    design, = rng.choices(list(DESIGNS), list(DESIGNS.values()))
    for _ in range(MOST_DRAWS):
        draft = Draft(rng)
        draft.house.design = design.__name__
        never, limit = design(draft)
        meddle(draft)
        draft.house.sections["invariants"] = {INVARIANT: {"never": never, **patience(draft, limit), **scope(draft)}}
        if len(draft.sensors) <= MOST_SENSORS:
            yield draft.house


def meddle(draft: Draft) -> None:
    """Sometimes adds a rule that the design did not reckon with."""
    outputs = [thing.name for thing in draft.house.things if thing.written and thing.type == "binary"]
    if outputs and len(draft.house.sections.get("rules", {})) < 3 and draft.chance(0.2):
        action = {draft.pick("turn_on", "turn_off", "turn_off", "toggle"): draft.pick(*outputs)}
        draft.rule(draft.firing() | {"then": [*(draft.pause()[0] if draft.chance(0.4) else []), action]})


def patience(draft: Draft, limit: int) -> Yaml:
    length = draft.near(limit) if limit or draft.chance(0.5) else 0
    if not length:
        return {}
    draft.house.durations.append(length)
    return {"for": duration(length)}


def scope(draft: Draft) -> Yaml:
    """Chooses the inputs, and returns the invariant's `inputs` and `given`."""
    house = draft.house
    by_default = draft.chance(0.15) or bool(house.events and not draft.sensors)
    for thing in house.things:
        if by_default:
            thing.is_input = thing.section != "variables" or not thing.written
        elif thing.written:
            thing.is_input = thing.section != "variables" and draft.chance(0.1)
        else:
            thing.is_input = thing is draft.sensors[0] or thing.type == "button" or draft.chance(0.93)
    inputs = [thing for thing in house.things if thing.is_input]
    keys: Yaml = {} if by_default else {"inputs": [thing.name for thing in inputs]}
    if keys and inputs and all(thing.values for thing in inputs) and draft.chance(0.25):
        for thing in inputs:
            thing.listed, thing.values = True, thing.values[:draft.pick(2, 3, 4)]
        keys["inputs"] = {thing.name: thing.values for thing in inputs}
    for thing in house.things:
        if thing.written:
            if thing.is_device and (not thing.is_input or draft.chance(0.7)):
                house.given[thing.name] = thing.initial
        elif thing.type != "button" and (thing.is_device and not thing.is_input or draft.chance(0.15)):
            house.given.setdefault(thing.name, draft.pick(*thing.values or [thing.initial]))
    return keys | ({"given": house.given} if house.given else {})
