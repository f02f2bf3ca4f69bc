"""The limits of the MQTT adapter, on a real broker."""

import json
import signal
import socket
import socketserver
import threading

from bulk_case import BulkCase
from harness import wait_until
from limits import heavy, limit

MEBIBYTE = 1 << 20
ARRIVING = "MQTT: a message; live ones held while catching up"
ZIGBEE = "MQTT: the last messages of zigbee2mqtt that are kept"
REQUESTS = "MQTT: a request; those waiting"
NAMES = "MQTT: a topic in the house or in an announcement; a request's id"
ANNOUNCEMENTS = "MQTT: announcements of devices"
TEMPLATE = "MQTT: a template in an announcement"
RENDERING = "MQTT: what a template makes from one message; a text that it splits or joins"


class NeverCaughtUp(socketserver.ThreadingTCPServer):
    """Passes a connection on to a broker, but for the UNSUBSCRIBE whose answer ends the program's catching up."""

    daemon_threads = True

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", self.server.broker_port)) as broker:
                threading.Thread(target=self.carry, args=(broker, self.request), daemon=True).start()
                self.carry(self.request, broker)

        def carry(self, source, target):
            try:
                while data := source.recv(1 << 16):
                    if data.endswith(b"lamplighter-has-subscribed"):
                        self.server.has_subscribed.set()
                    else:
                        target.sendall(data)
            except OSError:
                pass  # Both ends are stopped in the end.

    def __init__(self, broker_port):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.broker_port = broker_port
        self.has_subscribed = threading.Event()
        self.url = f"mqtt://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class Arriving(BulkCase):
    @limit(NAMES)
    def test_a_topic(self):
        topic = "é" * 500
        self.write_hub({"door": {"topic": topic + "x"}})
        self.assertIn("1,000 bytes", self.command("check", self.house, status=1).stderr)
        self.serve({"door": {"topic": topic}})
        self.say(topic, "ON")
        self.assert_shows("door", state=True)

    @limit(NAMES)
    def test_the_levels_of_a_topic(self):
        topic = "/".join("a" * 200)
        self.write_hub({"door": {"topic": topic + "/a"}})
        self.assertIn("is not a topic", self.command("check", self.house, status=1).stderr)
        self.serve({"door": {"topic": topic}})
        self.say(topic, "ON")
        self.assert_shows("door", state=True)

    @limit(ARRIVING)
    def test_a_message(self):
        self.serve(house="""
            journal: false
            variables: {heard: {initial: []}}
            rules: {hear: {on: {mqtt: in}, then: [script: 'push(heard, len(trigger.payload))']}}
            """)
        self.client.publish_all(("in", "x" * size) for size in (8 * MEBIBYTE + 1, 8 * MEBIBYTE))
        self.assertEqual(self.take("heard"), [8 * MEBIBYTE])
        self.server.wait_for_log("hub: in: a message of more than 8 MiB was dropped")

    def assert_held_until_one_more_ends_the_catching_up(self, payloads):
        relay = NeverCaughtUp(self.broker.port)
        self.addCleanup(relay.close)
        self.write_hub(url=relay.url)
        self.server = self.start("""
            journal: false
            variables: {next: {initial: 0}}
            rules: {count: {on: {mqtt: in/+}, if: 'trigger.topic == "in/" + next', then: [script: next += 1]}}
            """)
        wait_until(relay.has_subscribed.is_set, "the subscriptions")
        self.client.publish_all((f"in/{number}", payload) for number, payload in enumerate(payloads))
        # This one is named at once, which shows that those before it have been read.
        self.client.publish("in/large", "x" * (8 * MEBIBYTE + 1))
        self.server.wait_for_log("was dropped")
        self.assertEqual((self.server.value("next"), self.server.state("health")), (0, None))
        self.client.publish(f"in/{len(payloads)}", "x")
        self.server.wait_for_value("next", len(payloads) + 1)
        self.assertIs(self.server.state("health"), True)

    @heavy
    @limit(ARRIVING)
    def test_the_number_held(self):
        self.assert_held_until_one_more_ends_the_catching_up(["x"] * 10_000)

    @heavy
    @limit(ARRIVING)
    def test_the_bytes_held(self):
        self.assert_held_until_one_more_ends_the_catching_up([*["x" * MEBIBYTE] * 63, "x" * (MEBIBYTE - 1), "x"])

    @limit("MQTT: instructions in a device's `value` or `command`")
    def test_instructions(self):
        # A range costs two instructions for each number, and the rest of either expression less than a hundred.
        self.serve({"meter": {"topic": "meter", "value": "len(1..payload)"},
                    "dial": {"kind": "number", "command_topic": "out", "command": "len(1..state)"}})
        for count in (499_950, 500_000):
            self.say("meter", count)
            self.order("dial", count)
        self.assert_shows("meter", state=499_950)
        self.assertEqual(self.sent("out"), ["499950"])
        self.server.wait_for_log("meter on meter: stopped after too many instructions")
        self.assertIn("too many instructions", self.server.wait_for_alert("a command to dial failed"))


