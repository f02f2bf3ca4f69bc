"""Every model that zigbee2mqtt knows goes through the MQTT adapter, on a real broker, with the test as the bridge."""

import collections
import json
import pathlib
import tempfile

import install
import peers  # Puts the harness on the path, so it comes first.
from broker import BrokerCase
from zigbee.bridge import BASE, HERE
from zigbee.expectations import HAZARDS, Command, controls_of, detectors_of

# Keeps a list of devices well under the 8 MiB that the adapter takes in one message.
DEVICES_IN_A_LIST = 1000
# These act on the house, but only through a property of their maker's own: here it is, with a value that it takes.
UNUSUAL = {
    "Bosch BSIR-EZ": ("trigger_alarm", "trigger"),
    "easyiot ZB-ZL01": ("unlock_door", "1234"),
    "HOBEIAN ZG-229Z": ("alarm", "alarm_sound"),
    "Lincukoo A08-Z10T": ("alarm_state", "alarm_sound"),
    "Plugwise 106-03": ("valve_position", 40),
    "QOTO QT-05M": ("valve_state", 100),
    "THALEOS TWC-R01": ("pilot_wire_mode", "eco"),
    "Tuya GDC311ZBQ1": ("trigger", True),
    "Tuya TS0601_fan_dimmer_and_light_switch": ("fan_speed", 40),
    "Tuya TS0601_garage_door_opener": ("trigger", True),
}
OBEY = """
    rules:
      obey:
        on: {mqtt: orders}
        mode: parallel
        then: [script: 'each order in trigger.payload: performAction(order[0], "set", order[1])']
    """


