"""The Home Assistant adapter against a hub that misbehaves. tests/interop has the tests against the real one."""

import datetime
import json
import ssl
import subprocess

from faulty_home_assistant import TOKEN, FaultyHomeAssistant, compressed
from harness import Case, http_reply, wait_until
from websocket_frames import CONTINUATION

HOUSE = """
    devices:
      door: hass>binary_sensor.door
      lamp: hass>light.lamp
      bell: hass>event.bell
      mark: hass>sensor.mark
    switches: {porch: {}}
    variables: {fired: {initial: []}}
    rules:
      note:
        on: [changed: door, changed: lamp, reported: bell]
        then: [script: 'push(fired, trigger.name)']
      call:
        on: {request: /call}
        then:
          - {call: script.feed_the_cat, result: outcome}
          - respond: ${{ outcome }}
    """
RANG = "2026-01-13T18:00:00.000+00:00"


class FaultTest(Case):
    def make_hub(self, tls=None):
        self.hub = FaultyHomeAssistant({
            "binary_sensor.door": compressed("on"),
            "light.lamp": compressed("off", supported_color_modes=["onoff"]),
            "event.bell": compressed(RANG, event_type="ring"),
            "sensor.mark": compressed("0")}, tls)
        self.addCleanup(self.hub.close)
        return self.hub

    def serve(self, **settings):
        adapter = {"type": "home_assistant", "url": self.hub.url, "token": TOKEN, **settings}
        self.write(json.dumps({"adapters": {"hass": adapter}}), "hub.yaml")
        self.server = self.start(HOUSE)
        return self.server

    def expect(self, entity, state):
        wait_until(lambda: self.server.state(entity) == state, lambda: f"{entity} to be {state}:\n{self.server.log}")

    def settle(self):
        """Returns when the program has handled all that the hub has sent."""
        mark = int(self.hub.entities["sensor.mark"]["s"]) + 1
        self.hub.report("sensor.mark", str(mark))
        self.expect("mark", mark)

    def expect_problem(self, text):
        self.server.wait_for_log(text)
        self.expect("hass>system", False)
        self.assertIs(self.server.perform("porch", "turn_on")["state"], True)

    def make_secure_hub(self, name="IP:127.0.0.1"):
        certificate, key = str(self.folder / "hub.pem"), str(self.folder / "hub.key")
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                        "-days", "2", "-subj", "/CN=hub", "-addext", f"subjectAltName={name}",
                        "-out", certificate, "-keyout", key], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        self.make_hub(context)
        return certificate

    def test_a_trusted_certificate_carries_reports_and_commands(self):
        self.serve(ca_file=self.make_secure_hub())
        self.expect("door", True)
        self.settle()
        self.server.perform("lamp", "turn_on")
        call, = wait_until(lambda: self.hub.commands("call_service"), "the command")
        self.assertEqual((call["domain"], call["service"]), ("light", "turn_on"))

    def test_an_untrusted_certificate_never_gets_the_token(self):
        self.make_secure_hub()
        self.serve()
        self.expect_problem("not trusted")
        self.assertEqual(self.hub.received, [])

    def test_a_certificate_for_another_name_never_gets_the_token(self):
        self.serve(ca_file=self.make_secure_hub("DNS:elsewhere.example"))
        self.expect_problem("not trusted")
        self.assertEqual(self.hub.received, [])

    def test_verification_can_be_switched_off(self):
        self.make_secure_hub()
        self.serve(verify=False)
        self.expect("door", True)

    def test_a_proxy_whose_hub_is_down_is_named_by_its_status(self):
        self.make_hub().http_reply = http_reply(502, b"Bad Gateway")
        self.serve()
        self.expect_problem("502")
        self.hub.http_reply = None
        self.expect("door", True)

    def test_a_hub_that_never_answers_is_given_up_and_tried_again(self):
        self.make_hub().http_reply = b""
        self.serve(timeout="500ms")
        wait_until(lambda: self.hub.clients, "a connection")
        self.expect_problem("no answer")
        self.hub.http_reply = None
        self.expect("door", True)

    def test_a_hub_that_falls_silent_is_noticed(self):
        self.make_hub()
        self.serve(timeout="500ms")
        self.expect("door", True)
        self.hub.ignored = {"ping", "get_config"}
        self.expect("door", None)
        self.hub.ignored = set()
        self.expect("door", True)
        self.assertEqual(self.server.value("fired"), [])

    def test_a_restart_that_is_slow_to_finish_fires_nothing(self):
        hub = self.make_hub()
        self.serve()
        self.expect("door", True)
        hub.phase = "NOT_RUNNING"
        hub.entities = {"sensor.mark": compressed("0")}
        hub.drop_clients()
        self.expect("door", None)
        hub.received.clear()
        wait_until(lambda: hub.commands("get_config"), "a new connection")
        # While integrations load, an entity can show a default that it never had.
        hub.report("binary_sensor.door", "off")
        hub.report("event.bell", "unknown")
        wait_until(lambda: len(hub.commands("get_config")) > 1, "another look at the phase")
        self.assertEqual([self.server.state("hass>system"), self.server.state("door")], [False, None])
        hub.report("binary_sensor.door", "on")
        hub.report("event.bell", RANG, event_type="ring")
        hub.report("light.lamp", "unavailable", restored=True)
        hub.phase = "RUNNING"
        self.expect("door", True)
        hub.report("light.lamp", "unknown")
        hub.report("light.lamp", "off")
        self.expect("lamp", False)
        self.assertEqual(self.server.value("fired"), [])
        hub.report("event.bell", datetime.datetime.now(datetime.UTC).isoformat(), event_type="ring")
        self.server.wait_for_value("fired", ["bell"])

    def test_a_rule_that_fires_as_the_hub_returns_is_obeyed(self):
        hub = self.make_hub()
        self.write("rules: {shut: {on: {changed: door}, then: [turn_on: lamp, call: script.greet]}}", "more.yaml")
        self.serve()
        self.expect("door", True)
        hub.entities["binary_sensor.door"] = compressed("off")
        hub.drop_clients()
        wait_until(lambda: [call["service"] for call in hub.commands("call_service")] == ["turn_on", "greet"],
                   lambda: f"two calls, not {hub.commands('call_service')}:\n{self.server.log}")

    def test_a_call_that_is_cut_off_fails_and_is_not_sent_again(self):
        self.make_hub().ignored = {"call_service"}
        self.serve()
        self.expect("door", True)
        with self.server.connect() as wire:
            wire.get("/call")
            wait_until(lambda: self.hub.commands("call_service"), "the call")
            self.hub.drop_clients()
            self.assertIs(wire.reply().json["ok"], False)
        self.expect("door", True)
        self.settle()
        self.assertEqual(len(self.hub.commands("call_service")), 1)

    def test_states_arrive_although_the_lists_of_services_and_areas_fail(self):
        failure = {"success": False, "error": {"code": "unknown_error", "message": "Unknown error"}}
        self.make_hub().answers = {"get_services": failure, "config/area_registry/list": failure,
                                   "config/device_registry/list": {"success": True, "result": [7, None, {"id": []}]}}
        self.serve()
        self.expect("door", True)

    def test_a_batch_of_messages_in_several_frames_keeps_its_order(self):
        self.make_hub()
        self.serve()
        self.expect("door", True)
        client = self.hub.clients[-1]
        changes = (("binary_sensor.door", "off"), ("light.lamp", "on"), ("binary_sensor.door", "on"))
        batch = json.dumps([client.event({"c": {entity: {"+": {"s": state}}}}) for entity, state in changes]).encode()
        client.websocket.send_frame(batch[:50], is_last=False)
        client.websocket.send_frame(batch[50:], CONTINUATION)
        self.server.wait_for_value("fired", ["door", "lamp", "door"])

    def test_an_unreadable_message_is_named_and_what_it_hid_is_fetched_again(self):
        self.make_hub()
        for number, frame in enumerate((b'{"id": 3, "type": "ev', b"7", b"[" * 100_000 + b"]" * 100_000), start=1):
            with self.subTest(frame[:20]):
                self.serve()
                self.settle()
                self.hub.entities["sensor.mark"] = compressed(str(100 * number))
                self.hub.clients[-1].websocket.send_frame(frame)
                self.server.wait_for_log("malformed message")
                self.expect("mark", 100 * number)
                self.assertEqual(self.server.value("fired"), [])
                self.server.stop()

    def test_messages_of_the_wrong_shape_fire_nothing(self):
        self.make_hub()
        self.serve()
        self.expect("door", True)
        client = self.hub.clients[-1]
        bodies = [None, 7, [], {"a": 7}, {"a": {"light.odd": None}}, {"a": {"nodot": {"s": "on"}}}, {"r": [7]},
                  {"r": "light.lamp"}, {"a": {"light.odd": {"s": 7, "a": []}}}, {"c": {"light.absent": {"+": {}}}},
                  {"a": {"light.odd": {"s": "on", "a": {"brightness": "much", "rgb_color": [1e300, None]}}}},
                  {"a": {"light.odd": {"s": "on", "a": {"brightness": 1e300, "rgb_color": [1e300, -1, 0.5]}}}},
                  {"a": {"cover.odd": {"s": "open", "a": {"supported_features": -1e300, "friendly_name": 7}}}},
                  {"c": {"light.lamp": {"+": 7, "-": {"a": [None]}}}}, {"c": []}]
        messages = [[None, 7, "text", []], {}, {"type": 7}, {"type": "result"}, {"id": "x", "type": "event"},
                    {"id": 1e300, "type": "result", "success": False, "error": 7}, *map(client.event, bodies)]
        for message in messages:
            client.websocket.send(message)
        self.settle()
        self.assertEqual([self.server.state("door"), self.server.state("lamp")], [True, False])
        self.assertEqual(self.server.value("fired"), [])

    def test_a_message_beyond_the_limit_is_named(self):
        self.make_hub()
        self.serve()
        self.expect("door", True)
        self.hub.clients[-1].websocket.send_frame(b"[", claimed_size=2**32)
        self.server.wait_for_log("a message of more than 65536 KiB")
        self.settle()
