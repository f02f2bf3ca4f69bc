"""A house with a token for each scope and something private of each kind, and all who may knock at it."""

import dataclasses
import itertools
import re

from harness import ROOT, basic, bearer, write_file
from live import LiveCase
from token_holder import holding

SCOPES = ["none", "read", "control", "admin"]
TOKENS = {scope: f"the-token-for-{scope}-0123" for scope in ("wrong", *SCOPES[1:])}

# No reply below admin may hold any of these.
PRIVATE_TEXT, PRIVATE_NUMBER, PRIVATE_RULE = "open-sesame", "73916482", "hidden_drill"
PRIVATE = re.compile(f"{PRIVATE_TEXT}|{PRIVATE_NUMBER}|{PRIVATE_RULE}")

HOUSE = f"""
    access:
      tokens:
        panel: {{token: {TOKENS["read"]}, scope: read}}
        phone: {{token: {TOKENS["control"]}, scope: control}}
        owner: {{token: {TOKENS["admin"]}, scope: admin}}
    adapters:
      app: {{type: imperihome, variables: "*"}}
    switches:
      lamp: {{}}
      gate: {{}}
      siren: {{}}
      dial: {{kind: number, initial: 2}}
    variables:
      note: {{initial: idle}}
      count: {{initial: 0}}
      password: {{initial: unset, private: true}}
      pin: {{initial: 0, private: true}}
    rules:
      chime:
        when: dial > 100
        then: [script: count = count + 1, delay: 1h]
        reset: [script: count = count + 1]
      tally: {{on: {{event: ring}}, then: [script: count = count + 1]}}
      warn: {{on: {{event: warn}}, then: [notify: Mind the step.]}}
      bell: {{on: {{request: /bell}}, then: [script: count = count + 1, respond: rung]}}
      open_gate:
        on: {{changed: password}}
        if: pin > 0 and len(password) > 5
        then: [turn_on: gate]
      {PRIVATE_RULE}:
        private: true
        when: pin > 0
        then: [turn_on: siren]
    packs:
      game: ./cards
"""
PACK = """
    variables:
      taken: {initial: 0}
      face_down: {initial: none, private: true}
    rules:
      take: {on: {request: /cards/take, method: POST}, then: [script: taken = taken + 1, respond: taken]}
    feeds:
      round: taken
      has_card: face_down != "none"
"""

# An address that has sent more than five wrong tokens is slowed down.
GUESSERS = itertools.cycle(f"127.0.{third}.{last}" for third in (1, 2) for last in range(1, 251))


@dataclasses.dataclass(frozen=True)
class Caller:
    """`holds` is a scope, or `wrong`. `way` is how the token travels."""

    holds: str
    way: str = ""

    @property
    def token(self):
        return TOKENS.get(self.holds)

    @property
    def headers(self):
        return {"bearer": bearer(self.token), "password": basic("anyone", self.token),
                "user": basic(self.token, "")}.get(self.way, {})

    def request(self, server, method, target, body=None, headers=None):
        return server.request(method, self.address(target), body, self.headers | (headers or {}),
                              next(GUESSERS) if self.holds == "wrong" else None)

    def address(self, target):
        if self.way == "path":
            return target.replace("/iss/", f"/iss/{self.token}/")
        return f"{target}{'&' if '?' in target else '?'}token={self.token}" if self.way == "query" else target

    def refusal(self, needed):
        """The status with which something that needs that scope turns this caller away, if it does."""
        if self.holds == "wrong" or (self.holds == "none" and needed != "none"):
            return 401
        return 403 if SCOPES.index(self.holds) < SCOPES.index(needed) else None


def callers(*further_ways):
    return [Caller("none"), *(Caller(holds, way) for holds in TOKENS
                              for way in ("bearer", "password", "user", "query", *further_ways))]


def found_in_source(pattern, *globs):
    return {found for each in globs for file in ROOT.glob(each)
            for found in re.findall(pattern, file.read_text("utf-8"))}


class ScopedCase(LiveCase):
    """The helpers of `server` send no token, and those of `owner` an admin's."""

    def setUp(self):
        super().setUp()
        for name in ("index.html", "app.js"):
            write_file(self.folder / "pages" / name, "a page")
        self.write(PACK, "cards/pack.yaml")
        self.write("a view", "cards/view/view.js")
        self.server = self.start(HOUSE, environment={"LAMPLIGHTER_PAGES": str(self.folder / "pages")})
        self.owner = holding(self.server, TOKENS["admin"])

    def set_private_values(self):
        self.owner.set("pin", int(PRIVATE_NUMBER))
        self.owner.set("password", PRIVATE_TEXT)
        self.owner.set("game.face_down", PRIVATE_TEXT)
        self.assertEqual((self.owner.state("gate"), self.owner.state("siren")), (True, True))
