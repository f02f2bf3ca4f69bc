"""The Home Assistant adapter's socket, against a hub that misbehaves.

tests/adapters/transcripts/home_assistant has the protocol, and tests/interop the tests against the real hub.
"""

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
      mark: hass>sensor.mark
    switches: {porch: {}}
    variables: {fired: {initial: []}}
    rules:
      note:
        on: [changed: door, changed: lamp]
        then: [script: 'push(fired, trigger.name)']
    """


class FaultTest(Case):
    def make_hub(self, tls=None):
        self.hub = FaultyHomeAssistant({
            "binary_sensor.door": compressed("on"),
            "light.lamp": compressed("off", supported_color_modes=["onoff"]),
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

    def test_a_message_nested_too_deeply_is_named_and_what_it_hid_is_fetched_again(self):
        self.make_hub()
        self.serve()
        self.settle()
        self.hub.entities["sensor.mark"] = compressed("100")
        self.hub.clients[-1].websocket.send_frame(b"[" * 100_000 + b"]" * 100_000)
        self.server.wait_for_log("malformed message")
        self.expect("mark", 100)
        self.assertEqual(self.server.value("fired"), [])

    def test_a_message_beyond_the_limit_is_named(self):
        self.make_hub()
        self.serve()
        self.expect("door", True)
        self.hub.clients[-1].websocket.send_frame(b"[", claimed_size=2**32)
        self.server.wait_for_log("a message of more than 65536 KiB")
        self.settle()