class Unsent(BulkCase):
    def assert_one_more_ends_the_connection(self, count, size):
        self.serve(house="""
            journal: false
            variables: {mark: {initial: 0}}
            rules:
              send:
                on: {request: /send}
                then:
                  - repeat:
                      times: ${{ trigger.body[0] }}
                      then: [publish: {topic: unheard, payload: "${{ pad('', trigger.body[1]) }}", qos: 1}]
            """)
        self.broker.send_signal(signal.SIGSTOP)
        for portion in range(16):
            self.server.request("POST", "/send", [count // 16, size])
            # Effects leave in the order of the commits, so before this is answered.
            self.server.set("mark", portion + 1)
        self.assert_shows("health", state=True)
        self.assertEqual(self.server.alerts(), [])
        self.server.request("POST", "/send", [1, 1])
        self.server.wait_for_log("it takes no more messages")
        self.server.wait_for_alert("before the broker had it")
        self.broker.send_signal(signal.SIGCONT)
        self.server.wait_for_log("hub: connected to", 2)
        self.settle()

    @heavy
    @limit("MQTT: connecting; unsent messages")
    def test_their_number(self):
        self.assert_one_more_ends_the_connection(60_000, 1)

    @heavy
    @limit("MQTT: connecting; unsent messages")
    def test_their_bytes(self):
        self.assert_one_more_ends_the_connection(64, MEBIBYTE)


class Zigbee(BulkCase):
    """A message is kept so that a device has a state as soon as the bridge lists it."""

    def states_once_listed(self, *names):
        exposes = [{"type": "numeric", "name": "temperature", "property": "temperature", "access": 1}]
        self.say("zigbee2mqtt/bridge/devices", [
            {"friendly_name": name, "ieee_address": f"0x{at}", "definition": {"exposes": exposes}}
            for at, name in enumerate(names)])
        return [self.server.state(f"hub>{name}") for name in names]

    @limit(ZIGBEE)
    def test_their_size(self):
        self.serve(zigbee2mqtt=True)
        for name, size in (("edge", 16_384), ("past", 16_385)):
            self.client.publish(f"zigbee2mqtt/{name}", '{"temperature": 21}'.ljust(size))
        self.assertEqual(self.states_once_listed("edge", "past"), [21, None])
        self.say("zigbee2mqtt/past", '{"temperature": 22}'.ljust(16_385))
        self.assertEqual(self.server.state("hub>past"), 22)

    @heavy
    @limit(ZIGBEE)
    def test_their_number(self):
        self.serve(zigbee2mqtt=True)
        self.client.publish_all((f"zigbee2mqtt/{number}", {"temperature": 21}) for number in range(1, 20_002))
        self.client.publish("zigbee2mqtt/1", {"temperature": 22})
        self.assertEqual(self.states_once_listed("1", "20000", "20001"), [22, 21, None])


class Announced(BulkCase):
    def announce(self, name, size=0, /, **config):
        self.client.publish(f"homeassistant/sensor/{name}/config",
                            json.dumps({"state_topic": name, **config}).ljust(size), retain=True)

    def assert_read_and_then_refused(self, edge, past, cause):
        """`edge` and `past` are each a template and a payload, which would give 1."""
        for name, (template, _) in (("edge", edge), ("past", past)):
            self.announce(name, value_template=template)
        self.serve(read_discovery=True)
        self.say("edge", edge[1])
        self.say("past", past[1])
        self.assertEqual([self.server.state(f"hub>sensor.{name}") for name in ("edge", "past")], [1, None])
        self.server.wait_for_log(f"sensor.past on past: {cause}")

    @limit(NAMES)
    def test_a_topic(self):
        topics = {"long": "x" * 1000, "longer": "x" * 1001, "deep": "/".join("a" * 200), "deeper": "/".join("a" * 201)}
        for name, topic in topics.items():
            self.announce(name, state_topic=topic)
        self.serve(read_discovery=True)
        self.assertEqual([name for name in topics if self.exists(f"hub>sensor.{name}")], ["long", "deep"])

    @limit(ANNOUNCEMENTS)
    def test_their_size(self):
        self.announce("edge", MEBIBYTE)
        self.announce("past", MEBIBYTE + 1)
        self.serve(read_discovery=True)
        self.assertEqual([self.exists(f"hub>sensor.{name}") for name in ("edge", "past")], [True, False])
        self.server.wait_for_log("an announcement of more than 1 MiB was dropped")

    @heavy
    @limit(ANNOUNCEMENTS)
    def test_their_number(self):
        self.serve(read_discovery=True)
        self.client.publish_all((f"homeassistant/sensor/n{number}/config", {"state_topic": "shared"})
                                for number in range(1, 20_002))
        self.server.wait_for_log("n20001/config: 20,000 devices have announced themselves already")
        self.announce("n1", name="Renamed")
        wait_until(lambda: self.exists("hub>sensor.n20000"), "the last sensor")
        self.expect("hub>sensor.n1", name="Renamed")
        self.assertFalse(self.exists("hub>sensor.n20001"))

    @limit(TEMPLATE)
    def test_the_length_of_a_template(self):
        self.assert_read_and_then_refused(*(("{{ value }}".ljust(size), "1") for size in (16_384, 16_385)),
                                          "the template is longer than 16 KiB")

    @limit(TEMPLATE)
    def test_brackets(self):
        self.assert_read_and_then_refused(*(("{{ %svalue%s }}" % ("(" * depth, ")" * depth), "1")
                                            for depth in (18, 19)), "the template is nested too deeply")

    @limit(TEMPLATE)
    def test_filters(self):
        self.assert_read_and_then_refused(*(("{{ value%s }}" % (" | int" * count), "1") for count in (190, 191)),
                                          "the template is nested too deeply")

    @limit(TEMPLATE)
    def test_what_is_between_two_comparisons(self):
        # The list, the subscript and its index are three more.
        self.assert_read_and_then_refused(*(("{{ value if 0 < %s[0] < 2 }}" % ([1] * count), "1")
                                            for count in (29, 30)), "the template has too much between two comparisons")

    @limit(RENDERING)
    def test_what_is_made(self):
        template = "{% set copy = value | string %}1"
        self.assert_read_and_then_refused(*((template, "x" * size) for size in (4 * MEBIBYTE - 256, 4 * MEBIBYTE)),
                                          "the template makes more than 4 MiB")

    @limit(RENDERING)
    def test_a_text_that_is_split(self):
        self.assert_read_and_then_refused(*(("{{ value.split(',')[0] }}", "1,".ljust(size, "x"))
                                            for size in (MEBIBYTE, MEBIBYTE + 1)), "the text is too long to split")

    @limit(RENDERING)
    def test_a_text_that_is_joined(self):
        self.assert_read_and_then_refused(*(("{{ [1, value] | join | first }}", "x" * size)
                                            for size in (MEBIBYTE - 1, MEBIBYTE)), "the template makes too long a text")


class Requests(BulkCase):
    def setUp(self):
        super().setUp()
        self.serve(expose=["answer", "hold"], house="""
            switches: {gate: {}}
            rules:
              answer: {on: {request: /answer}, then: [respond: fine]}
              hold: {on: {request: /hold}, mode: queue, then: [wait: gate, respond: at last]}
            """)

    def reply(self, request_id):
        return json.loads(self.client.wait_for(f"lamplighter/reply/{request_id}")[0])

    def errors(self):
        return [each["error"] for each in self.sent_json("lamplighter/error")]

    @limit(NAMES)
    def test_an_id(self):
        self.client.publish_all(("lamplighter/request/answer", {"id": each}) for each in ("é" * 50 + "x", "é" * 50))
        self.assertEqual(self.reply("é" * 50), {"status": 200, "body": "fine"})
        [error] = self.errors()
        self.assertIn("100 bytes", error)

    @limit(REQUESTS)
    def test_its_size(self):
        for name, size in (("past", MEBIBYTE + 1), ("edge", MEBIBYTE)):
            self.client.publish("lamplighter/request/answer", json.dumps({"id": name}).ljust(size))
        self.assertEqual(self.reply("edge")["status"], 200)
        self.assertEqual((self.errors(), self.sent("lamplighter/reply/past")), (["a request is at most 1 MiB"], []))

    @limit(REQUESTS)
    def test_those_waiting(self):
        self.client.publish_all(("lamplighter/request/hold", {"id": str(number)}) for number in range(1000))
        self.client.publish("lamplighter/request/answer", {"id": "past"})
        self.assertEqual(self.reply("past"), {"status": 429, "body": {"error": "1,000 requests are waiting already"}})
        self.server.perform("gate", "turn_on")
        self.assertEqual(self.reply(999), {"status": 200, "body": "at last"})
        self.assertEqual(sum("at last" in message.payload for message in self.client.heard), 1000)
        self.client.publish("lamplighter/request/answer", {"id": "again"})
        self.assertEqual(self.reply("again")["status"], 200)
