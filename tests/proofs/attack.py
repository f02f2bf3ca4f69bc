"""Scenarios that try to break a house's invariant, by no other means than a proof claims to cover."""

import datetime
import itertools
import random
from typing import Any, Iterator

from house import DAY, HOUR, MINUTE, SECOND, House, Thing, Yaml, duration, time_of_day
from scenario import Move, Scenario, wait

# At an effort of 1: the most sequences of each length that are enumerated, and the moves of all random scenarios.
SEQUENCES = {1: 60, 2: 260, 3: 520, 4: 260}
RANDOM_MOVES = 10_000
# After these, the engine gives up on an echo, holds back a guarded command, and drops a perishable one.
ENGINE_SPANS = [15 * SECOND, 30 * SECOND, MINUTE, 15 * MINUTE]
ODD_VALUES = {"number": [0, -1, 0.5, 1e9, -1e9], "text": ["other", "0", "7", "Wash"],
              "any": [0, -1, 1e9, "", "other", "7", True, False, None, [1], {"a": 1}]}
DOWN, UP = Move({"link": {"hub": "down"}}), Move({"link": {"hub": "up"}})
FIRST_DAY = datetime.date(2027, 1, 1)
CLOCK_CHANGES = ["2027-03-14", "2027-03-28", "2027-10-31", "2027-11-07"]

Phrase = list[Move]


