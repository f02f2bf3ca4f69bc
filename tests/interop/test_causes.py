"""What `why` says of changes in a real Home Assistant."""

from test_home_assistant_habits import HabitCase  # Puts the harness on the path, so it comes first.
from harness import wait_until
from past import told

DIM = {"action": "light.turn_on", "target": {"entity_id": "light.desk"}, "data": {"brightness_pct": 20}}


class CausesTest(HabitCase):
    def setUp(self):
        super().setUp()
        self.rig.device("light.desk", modes="brightness")
        self.rig.device("switch.cue")

    def why(self, name, start):
        """The chain of the event that begins so."""
        def answer():
            return [told(event) for event in self.server.call(f"why/{name}")["events"]]
        return wait_until(lambda: [chain for chain in answer() if chain[0].startswith(start)], answer)[-1]

    def test_a_person_is_named(self):
        self.serve("devices: {lamp: hass>light.desk}")
        person, = [each["attributes"]["friendly_name"] for each in self.hass.rest("/api/states")
                   if each["entity_id"].startswith("person.") and each["attributes"].get("user_id")]
        self.rig.call("light.turn_on", "light.desk")
        self.assertEqual(self.why("lamp", "lamp went on"), [f"lamp went on, as hass reported, by {person}"])

    def test_an_automation_is_named(self):
        self.rig.automation({"trigger": "state", "entity_id": "switch.cue"}, DIM, alias="Reading light")
        self.rig.load()
        self.serve("devices: {lamp: hass>light.desk}")
        self.rig.call("switch.turn_on", "switch.cue")
        self.assertEqual(self.why("lamp", "lamp went on"),
                         ['lamp went on, as hass reported, by its automation "Reading light"'])

    def test_a_call_is_followed_to_its_change(self):
        self.rig.script("script.dim", DIM)
        self.rig.load()
        self.serve("devices: {lamp: hass>light.desk}")
        for call, service, state in [("{service: light.turn_on, entity: lamp}", "light.turn_on", "on"),
                                     ("{service: light.turn_off, entity: lamp}", "light.turn_off", "off"),
                                     ("script.dim", "script.dim", "on")]:
            self.succeeds(f"call: {call}")
            chain = self.why("lamp", f"lamp went {state}")
            self.assertRegex("\n".join(chain[1:]),
                             rf'\Abegin called {service} .*\nbegin fired .*\nthe event "begin" came\Z')

    def test_an_entity_that_the_house_does_not_name_is_asked_about_by_its_own_id(self):
        self.rig.device("lock.shed")
        self.rig.put("lock.shed", now="unlocked")
        self.serve()
        self.succeeds("turn_off: hass>light.desk")
        self.rig.call("light.turn_on", "light.desk")
        self.rig.put("lock.shed", now="locked")
        self.assertRegex(self.why("light.desk", "hass>light.desk went on")[0], "as hass reported, by ")
        self.assertEqual(self.why("lock.shed", "hass>lock.shed went on"), ["hass>lock.shed went on, as hass reported"])
