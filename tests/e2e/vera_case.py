"""What the tests of the Vera adapter share: a house that names a hub's devices and notes every event of theirs."""

import json
import urllib.parse

import vera_devices as vera
from harness import Case, wait_until
from vera_simulator import Vera

RULES = """
    variables:
      changes: {initial: []}
      reports: {initial: []}
    rules:
      note_change:
        on: {changed: watched}
        then: [script: 'push(changes, [trigger.name, trigger.value, trigger.by])']
      note_report:
        on: {reported: watched}
        then: [script: 'push(reports, trigger.name)']
      set:
        on: {request: /set}
        then:
          - set: {"${{ trigger.body.entity }}": "${{ trigger.body.setting }}"}
            result: outcome
          - respond: ${{ outcome }}
      call:
        on: {request: /call}
        then:
          - call:
              service: ${{ trigger.body.service }}
              entity: ${{ trigger.body.entity }}
              data: ${{ trigger.body.data }}
            result: outcome
          - respond: ${{ outcome }}
      call_hub:
        on: {request: /call_hub}
        then:
          - call: {service: "${{ trigger.body.service }}", adapter: vera, data: "${{ trigger.body.data }}"}
            result: outcome
          - respond: ${{ outcome }}
    """


def name_of(native_id):
    """The house calls device 14 `d14`. Scenes and `housemode` keep their ids."""
    return f"d{native_id}" if isinstance(native_id, int) else native_id


class VeraCase(Case):
    def make_hub(self, devices=None, hurried=True, **options):
        self.hub = Vera(devices, hurried=hurried, **options)
        self.addCleanup(self.hub.close)
        return self.hub

    def write_house(self, url, numbers, pace="1ms"):
        devices = {name_of(each): f"vera>{each}" for each in [*numbers, "housemode", "scene_1"]}
        adapter = {"type": "vera", "url": url, **({"pace": pace} if pace else {})}
        self.write(json.dumps({"adapters": {"vera": adapter}, "devices": devices,
                               "groups": {"watched": {"members": list(devices)}}}), "hub.yaml")
        self.write(RULES)

    def serve(self, **settings):
        """Starts the program on `hub`, and waits until it follows that."""
        self.write_house(self.hub.url, set(self.hub.devices) - {vera.ZWAVE_NETWORK}, **settings)
        self.server = self.start()
        self.settle()

    def settle(self):
        """Returns when the program has handled all that has happened on the hub."""
        self.expect("vera>system", state=True)
        self.hub.wait_until_followed()

    def entity(self, native_id):
        return self.server.get(f"entity/{urllib.parse.quote(name_of(native_id))}").json

    def shown(self, native_id, members):
        entity = self.entity(native_id)
        return {name: entity.get(name) for name in members}

    def assert_shows(self, native_id, members):
        # As JSON, since Python takes True for 1.
        self.assertEqual(json.dumps(self.shown(native_id, members)), json.dumps(members), native_id)

    def expect(self, native_id, **members):
        wait_until(lambda: self.shown(native_id, members) == members,
                   lambda: f"{native_id} to show {members}, not {self.shown(native_id, members)}:\n{self.server.log}")

    def evaluate(self, expression):
        return self.server.call("eval", {"expr": expression})["value"]

    def take(self, variable):
        """The `changes` or `reports` since they were last taken, sorted by device."""
        noted = self.server.value(variable)
        if noted:
            self.server.set(variable, [])
        return sorted(noted, key=lambda each: each[0] if variable == "changes" else each)

    def assert_no_event(self):
        self.assertEqual((self.take("changes"), self.take("reports")), ([], []))

    def order(self, native_id, setting):
        """Sends a command, and waits for nothing. `setting` is a state, or a map of attributes."""
        self.server.call(f"entity/{name_of(native_id)}/perform/set",
                         setting if isinstance(setting, dict) else {"value": setting})

    def outcome_of(self, native_id, setting):
        """Has a rule send a command, and returns its `result`."""
        return self.server.call("/set", {"entity": name_of(native_id), "setting": setting})

    def call(self, native_id, service, **data):
        """The `result` of a `call` on a device, or with None, on the hub."""
        if native_id is None:
            return self.server.call("/call_hub", {"service": service, "data": data})
        return self.server.call("/call", {"entity": name_of(native_id), "service": service, "data": data})

    def assert_failed(self, outcome, reason):
        self.assertIs(outcome["ok"], False, outcome)
        self.assertIn(reason, outcome["error"])
