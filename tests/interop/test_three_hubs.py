"""examples/three-hubs, with only its addresses and its token changed.

The Vera is simulated. Home Assistant and Mosquitto are real, and the plug is a client of that broker.
"""

import shutil
import subprocess
import threading

from home_assistant_case import HomeAssistantCase  # Puts the harness on the path, so it comes first.
import vera_devices as vera
from harness import ROOT, wait_until
from vera_simulator import Vera

LIGHT = "light.ceiling_lights"


class Plug:
    """Notes each command, and reports it as its state while it `obeys`."""

    def __init__(self, broker):
        self.commands, self.obeys, self._broker = [], True, broker
        self._is_subscribed = False
        # Its own retained state comes back once it has subscribed.
        self.report("OFF")
        self._process = subprocess.Popen(
            ["mosquitto_sub", "-h", "127.0.0.1", "-p", str(broker.port), "-v", "-t", "darkroom/plug/#"],
            stdout=subprocess.PIPE, text=True)
        self._listener = threading.Thread(target=self._listen)
        self._listener.start()

    def wait_until_subscribed(self):
        wait_until(lambda: self._is_subscribed, "the plug to subscribe")

    def report(self, state):
        self._broker.publish("darkroom/plug", state, retain=True)

    def _listen(self):
        for line in self._process.stdout:
            self._is_subscribed = True
            topic, _, payload = line.strip().partition(" ")
            if topic.endswith("/set"):
                obeys = self.obeys
                self.commands.append(payload)
                if obeys:
                    self.report(payload)

    def close(self):
        with self._process:
            self._process.terminate()
            self._listener.join()


class ThreeHubsTest(HomeAssistantCase):
    def setUp(self):
        super().setUp()
        self.vera = Vera()
        self.addCleanup(self.vera.close)
        self.plug = Plug(self.broker)
        self.addCleanup(self.plug.close)
        self.plug.wait_until_subscribed()
        self.hass.call("light.turn_off", LIGHT)
        shutil.copytree(ROOT / "examples/three-hubs", self.house)
        self.write((self.house / "hubs.yaml").read_text().replace("http://vera.local:3480", self.vera.url)
                   .replace("http://homeassistant.local:8123", self.hass.url)
                   .replace("mqtt://broker.local:1883", self.broker.url), "hubs.yaml")
        self.write(f"hass_token: {self.hass.token}", "secrets.yaml")
        self.server = self.start()
        for device in ("door", "white_light", "enlarger"):
            self.expect(device, state=False)
        for adapter in ("vera", "hass", "broker"):
            self.expect(f"{adapter}>system", state=True)

    def move_door(self, is_open):
        self.vera.write(vera.DOOR, vera.SECURITY, "Tripped", int(is_open))
        self.expect("door", state=is_open)

    def expect_light(self, is_on):
        self.expect_in_hass(LIGHT, "on" if is_on else "off")
        self.expect("white_light", state=is_on)

    def assert_refused(self, device):
        self.assert_error(self.server.get(f"entity/{device}/perform/turn_on"), 409, "darkroom")

    def test_one_rule_spans_the_three_hubs(self):
        self.server.perform("enlarger", "turn_on")
        self.expect("enlarger", state=True)
        self.plug.obeys = False
        self.move_door(True)
        wait_until(lambda: self.plug.commands == ["ON", "OFF"], lambda: f"ON and OFF, not {self.plug.commands}")
        self.server.wait_for_log("the group darkroom is broken")
        self.assertEqual((self.hass.state(LIGHT), self.server.waiting("somebody_comes_in")), ("off", 1))
        self.plug.report("OFF")
        self.expect_light(True)
        self.expect("white_light", changed_by="rule")

        self.vera.stop()
        self.expect("door", available=False)
        self.vera.start()
        self.expect("door", state=True)
        self.assertEqual(self.hass.state(LIGHT), "on")
        self.move_door(False)
        self.expect_light(False)
        self.assertEqual(self.plug.commands, ["ON", "OFF"])

    def test_one_constraint_spans_the_three_hubs(self):
        self.hass.call("light.turn_on", LIGHT)
        self.expect_light(True)
        self.assert_refused("enlarger")

        self.move_door(True)
        self.hass.call("light.turn_off", LIGHT)
        self.expect_light(False)
        self.assert_refused("enlarger")

        self.move_door(False)
        self.server.perform("enlarger", "turn_on")
        self.expect("enlarger", state=True)
        self.assert_refused("white_light")
        self.settle()
        self.assertEqual((self.plug.commands, self.hass.state(LIGHT)), (["ON"], "off"))
