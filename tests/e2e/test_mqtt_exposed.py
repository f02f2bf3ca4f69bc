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
    def test_nothing_is_shown_or_obeyed_by_default(self):
        self.serve(house=HOUSE)
        self.write_to("switch/guests", "ON")
        self.assertEqual(self.own(), {})
        self.assert_shows("guests", state=False)

    def test_everything_but_what_is_private(self):
        self.serve(house=HOUSE, expose="*")
        rule = '{"enabled":true,"set":false}'
        shown = self.own()
        self.assertEqual(json.loads(shown.pop("switch/glow"))["state"], "OFF")
        self.assertEqual(shown, {
            "status": "online", "switch/guests": "OFF", "switch/mode": "day", "switch/target": "20",
            "switch/note": "hello", "switch/alarm": "OFF", "switch/zones.0": "OFF", "switch/zones.1": "OFF",
            "variable/rings": "0", "variable/word": "none", "variable/doubled": "0",
            "rule/ring": rule, "rule/welcome": rule, "rule/echo": rule})
        self.assert_refused("variable/pin", "0000", "exposes nothing of this name")
        self.assert_refused("rule/hidden", "disable", "exposes nothing of this name")

    def test_only_what_is_listed_under_a_base_topic_of_its_own(self):
        self.serve(house=HOUSE, expose=["zones", "w*d"], base_topic="home/engine")
        self.say("home/engine/switch/guests/set", "ON")
        self.say("home/engine/switch/zones.1/set", "ON")
        self.assertEqual(self.broker.retained("#"), {
            "home/engine/status": "online", "home/engine/switch/zones.0": "OFF", "home/engine/switch/zones.1": "ON",
            "home/engine/variable/word": "none"})
        self.assert_shows("guests", state=False)

    def test_a_state_is_published_when_it_changes_and_again_for_a_broker_that_forgot(self):
        self.serve(house=HOUSE, expose="*")
        for state in (True, True, False):
            self.order("guests", state)
        self.assertEqual(self.sent("lamplighter/switch/guests"), ["OFF", "ON", "OFF"])
        self.assertEqual([each["set"] for each in self.sent_json("lamplighter/rule/welcome")], [False, True, False])
        before = self.own()
        self.restart_broker()
        self.assertEqual(self.own(), before)

    def test_what_an_earlier_run_left_on_the_broker_is_never_taken_for_the_state(self):
        self.client.publish("lamplighter/switch/guests", "ON", retain=True)
        self.serve(house=HOUSE, expose="guests")
        self.assertEqual(self.own("switch/+"), {"switch/guests": "OFF"})

    def test_a_secret_is_not_published(self):
        self.write("key: a-long-secret-text", "secrets.yaml")
        self.serve(house="variables: {copy: {initial: !secret key}}", expose="copy")
        self.assertNotIn("a-long-secret-text", self.own()["variable/copy"])


class Commands(ExposedCase):
    def test_each_kind_of_switch_and_variable(self):
        self.serve(house=HOUSE, expose="*")
        for topic, payload, shown in [
                ("switch/guests", "ON", "ON"), ("switch/guests", "toggle", "OFF"), ("switch/guests", "true", "ON"),
                ("switch/mode", "night", "night"), ("switch/target", "21.5", "21.5"), ("switch/note", "007", "007"),
                ("switch/glow", '{"state":"ON","brightness":40,"transition":2}',
                 '{"state":"ON","brightness":40,"color_mode":"brightness"}'),
                ("variable/rings", "4", "4"), ("variable/word", "1.50", "1.50")]:
            with self.subTest(topic, payload=payload):
                self.write_to(topic, payload)
                self.assertEqual(self.own(topic), {topic: shown})
        self.write_to("switch/bell", "PRESS")
        self.write_to("switch/note", '""')
        self.assertEqual(self.evaluate("[rings, doubled, word, note.state]"), [5, 10, "1.50", ""])
        self.assert_shows("guests", changed_by="outside")

    def test_rules_take_orders(self):
        self.serve(house=HOUSE, expose=["ring"])
        self.write_to("rule/ring", "run")
        self.assertEqual(self.server.value("rings"), 1)
        for payload, enabled in [("OFF", False), ("enable", True), ("disable", False), ("ON", True)]:
            self.write_to("rule/ring", payload)
            self.assertIs(json.loads(self.own()["rule/ring"])["enabled"], enabled)
        self.assert_refused("rule/ring", "explode", "explode")

    def test_a_refusal_gives_its_reason_and_restates_the_state(self):
        self.serve(house=HOUSE, expose="*", read_only="guests")
        self.write_to("switch/zones.0", "ON")
        before = self.own()
        for topic, payload, reason in [
                ("switch/guests", "ON", "can only be read"), ("switch/alarm", "ON", "can only be read"),
                ("variable/doubled", "2", "can only be read"), ("switch/zones.1", "ON", "watering"),
                ("switch/mode", "dusk", "dusk"), ("switch/target", "99", "30"), ("switch/zones.0", "maybe", "maybe"),
                ("switch/nobody", "ON", "exposes nothing of this name")]:
            with self.subTest(topic):
                self.assert_refused(topic, payload, reason)
        self.assertEqual(self.own(), before)
        self.assertEqual(self.sent("lamplighter/switch/zones.1"), ["OFF", "OFF"])

    def test_a_retained_command_is_never_obeyed_and_clearing_one_is_no_command(self):
        old = {"lamplighter/switch/guests/set": "ON", "lamplighter/switch/bell/set": "PRESS"}
        for topic, payload in old.items():
            self.client.publish(topic, payload, retain=True)
        self.serve(house=HOUSE, expose="*")
        self.server.wait_for_log("lamplighter/switch/guests/set: a retained command is never obeyed")
        self.restart_broker(old)
        for topic in (*old, "lamplighter/switch/note/set"):
            self.say(topic, "", retain=True)
        self.assertEqual(self.evaluate("[guests.state, rings, note.state]"), [False, 0, "hello"])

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
        variables: {served: {initial: 0}}
        rules:
          mirror:
            on: {request: /mirror}
            then:
              - script: served = served + 1
              - respond: "${{ [trigger.method, trigger.query, trigger.body, trigger.viewer] }}"
          unlisted:
            on: {request: /unlisted}
            then: [script: served = served + 100]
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

    def test_nothing_else_is_reached(self):
        self.client.publish("lamplighter/request/mirror", {"id": "old"}, retain=True)
        self.serve(house=self.HOUSE, expose="mirror")
        for path in ("unlisted", "api/v1/variable/served/set", "mirror/../unlisted"):
            self.assertEqual(self.ask(path, query={"value": "5"})["status"], 404, path)
        self.assert_refused("rule/mirror", "disable", "exposes nothing of this name")
        self.say("lamplighter/request/mirror", "no JSON")
        self.say("lamplighter/request/mirror", {"id": "#"})
        self.assertEqual([error["error"] for error in self.sent_json("lamplighter/error")[1:]],
                         ["a request is a JSON object, whose id fits in a topic"] * 2)
        self.assertEqual(self.server.value("served"), 0)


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
