"""The engine's own topics on a real broker: states, commands and requests."""

import json
import subprocess

from broker import BrokerCase
from harness import PATIENCE, wait_until

HOUSE = """
    switches:
      guests: {}
      glow: {kind: dimmer}
      bell: {kind: button}
      mode: {kind: select, options: [day, night]}
      target: {kind: number, min: 5, max: 30, initial: 20}
      note: {kind: text, initial: hello}
      alarm: {read_only: true}
      zones: {count: 2}
    variables:
      rings: {initial: 0}
      word: {initial: none}
      doubled: {expr: rings * 2}
      pin: {initial: "1234", private: true}
    groups:
      watering: {members: zones, at_most: 1}
    rules:
      ring:
        on: {reported: bell}
        then: [script: rings = rings + 1]
      welcome:
        when: guests
        then: [script: word = "welcome"]
      hidden:
        private: true
        on: {event: never}
        then: [log: never]
    """


class ExposedCase(BrokerCase):
    def own(self, level="#"):
        """The retained messages below the base topic, without it."""
        self.settle()
        return {topic.removeprefix("lamplighter/"): payload
                for topic, payload in self.broker.retained(f"lamplighter/{level}").items()}

    def write_to(self, topic, payload):
        self.say(f"lamplighter/{topic}/set", payload)

    def assert_refused(self, topic, payload, reason):
        earlier = len(self.client.payloads("lamplighter/error"))
        self.write_to(topic, payload)
        error = json.loads(self.client.wait_for("lamplighter/error", earlier + 1)[earlier])
        self.assertEqual(error["topic"], f"lamplighter/{topic}/set")
        self.assertIn(reason, error["error"])


class States(ExposedCase):
    def test_a_secret_is_not_published(self):
        self.write("key: a-long-secret-text", "secrets.yaml")
        self.serve(house="variables: {copy: {initial: !secret key}}", expose="copy")
        self.assertNotIn("a-long-secret-text", self.own()["variable/copy"])


class Commands(ExposedCase):
    def test_mosquitto_pub_plays_lights_out_to_a_win(self):
        def mosquitto_pub(topic, payload):
            subprocess.run(["mosquitto_pub", "-h", "127.0.0.1", "-p", str(self.broker.port), "-q", "1",
                            "-t", f"lamplighter/{topic}/set", "-m", payload], check=True, timeout=PATIENCE)

        def board():
            return "".join(str(int(state == "ON")) for _, state in sorted(self.own("switch/+").items()))

        self.serve(house="packs: {game: {use: lights_out}}", expose=["LightsOutGame", "game.cells"],
                   read_only=["game.status", "game.moves"])
        mosquitto_pub("variable/LightsOutGame", "load:100101010")
        self.assertEqual(board(), "100101010")
        mosquitto_pub("switch/game.cells.0", "TOGGLE")
        self.assertEqual(board(), "010001010")
        self.assert_refused("variable/LightsOutGame", "9", "9")
        mosquitto_pub("variable/LightsOutGame", "1,2,3,4,7")
        mosquitto_pub("variable/LightsOutGame", "8")
        self.assertEqual(board(), "000000000")
        self.assertEqual((self.own()["variable/game.status"], self.own()["variable/game.moves"]), ("won", "7"))


class Requests(ExposedCase):
    HOUSE = """
        rules:
          mirror:
            on: {request: /mirror}
            then:
              - respond: "${{ [trigger.method, trigger.query, trigger.body, trigger.viewer] }}"
        """

    def ask(self, path, **request):
        earlier = len(self.client.payloads("lamplighter/reply/mine"))
        self.client.publish(f"lamplighter/request/{path}", {"id": "mine", **request})
        return json.loads(self.client.wait_for("lamplighter/reply/mine", earlier + 1)[earlier])

    def test_an_exposed_rule_answers_and_knows_the_viewer_as_over_http(self):
        self.serve(house=self.HOUSE, expose="mirror")
        self.assertEqual(self.ask("mirror", query={"a b": "c&d"}),
                         {"status": 200, "body": ["GET", {"a b": "c&d"}, None, None]})
        viewer = self.server.call("viewer")
        self.assertEqual(self.ask("mirror", body={"move": 4}, viewer_key=viewer["viewer_key"])["body"],
                         ["POST", {}, {"move": 4}, viewer["viewer"]])


