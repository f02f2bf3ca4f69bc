"""Devices that announce themselves by Home Assistant's MQTT discovery, played on a real broker."""

from broker import BrokerCase
from harness import wait_until

RELAY = {"name": "Relay", "stat_t": "garage/switch/relay/state", "cmd_t": "garage/switch/relay/command",
         "avty_t": "garage/status", "uniq_id": "ESPswitchrelay", "dev": {"ids": "a4cf12aabbcc", "name": "Garage"}}
WARMTH = {"name": "Warmth", "dev_cla": "temperature", "unit_of_meas": "°C", "stat_t": "garage/sensor/warmth/state",
          "avty_t": "garage/status", "dev": RELAY["dev"]}


class AnnouncedCase(BrokerCase):
    def announce(self, path, config, state=None):
        if state is not None:
            self.client.publish(config["stat_t"], state, retain=True)
        self.client.publish(f"homeassistant/{path}/config", config, retain=True)

    def announce_garage(self):
        self.client.publish("garage/status", "online", retain=True)
        self.announce("switch/garage/relay", RELAY, "ON")
        self.announce("sensor/garage/warmth", WARMTH, "21.4")

    def serve_garage(self):
        self.announce_garage()
        self.serve({"relay": "hub>switch.garage_relay", "warmth": "hub>sensor.garage_warmth"}, read_discovery=True)


class Announcing(AnnouncedCase):
    def test_retained_announcements_and_states_are_there_on_catching_up(self):
        self.write("""
            variables: {first_seen: {initial: null}}
            rules: {look: {on: {start: true}, then: [script: 'first_seen = [relay.state, warmth.state]']}}
            """, "start.yaml")
        self.serve_garage()
        self.assert_shows("relay", state=True, name="Garage Relay")
        self.assert_shows("warmth", state=21.4, unit="°C")
        self.assertEqual(self.server.value("first_seen"), [True, 21.4])
        self.assert_no_event()
        self.assertEqual((self.sent("homeassistant/status"), self.server.alerts()), ([], []))

    def test_a_command_reaches_the_device_and_its_will_makes_it_unavailable(self):
        self.serve_garage()
        self.order("relay", False)
        self.assertEqual(self.sent(RELAY["cmd_t"]), ["OFF"])
        self.say(RELAY["stat_t"], "OFF", retain=True)
        self.assertEqual(self.take("changes"), [["relay", False]])
        self.say("garage/status", "offline", retain=True)
        self.assert_shows("relay", available=False, reachable=False)

    def test_a_device_that_is_announced_later_gets_its_retained_state(self):
        self.serve({"relay": "hub>switch.garage_relay"}, read_discovery=True)
        self.announce_garage()
        self.expect("relay", state=True)
        self.expect("hub>sensor.garage_warmth", state=21.4)
        self.assert_no_event()

    def test_a_later_device_on_the_same_topic_does_not_take_the_first_back_to_an_old_state(self):
        def reading(member):
            return {"stat_t": "+/BTtoMQTT/A4C1", "val_tpl": "{{ value_json.%s | is_defined }}" % member}

        self.client.publish("hall/BTtoMQTT/A4C1", {"tempc": 18, "hum": 48}, retain=True)
        self.announce("sensor/tempc", reading("tempc"))
        self.serve({"warmth": "hub>sensor.tempc"}, read_discovery=True)
        self.say("attic/BTtoMQTT/A4C1", {"tempc": 21})
        self.announce("sensor/hum", reading("hum"))
        wait_until(lambda: self.exists("hub>sensor.hum"), "the second sensor")
        self.expect("hub>sensor.hum", state=48)
        self.assert_shows("warmth", state=21)
        self.assertEqual(self.take("reports"), [["warmth", 21]])

    def test_a_device_that_does_not_retain_its_announcement_is_called_for(self):
        self.client.publish(RELAY["stat_t"], "ON", retain=True)
        self.client.publish("garage/status", "online", retain=True)
        self.broker.client("homeassistant/status",
                           answer=lambda *_: [("homeassistant/switch/garage/relay/config", RELAY, False)])
        self.serve({"relay": "hub>switch.garage_relay"}, read_discovery=True)
        self.expect("relay", state=True)
        self.assertEqual((self.sent("homeassistant/status"), self.broker.retained("homeassistant/#")), (["online"], {}))
        self.assertEqual(self.server.alerts(), [])

    def test_a_device_whose_announcement_is_cleared_raises_an_alert(self):
        self.serve_garage()
        self.announce("switch/garage/relay", "")
        self.server.wait_for_alert("switch.garage_relay")
        self.assert_shows("relay", available=False)
        self.assert_shows("warmth", state=21.4)

    def test_entities_lists_them_and_calls_for_none(self):
        self.announce_garage()
        self.write_hub({"lost": "hub>switch.lost"}, read_discovery=True)
        listing = self.command("entities", self.house).stdout
        self.assertRegex(listing, r"hub>switch\.garage_relay\b.*\bon\b")
        self.assertRegex(listing, r"hub>sensor\.garage_warmth\b.*21\.4")
        self.client.flush()
        self.assertEqual(self.client.payloads("homeassistant/status"), [])

    def test_more_announcements_than_a_broker_queues_are_all_read(self):
        count = 1500
        for number in range(count):
            self.announce(f"sensor/node/n{number}", {"stat_t": f"node/{number}"}, number)
        self.serve(read_discovery=True)
        self.assertEqual(self.evaluate(f'each n in 0..{count - 1}: getEntity("hub>sensor.node_n" + n)?.state'),
                         list(range(count)))


class BadTopics(AnnouncedCase):
    """One device's announcement must not cost the house its broker."""

    def assert_harmless(self, topic):
        self.announce("sensor/odd", b'{"stat_t": "%s"}' % topic)
        self.serve_garage()
        self.assert_shows("relay", state=True)
        self.assertEqual(self.server.log.count("hub: connected to"), 1)

    def test_a_topic_that_is_not_utf8(self):
        self.assert_harmless(b"k\xfcche/state")

    def test_a_topic_with_a_character_that_mqtt_forbids(self):
        self.assert_harmless(rb"odd/\u0085/\uffff")

    def test_a_topic_with_more_levels_than_the_broker_takes(self):
        self.assert_harmless(b"a/" * 300)

    def test_a_shared_subscription_without_a_filter(self):
        self.assert_harmless(b"$share/odd")

    def test_a_shared_subscription_with_an_empty_filter(self):
        self.assert_harmless(b"$share/odd/")

    def test_a_filter_for_everything(self):
        self.assert_harmless(b"#")
