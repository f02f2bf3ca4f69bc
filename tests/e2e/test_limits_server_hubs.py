"""The sizes and queues of the Home Assistant and Vera adapters. Their time-outs are in test_limits_server_waits.py."""

import json

import vera_devices as vera
from faulty_home_assistant import TOKEN, FaultyHomeAssistant, compressed
from harness import Case, wait_until
from limits import heavy, limit
from vera_case import VeraCase
from vera_server import Answer

MEBIBYTE = 1 << 20


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


class HomeAssistant(Case):
    def setUp(self):
        super().setUp()
        self.hub = FaultyHomeAssistant({"sensor.mark": compressed("0")})
        self.addCleanup(self.hub.close)
        self.server = self.start("""
            adapters: {hass: {type: home_assistant, url: "URL", token: TOKEN}}
            devices: {mark: hass>sensor.mark}
            variables: {seen: {initial: []}, callers: {initial: 0}}
            rules:
              note: {on: {changed: mark}, then: [script: 'push(seen, trigger.value)']}
              # A run waits for its call, so each call has an instance of its own.
              many: {on: {request: /many}, then: [emit: greet]}
              greet: {for_each: "callers > 0 ? 1..callers : []", on: {event: greet}, then: [call: script.greet]}
              one:
                on: {request: /one}
                then: [{call: script.greet, result: outcome}, respond: "${{ outcome }}"]
            """.replace("URL", self.hub.url).replace("TOKEN", TOKEN))
        self.server.wait_for_log("hass: connected to")

    def change(self, state, **more):
        """A message that the hub's own list of states knows nothing of."""
        return json.dumps({**self.hub.clients[-1].event({"c": {"sensor.mark": {"+": {"s": state}}}}), **more}).encode()

    def assert_taken_and_then_refused(self, edge, past, reason):
        websocket = self.hub.clients[-1].websocket
        websocket.send_frame(edge)
        self.server.wait_for_value("seen", [1])
        try:
            websocket.send_frame(past)
        except OSError:
            pass  # A frame says how long it is, and is refused for that.
        self.server.wait_for_log(reason)
        self.server.wait_for_value("seen", [1, 0])

    @limit("Nesting of a hub's JSON")
    def test_nesting(self):
        self.assert_taken_and_then_refused(self.change("1", more=nested(63)), self.change("2", more=nested(64)),
                                           "malformed message: JSON is nested more than 64 deep")

    @heavy
    @limit("Home Assistant: a message")
    def test_a_message(self):
        self.assert_taken_and_then_refused(self.change("1").ljust(64 * MEBIBYTE),
                                           self.change("2").ljust(64 * MEBIBYTE + 1), "more than 65536 KiB")

    @heavy
    @limit("Home Assistant: the answer to a `call`; waiting calls and commands")
    def test_waiting_calls(self):
        self.hub.ignored = {"call_service"}
        self.server.set("callers", 10_000)
        self.server.get("/many")
        wait_until(lambda: len(self.hub.commands("call_service")) == 10_000, "every call")
        self.assertEqual(self.server.call("/one")["error"], "10,000 calls are waiting for it already")
        self.assertEqual(self.server.alerts(), [])
        self.hub.ignored = set()
        self.hub.clients[-1].websocket.send(
            {"id": self.hub.commands("call_service")[0]["id"], "type": "result", "success": True})
        self.hub.report("sensor.mark", "1")
        self.server.wait_for_value("seen", [1])
        self.assertIs(self.server.call("/one")["ok"], True)


class Vera(VeraCase):
    def setUp(self):
        super().setUp()
        self.make_hub({vera.PLUG: vera.plug("Plug")})

    def outcome_with(self, reply):
        self.hub.spoil("action", Answer(reply, "application/json"))
        return self.call(vera.PLUG, "HaDevice1/ToggleState")

    @limit("Nesting of a hub's JSON")
    def test_nesting(self):
        self.serve()
        self.assert_failed(self.outcome_with(json.dumps({"reply": nested(64)})), "nested more than 64 deep")
        self.assertEqual(self.outcome_with(json.dumps({"reply": nested(63)}))["value"], nested(63))

    @heavy
    @limit("Vera: a reply")
    def test_a_reply(self):
        self.serve()
        self.assert_failed(self.outcome_with('{"reply": 7}'.ljust(32 * MEBIBYTE + 1)), "larger than 32768 KiB")
        self.assertEqual(self.outcome_with('{"reply": 7}'.ljust(32 * MEBIBYTE))["value"], 7)

    @limit("Vera: a read; an action; waiting commands")
    def test_waiting_commands(self):
        self.write("""
            rules:
              many:
                on: {request: /many}
                mode: parallel
                then: [respond: begun, call: {service: HaDevice1/ToggleState, entity: PLUG}]
            """.replace("PLUG", f"d{vera.PLUG}"), "many.yaml")
        self.serve(pace="1h")
        # After this one, the pace holds back all others.
        self.assertIs(self.call(vera.PLUG, "HaDevice1/ToggleState")["ok"], True)
        # A run waits for its call, so each call has a run of its own.
        for _ in range(1000):
            self.server.get("/many")
        self.assert_failed(self.call(vera.PLUG, "HaDevice1/ToggleState"), "1,000 commands are waiting for the hub")
        self.assertEqual((self.server.alerts(), len(self.hub.actions)), ([], 1))
        self.hub.stop()
        self.server.wait_for_alert("lost before it answered")
        wait_until(lambda: [alert["count"] for alert in self.server.call("alerts")] == [1000], "all of them to fail")