class DefinitionsTest(BrokerCase):
    @classmethod
    def setUpClass(cls):
        peers.enter_own_network()
        with tempfile.TemporaryDirectory(prefix="lamplighter-definitions-") as folder:
            converted = pathlib.Path(folder, "converted.json")
            cls.devices = json.loads(install.run(install.zigbee2mqtt_node(), HERE / "definitions.js",
                                                 install.ZIGBEE2MQTT_FOLDER, converted))
            cls.converted = json.loads(converted.read_text())

    def setUp(self):
        super().setUp()
        self.faults = collections.defaultdict(list)
        self.say_on_bridge("state", {"state": "online"})

    def say_on_bridge(self, leaf, payload):
        self.client.publish(f"{BASE}/bridge/{leaf}", payload, retain=True)

    def networks(self, devices, named=None):
        """Gives the devices in parts, each while a program has them for its network."""
        for start in range(0, len(devices), DEVICES_IN_A_LIST):
            part = devices[start:start + DEVICES_IN_A_LIST]
            self.say_on_bridge("devices", part)
            self.data = self.folder / f"data-{start}"
            self.serve(named, OBEY, zigbee2mqtt=True)
            yield {device["friendly_name"]: device["definition"] for device in part}
            self.server.stop()

    def classes(self):
        """By the id of each entity."""
        return {entity["id"]: entity.get("class") for entity in self.server.call("entities")}

    def check_readings(self, readings):
        """Each is a device's name, what it reports, one of its entities, and the members that this is then to show."""
        self.client.publish_all((f"{BASE}/{name}", {**payload, "linkquality": 120}) for name, payload, *_ in readings)
        self.settle()
        wanted = [(entity, member, value, payload) for _, payload, entity, members in readings
                  for member, value in members.items()]
        places = json.dumps([[f"hub>{entity}", member] for entity, member, *_ in wanted], ensure_ascii=False)
        shown = self.evaluate(f"each place in {places}: [getEntity(place[0])[place[1]]]")
        for (entity, member, value, payload), (found,) in zip(wanted, shown, strict=True):
            if found != value or isinstance(found, bool) != isinstance(value, bool):
                self.faults["misread"].append(f"{entity}: {payload}: {member} is {found!r}, not {value!r}")

    def assert_no_faults(self):
        if self.faults:
            self.fail("".join(f"\n{kind} ({len(cases)}):" + "".join(f"\n  {case}" for case in cases[:25])
                              for kind, cases in self.faults.items()))

    def check_commands(self, commands):
        """`commands` maps names of devices to an entity and a `Command` each. The devices obey."""
        self.client.heard.clear()
        self.say("orders", [[f"hub>{entity}", command.setting] for entity, command in commands.values()])
        self.settle()
        sent = collections.defaultdict(list)
        for message in self.client.heard:
            sent[message.topic].append(message.payload)
        for name, (entity, command) in commands.items():
            payloads = [json.loads(payload) for payload in sent[f"{BASE}/{name}/set"]]
            if payloads != [command.payload]:
                self.faults["wrong payload"].append(f"{entity}: {command.setting}: {payloads}, not {command.payload}")
            elif unknown := set(command.payload) - set(self.converted[name]):
                self.faults["no converter"].append(f"{entity}: {unknown}")
        self.check_readings([(name, command.echo, entity, command.setting)
                             for name, (entity, command) in commands.items() if command.echo])

    def test_each_device_that_can_be_controlled_has_the_right_entities_and_takes_their_commands(self):
        controllable = [device for device in self.devices if controls_of(device["definition"])]
        self.assertGreater(len(controllable), 3000)
        for network in self.networks(controllable):
            classes = self.classes()
            rounds = collections.defaultdict(dict)
            for name, definition in network.items():
                commands = []
                for control in controls_of(definition):
                    entity = name + control.suffix
                    if (found := classes.get(entity)) in control.classes:
                        commands += [(entity, command) for command in control.commands]
                    else:
                        self.faults["wrong entity"].append(f"{entity}: {found}, not {control.classes[0]}")
                for number, command in enumerate(commands):
                    rounds[number][name] = command
            for commands in rounds.values():
                self.check_commands(commands)
        self.assert_no_faults()

    def test_a_device_of_no_usual_type_is_controlled_by_naming_its_property(self):
        commands = {name: (f"{name}/{key}", Command({"state": value}, {key: value}, None))
                    for name, (key, value) in UNUSUAL.items()}
        named = {f"device_{number}": f"hub>{entity}" for number, (entity, _) in enumerate(commands.values())}
        for _ in self.networks([device for device in self.devices if device["friendly_name"] in UNUSUAL], named):
            self.check_commands(commands)
        self.assert_no_faults()

    def test_each_detector_has_its_class_and_is_on_while_it_detects(self):
        """No hazard may be hidden in an attribute. Of other things that a device detects, one is enough."""
        detecting = [device for device in self.devices if detectors_of(device["definition"])]
        self.assertGreater(len(detecting), 500)
        for network in self.networks(detecting):
            classes = collections.defaultdict(dict)
            for entity, device_class in self.classes().items():
                classes[entity.partition("/")[0]].setdefault(device_class, entity)
            working = []
            for name, definition in network.items():
                detectors, found = detectors_of(definition), classes[name]
                if not controls_of(definition) and name not in (found.get(each.device_class) for each in detectors):
                    self.faults["the main entity is no detector"].append(f"{name}: {found}")
                    continue
                for detector in detectors:
                    if detector.device_class in found:
                        working.append((name, found[detector.device_class], detector))
                    elif detector.device_class in HAZARDS.values():
                        self.faults["a hazard has no entity"].append(f"{name}: {detector.alarm}: {found}")
            self.check_readings([(name, each.alarm, entity, {"state": True}) for name, entity, each in working])
            self.check_readings([(name, each.calm, entity, {"state": False}) for name, entity, each in working])
        self.assert_no_faults()

    def test_no_list_of_devices_brings_a_complaint_and_each_device_is_an_entity(self):
        for network in self.networks(self.devices):
            owners = {entity.partition("/")[0] for entity in self.classes()}
            self.assertEqual(set(network) - owners, set())
            self.assertEqual(self.server.alerts(), [])
            self.assertNotRegex(self.server.log, r"(?i)\b(warning|error)\b")