class Discovery(ExposedCase):
    def configs(self, prefix="homeassistant"):
        """By component and object id."""
        self.settle()
        return {"/".join(topic.split("/")[1:4:2]): json.loads(payload)
                for topic, payload in self.broker.retained(f"{prefix}/+/+/+/config").items()}

    def test_each_kind_gets_its_component_and_topics_that_work(self):
        self.serve(house=HOUSE, expose="*", read_only=["welcome", "mode"], discovery=True)
        configs = self.configs()
        self.assertEqual(set(configs), {
            "switch/guests", "light/glow", "button/bell", "sensor/mode", "number/target", "text/note",
            "binary_sensor/alarm", "switch/zones-0", "switch/zones-1", "number/rings", "text/word", "sensor/doubled",
            "switch/rule--ring", "switch/rule--echo", "binary_sensor/rule--welcome"})
        self.assertEqual(len({config["unique_id"] for config in configs.values()}), len(configs))
        retained = self.broker.retained("lamplighter/#")
        for name, config in configs.items():
            with self.subTest(name):
                self.assertEqual(retained[config["availability_topic"]], "online")
                self.assertEqual(config.get("state_topic") in retained, name != "button/bell")
                self.assertEqual("command_topic" in config, "sensor/" not in name)
                self.assertRegex(config["default_entity_id"], rf"^{name.partition('/')[0]}\.lamplighter_[a-z0-9_]+$")
        self.assertEqual((configs["number/target"]["min"], configs["number/target"]["max"]), (5, 30))
        self.say(configs["switch/zones-1"]["command_topic"], "ON")
        self.assertEqual(self.server.states("zones"), [False, True])

    def test_it_is_sent_again_at_each_birth(self):
        self.serve(house=HOUSE, expose="guests", discovery=True, discovery_prefix="ha")
        for payload in ("online", "offline", "online"):
            self.say("ha/status", payload)
        self.assertEqual(len(self.sent("ha/switch/lamplighter/guests/config")), 3)
        self.assertEqual(self.sent("lamplighter/switch/guests"), ["OFF"] * 3)

    def test_what_is_deleted_goes_whether_or_not_the_program_is_running(self):
        foreign = "homeassistant/switch/other_engine/foreign/config"
        self.client.publish(foreign, "{}", retain=True)
        self.serve(house="switches: {s1: {}, s2: {}, s3: {}}", expose="s*", discovery=True)
        self.write("switches: {s1: {}, s2: {kind: text, initial: x}}")
        wait_until(lambda: not self.exists("s3"), "the reload")
        self.assertEqual(set(self.configs()), {"switch/foreign", "switch/s1", "text/s2"})
        self.assertEqual(self.own("switch/+"), {"switch/s1": "OFF", "switch/s2": "x"})
        self.server.stop()
        self.run_again("switches: {s1: {}}")
        self.assertEqual(set(self.configs()), {"switch/foreign", "switch/s1"})
        self.assertEqual(self.own("switch/+"), {"switch/s1": "OFF"})

    def test_turning_it_off_removes_the_entities_and_exposing_nothing_the_states(self):
        self.serve(house=HOUSE, expose="guests", discovery=True)
        self.write_hub(expose="guests")
        self.server.wait_for_log("hub: connected to", 2)
        self.assertEqual((self.configs(), self.own("switch/+")), ({}, {"switch/guests": "OFF"}))
        self.write_hub(expose=[])
        self.server.wait_for_log("hub: connected to", 3)
        self.assertEqual(self.own(), {"status": "online"})
