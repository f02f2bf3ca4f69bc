"""zigbee2mqtt, played on a real broker with small lists of devices in the shape that its documentation gives."""

from broker import BrokerCase

READ, ALL = 1, 7


def expose(kind, name, access=READ, **more):
    return {"type": kind, "name": name, "property": name, "access": access, **more}


def binary(name, access=READ, on=True, off=False, **more):
    return expose("binary", name, access, value_on=on, value_off=off, **more)


def group(kind, *features):
    return {"type": kind, "features": features}


def device(name, *exposes, address="0x01", **more):
    return {"friendly_name": name, "ieee_address": address, "definition": {"exposes": exposes}, **more}


POWER = binary("state", ALL, "ON", "OFF")
RELAY = group("switch", POWER)
MOTION = binary("occupancy")
BATTERY = expose("numeric", "battery", unit="%")


class ZigbeeCase(BrokerCase):
    def announce(self, *devices):
        self.client.publish("zigbee2mqtt/bridge/devices", devices, retain=True)

    def report(self, name, **payload):
        self.say(f"zigbee2mqtt/{name}", payload)


class Network(ZigbeeCase):
    def test_names_with_slashes_under_a_base_topic_of_its_own(self):
        self.client.publish("home/z/bridge/devices", [
            device("hall", MOTION, BATTERY), device("hall/battery", RELAY, address="0x02"),
            device("off duty", RELAY, address="0x03", disabled=True), {"friendly_name": "new", "definition": None}],
            retain=True)
        self.serve({"motion": "hub>hall", "charger": "hub>hall/battery"}, zigbee2mqtt="home/z")
        self.say("home/z/hall", {"occupancy": True, "battery": 70})
        self.say("home/z/hall/battery", {"state": "OFF"})
        self.order("charger", True)
        self.assertEqual(self.sent_json("home/z/hall/battery/set"), [{"state": "ON"}])
        self.assertEqual(self.evaluate("[motion.state, charger.state]"), [True, False])
        self.assertEqual([self.exists("hub>off duty"), self.exists("hub>new")], [False, False])

    def test_after_a_restart_sleepers_keep_their_values_and_the_rest_are_asked(self):
        self.announce(device("relay", RELAY), device("motion", MOTION, BATTERY, address="0x02"))
        self.serve({"relay": "hub>relay"}, zigbee2mqtt=True)
        self.report("relay", state="ON")
        self.report("motion", occupancy=True, battery=70)
        self.server.stop()
        self.run_again()
        self.assert_shows("hub>motion", state=True, battery=70)
        self.assertEqual(self.sent_json("zigbee2mqtt/relay/get"), [{"state": ""}] * 2)
        self.assertEqual(self.sent("zigbee2mqtt/motion/get"), [])
        self.report("relay", state="OFF")
        self.assertEqual((self.take("changes"), self.take("reports")), ([["relay", False]], []))


class Surveys(ZigbeeCase):
    def setUp(self):
        super().setUp()
        self.announce(device("Hall lamp", RELAY), device("Shed", expose("numeric", "temperature", unit="°C")))
        self.client.publish("zigbee2mqtt/Shed", {"temperature": 4.5}, retain=True)

    def test_entities_prints_what_can_be_pasted_and_disturbs_no_running_house(self):
        self.serve(house="switches: {guests: {}}", zigbee2mqtt=True, expose="guests", client_id="attic")
        heard = len(self.client.heard)
        listing = self.command("entities", self.house).stdout
        self.assertEqual(listing, 'devices:\n  hall_lamp: "hub>Hall lamp"  # unknown, switch\n'
                                  "  shed: hub>Shed  # 4.5 °C, temperature\n")
        self.client.flush()
        self.assertEqual(self.client.heard[heard:], [])
        self.assertEqual(self.server.log.count("hub: "), 1)
        self.server.stop()
        self.write(listing, "devices.yaml")
        self.command("check", "--online", self.house)

    def test_check_online_suggests_the_right_name(self):
        self.write_hub({"lamp": "hub>Hall lmap", "own": {"topic": "silent"}}, zigbee2mqtt=True)
        self.command("check", self.house)
        errors = self.command("check", "--online", self.house, status=1).stderr
        self.assertRegex(errors, r'hub has no device "Hall lmap"(?s:.*)"Hall lamp"')
        self.assertEqual(errors.count("has no device"), 1)
