"""The `mqtt` event and the `publish` action, on a real broker."""

import concurrent.futures
import json
import signal

from broker import Broker, BrokerCase, Heard
from harness import wait_until

PUBLISH = """
    variables: {asked: {initial: 0}}
    rules:
      publish:
        on: {request: /publish}
        then:
          - script: asked = asked + 1
          - publish:
              topic: ${{ trigger.body.topic }}
              payload: ${{ trigger.body.payload }}
              qos: ${{ trigger.body.qos ?? 0 }}
              retain: ${{ trigger.body.retain ?? false }}
            result: outcome
          - respond: ${{ outcome }}
    """


def listening_to(*filters):
    note = "push(heard, [%d, trigger.topic, trigger.payload])"
    return json.dumps({"variables": {"heard": {"initial": []}},
                       "rules": {f"hear_{at}": {"on": {"mqtt": each}, "then": [{"script": note % at}]}
                                 for at, each in enumerate(filters)}})


class Events(BrokerCase):
    def assert_overlapping_filters_fire_once_each(self, **adapter):
        self.serve({"door": {"topic": "home/hall/door"}},
                   listening_to("home/+/door", "home/hall/+", "home/#", "home/hall/door"), **adapter)
        for topic in ("home/hall/door", "home/shed/door", "home", "homestead/hall/door"):
            self.say(topic, "ON")
        self.assertEqual([each[:2] for each in self.take("heard")], [
            [0, "home/hall/door"], [1, "home/hall/door"], [2, "home/hall/door"], [3, "home/hall/door"],
            [0, "home/shed/door"], [2, "home/shed/door"], [2, "home"]])
        self.assertEqual(self.take("reports"), [["door", True]])

    def test_overlapping_filters_with_version_3(self):
        self.assert_overlapping_filters_fire_once_each()

    def test_overlapping_filters_with_version_5(self):
        self.assert_overlapping_filters_fire_once_each(protocol="5", qos=2)

    def test_a_retained_message_fires_only_when_it_is_live(self):
        self.client.publish("in/old", "1", retain=True)
        self.serve(house=listening_to("in/#"))
        self.say("in/new", "2", retain=True)
        self.restart_broker({"in/old": "1", "in/new": "3"})
        self.assertEqual(self.take("heard"), [[0, "in/new", 2]])

    def test_a_reload_changes_the_subscriptions(self):
        self.client.publish("second", "old", retain=True)
        self.serve(house=listening_to("first"))
        self.write(listening_to("unused", "second"))
        wait_until(lambda: self.server.get("rule/hear_1").status == 200, "the reload")
        self.settle()
        self.say("first", "1")
        self.say("second", "2")
        self.assertEqual(self.take("heard"), [[1, "second", 2]])

    def test_a_burst_arrives_whole_and_in_order(self):
        self.serve(house="""
            variables: {next: {initial: 0}}
            rules: {count: {on: {mqtt: in}, if: trigger.payload == next, then: [script: next = next + 1]}}
            """)
        self.client.publish_all(("in", number) for number in range(500))
        self.settle()
        self.assertEqual(self.server.value("next"), 500)

    def test_a_rule_carries_messages_from_one_broker_to_another(self):
        other = Broker()
        self.addCleanup(other.close)
        far = other.client("#")
        self.write_hub()
        server = self.start("""
            adapters: {far: {type: mqtt, url: "%s"}}
            rules:
              carry:
                on: {mqtt: in, adapter: hub}
                then: [publish: {topic: in, payload: "${{ trigger.payload }}", adapter: far}]
            """ % other.url)
        server.wait_for_log(": connected to", 2)
        self.client.publish("in", "first")
        far.wait_for("in")
        self.client.publish("in", "second")
        self.assertEqual(far.wait_for("in", 2), ["first", "second"])


class Publishing(BrokerCase):
    def publish(self, topic, payload="x", **options):
        return self.server.call("/publish", {"topic": topic, "payload": payload, **options})

    def assert_failed(self, outcome, reason):
        self.assertIs(outcome["ok"], False, outcome)
        self.assertIn(reason, outcome["error"])

    def test_payloads_qos_and_retain(self):
        self.serve(house=PUBLISH)
        for payload, qos in [("Grüße", 0), ({"a": [1, True]}, 1), (2.5, 2), (None, 0)]:
            self.assertIs(self.publish("out", payload, qos=qos)["ok"], True)
        self.publish("kept", "old", retain=True)
        self.settle()
        # The test's own subscription has QoS 1.
        self.assertEqual([message for message in self.client.heard if message.topic == "out"], [
            Heard("out", "Grüße", False, 0), Heard("out", '{"a":[1,true]}', False, 1), Heard("out", "2.5", False, 1),
            Heard("out", "", False, 0)])
        self.assertEqual(self.broker.retained("#"), {"kept": "old"})
        self.publish("kept", "", retain=True, qos=1)
        self.assertEqual(self.broker.retained("#"), {})

    def test_messages_and_commands_reach_the_broker_in_the_order_written(self):
        self.serve({"pump": {"command_topic": "out/pump"}, "valve": {"command_topic": "out/valve"}}, """
            rules:
              water:
                on: {request: /water}
                then:
                  - publish: {topic: out/mode, payload: drip}
                  - turn_on: valve
                  - publish: {topic: out/rate, payload: 3, qos: 1}
                  - turn_on: pump
                  - publish: {topic: out/done, payload: x}
            """)
        for times in range(1, 6):
            self.server.request("POST", "/water")
            self.client.wait_for("out/done", times)
        self.settle()
        self.assertEqual([message.topic for message in self.client.heard if message.topic.startswith("out/")],
                         ["out/mode", "out/valve", "out/rate", "out/pump", "out/done"] * 5)

    def test_a_topic_that_is_none_fails_and_keeps_the_connection(self):
        self.serve(house=PUBLISH)
        for topic in ("a/#", "", "a\x01b"):
            with self.subTest(topic):
                self.assert_failed(self.publish(topic), "topic")
        self.settle()
        self.assertEqual(self.server.log.count("hub: connected to"), 1)

    def test_nothing_is_sent_late_after_an_outage(self):
        self.serve(house=PUBLISH)
        self.broker.send_signal(signal.SIGSTOP)
        with concurrent.futures.ThreadPoolExecutor() as pool:
            unanswered = pool.submit(self.publish, "out", qos=1, retain=True)
            self.server.wait_for_value("asked", 1)
            self.broker.stop()
            self.assertRegex(unanswered.result()["error"], "before the broker had it|not connected")
        self.expect("health", state=False)
        self.assert_failed(self.publish("out", qos=1, retain=True), "hub is not connected")
        self.restart_broker()
        self.assertEqual(self.broker.retained("#"), {})

    def test_a_version_5_broker_s_refusal_is_the_result(self):
        (self.folder / "acl").write_text("topic ping\ntopic pong\ntopic allowed\n")
        self.broker.settings = ["allow_anonymous true", f"acl_file {self.folder / 'acl'}"]
        self.serve(house=PUBLISH, protocol="5")
        self.restart_broker()
        self.assertIs(self.publish("allowed", qos=1)["ok"], True)
        self.assert_failed(self.publish("forbidden", qos=1), "the broker refused the message")