class Attack:
    def __init__(self, house: House, number: int) -> None:
        self.house = house
        self.rng = random.Random(f"attack {number}")
        self.inputs = [thing for thing in house.things if thing.is_input]
        self.devices = [thing for thing in house.things if thing.is_device]
        self.free_devices = [thing for thing in self.devices if thing.is_input and thing.type != "button"]
        self.spans = sorted(set(house.durations)) or [SECOND]
        self.long = 2 * sum(house.durations) + 2 * MINUTE
        self.ending = wait(self.long + (DAY if house.times else 0))

    def scenarios(self, effort: float) -> list[Scenario]:
        return [*self.enumerated(effort), *self.walks(effort)]

    def enumerated(self, effort: float) -> Iterator[Scenario]:
        """For each length, every sequence over as much of the alphabet as can be afforded."""
        alphabet = self.alphabet()
        for length, most in SEQUENCES.items():
            letters = alphabet[:max(2, int((most * effort) ** (1 / length)))]
            for phrases in itertools.product(letters, repeat=length):
                yield Scenario(self.start(), self.given(), [*itertools.chain(*phrases), self.ending])

    def alphabet(self) -> list[Phrase]:
        """The likeliest to matter come first."""
        writes = [[[self.write(thing, value)] for value in thing.values or [thing.initial]] for thing in self.inputs]
        ranked = [phrase for rank in itertools.zip_longest(*writes) for phrase in rank if phrase]
        first = 2 * len(self.inputs)
        waits = [[wait(span + offset)] for offset in (-1, 0) for span in self.spans if span + offset > 0]
        outages = [[DOWN], [Move({"restart": {"down": duration(self.long)}})], [wait(self.long), UP],
                   [Move({"restart": {"down": "0s"}})]]
        # Without its hub, a house takes time to start up, and a deadline may pass meanwhile.
        outages += [[DOWN, Move({"restart": {"down": duration(span - 1)}})] for span in self.spans[:-3:-1]]
        return [*([Move({"emit": event})] for event in self.house.events), *waits[:1], *ranked[:first], *outages,
                *waits[1:], *([self.leave(device)] for device in self.devices), *ranked[first:],
                *([Move({"at": time_of_day(time)})] for time in self.house.times)]

    def walks(self, effort: float) -> Iterator[Scenario]:
        left = RANDOM_MOVES * effort
        while left > 0:
            # Each walk has its own taste, for some faults need many moves of one kind and none of another.
            kinds = [self.change, self.pause, self.dropout, self.outage, self.restart]
            weights = [4, self.rng.choice([1, 3, 4]), *(self.rng.choice([0, 0, 1, 2]) for _ in range(3))]
            phrases = [kind() for kind in self.rng.choices(kinds, weights, k=self.rng.choice([3, 5, 8, 12, 25]))]
            if self.rng.random() < 0.2:
                phrases = phrases[:self.rng.randint(2, 5)] * self.rng.choice([3, 7])
            moves = [*itertools.chain(*phrases), self.ending]
            left -= len(moves)
            yield Scenario(self.start(), self.given(), moves, self.delays())

    def start(self) -> str:
        day = FIRST_DAY + datetime.timedelta(self.rng.randrange(4 * 365))
        if self.house.dates and self.rng.random() < 0.6:
            day = datetime.date.fromisoformat(f"2028-{self.rng.choice(self.house.dates)}")
            day -= datetime.timedelta(self.rng.randrange(2))
        elif self.rng.random() < 0.2:
            day = datetime.date.fromisoformat(self.rng.choice(CLOCK_CHANGES))
            day -= datetime.timedelta(self.rng.randrange(2))
        time = self.rng.choice([12 * HOUR, self.rng.randrange(DAY)])
        if self.house.times and self.rng.random() < 0.7:
            time = self.rng.choice(self.house.times) - self.rng.choice([0, SECOND, self.span(), -SECOND])
        return f"{day} {time_of_day(time)}"

    def given(self) -> Yaml:
        free = {thing.name: self.value(thing) for thing in self.free_devices if self.rng.random() < 0.9}
        return free | self.house.given

    def delays(self) -> dict[str, int]:
        if self.rng.random() < 0.8:
            return {}
        choices = [1, SECOND, 5 * SECOND, 15 * SECOND - 1]
        return {device.name: self.rng.choice(choices) for device in self.devices
                if self.rng.random() < (0.8 if device.written else 0.1)}

    def value(self, thing: Thing) -> Any:
        odd = [] if thing.listed else ODD_VALUES.get(thing.type, [])
        if odd and (not thing.values or self.rng.random() < 0.12):
            return self.rng.choice(odd)
        return self.rng.choice(thing.values or [thing.initial])

    def span(self) -> int:
        span, other = self.rng.choice(self.spans), self.rng.choice(self.spans)
        return max(1, self.rng.choice([
            span, span, span - 1, span - 1, span + 1, span // 2, abs(span - other), span + other, 1,
            self.rng.randint(1, span), self.rng.choice(ENGINE_SPANS) + self.rng.choice([-1, 0, 1]), self.long,
        ]))

    def write(self, thing: Thing, value: Any) -> Move:
        if thing.type == "button":
            return Move({"press": thing.name})
        return Move({"report" if thing.is_device else "set": {thing.name: value}})

    def several(self) -> Yaml:
        return {thing.name: "unavailable" if self.rng.random() < 0.1 else self.value(thing)
                for thing in self.free_devices if self.rng.random() < 0.8}

    def change(self) -> Phrase:
        if self.house.events and self.rng.random() < 1 / (1 + len(self.inputs)):
            return [Move({"emit": self.rng.choice(self.house.events)})]
        if not self.inputs:
            return self.pause()
        if len(self.free_devices) > 1 and self.rng.random() < 0.15 and (states := self.several()):
            return [Move({self.rng.choice(["report", "sync"]): states})]
        thing = self.rng.choice(self.inputs)
        value = self.value(thing)
        if thing not in self.free_devices or self.rng.random() < 0.55:
            return [self.write(thing, value)]
        actor = self.rng.choice(["person", "automation", "automation"])
        return [Move(self.rng.choice([{"sync": {thing.name: value}}, {"set": {thing.name: value}},
                                      {"report": {thing.name: {"state": value, "by": actor}}}]))]

    def pause(self) -> Phrase:
        if self.house.times and self.rng.random() < 0.4:
            return [Move({"at": time_of_day(self.rng.choice(self.house.times) - self.rng.choice([0, SECOND]))})]
        return [wait(self.span())]

    def meanwhile(self) -> Phrase:
        kinds = self.rng.choices([self.change, self.pause, self.restart], [4, 5, 2], k=self.rng.randint(0, 3))
        return [move for kind in kinds for move in kind()]

    def leave(self, device: Thing, state: str = "unavailable") -> Move:
        return Move({"report": {device.name: state}}, leaves="" if device.is_input else device.name)

    def dropout(self) -> Phrase:
        if not self.devices:
            return self.pause()
        device = self.rng.choice(self.devices)
        away = [self.leave(device, self.rng.choice(["unavailable", "unavailable", "unknown"])), *self.meanwhile()]
        if device.type == "button" or self.rng.random() < 0.15:
            return away
        value = self.value(device) if device.is_input or device.written else self.house.given[device.name]
        return [*away, Move({self.rng.choice(["report", "sync"]): {device.name: value}},
                            returns="" if device.is_input else device.name)]

    def outage(self) -> Phrase:
        return [DOWN, *self.meanwhile(), UP]

    def restart(self) -> Phrase:
        down = self.rng.choice([0, self.span(), self.span(), self.span(), 16 * MINUTE, 9 * HOUR, 3 * DAY])
        keys: Yaml = {"down": duration(down)}
        if self.rng.random() < 0.5 and (states := self.several()):
            keys[self.rng.choice(["given", "retained"])] = states
        return [Move({"restart": keys})]
