"""A real Home Assistant or broker goes away and comes back: nothing may fire, and everything must catch up."""

from home_assistant_case import HomeAssistantCase

HOUSE = """
    devices:
      motion: hass>binary_sensor.hall_motion
      lux: hass>sensor.hall_lux
      bell: hass>input_button.bell
      remote: hass>event.push_button_press
      scene: hass>scene.evening
      plug: hass>switch.ac
      # Our own switch, as Home Assistant shows it. Like all on MQTT, it comes back after the start is over.
      shown: hass>switch.%s_away
    switches:
      away: {}
      boost: {kind: button}
      guests: {bind: hass>input_boolean.guests}
    packs:
      game: {use: lights_out}
    variables:
      fired: {initial: [], private: true}
    rules:
      on_event:
        on: [changed: motion, changed: lux, changed: shown, changed: guests, written: away,
             reported: bell, reported: remote, reported: scene, reported: boost]
        then: [script: 'push(fired, trigger.name)']
      on_state:
        when: motion and shown
        then: [script: 'push(fired, "rose")']
        reset: [script: 'push(fired, "fell")']
    """


class OutageTest(HomeAssistantCase):
    def serve_watchful_house(self, base):
        self.base = base
        self.hass.call("homeassistant.turn_on", ["input_boolean.motion", "scene.evening", "switch.ac"])
        self.hass.call("input_button.press", "input_button.bell")
        self.hass.call("button.press", "button.push")
        self.write_broker(base_topic=base, expose=["away", "boost", "game.cells"])
        self.serve(HOUSE % base).perform("away", "turn_on")
        self.expect("shown", state=True)
        self.expect_in_hass("input_boolean.guests", "off")
        self.settle()
        self.server.set("fired", [])

    def expect_all_caught_up(self):
        """A move was played on the first cell during the outage."""
        self.expect("hass>system", state=True)
        self.expect("broker>system", state=True)
        self.expect("motion", state=True)
        self.expect("shown", state=True)
        for index, lit in enumerate("110100000"):
            self.expect_in_hass(f"switch.{self.base}_game_cells_{index}", "on" if lit == "1" else "off")
        self.settle()
        self.assertEqual([self.server.value("fired"), self.server.value("game.moves")], [[], 1])

        self.hass.call("input_button.press", "input_button.bell")
        self.server.wait_for_value("fired", ["bell"])
        self.hass.call("button.press", f"button.{self.base}_boost")
        self.server.wait_for_value("fired", ["bell", "boost"])
        self.assertEqual(self.server.alerts(), [])

    def restart_home_assistant(self, end):
        end()
        self.expect("hass>system", state=False)
        self.expect("motion", state=None, available=False)
        self.assert_error(self.server.get("entity/plug/perform/turn_on"), 409, "unavailable")
        self.server.set("LightsOutGame", "0")
        self.hass.start()
        # The demo's plug forgets that it was on.
        self.expect("plug", state=False)
        self.expect_all_caught_up()
        self.assertEqual(self.server.log.count("hass: lost"), 1, self.server.log)

    def test_a_clean_restart_of_home_assistant(self):
        self.serve_watchful_house("stopped")
        self.restart_home_assistant(self.hass.stop)

    def test_home_assistant_is_killed(self):
        # It restores only entities that are in its saved registry, which it first writes after ten quiet seconds.
        self.hass.wait_until((self.hass.folder / ".storage/core.entity_registry").exists, "the registry to be saved")
        self.serve_watchful_house("killed")
        self.hass.call("homeassistant.save_persistent_states")
        # None of this is saved, so the times of earlier presses come back, and the helper's earlier state.
        self.hass.call("input_button.press", "input_button.bell")
        self.hass.call("button.press", "button.push")
        self.server.wait_for_value("fired", ["bell", "remote"])
        self.server.perform("guests", "turn_on")
        self.expect("hass>input_boolean.guests", state=True)
        self.server.set("fired", [])
        self.restart_home_assistant(self.hass.kill)
        self.expect_in_hass("input_boolean.guests", "on")

    def test_the_broker_is_killed_and_loses_what_it_retained(self):
        self.serve_watchful_house("forgotten")
        self.broker.kill()
        self.expect("broker>system", state=False)
        self.expect("shown", state=None)
        self.server.set("LightsOutGame", "0")
        self.broker.start()
        self.expect_all_caught_up()

    def test_lamplighter_is_killed(self):
        self.serve_watchful_house("crashed")
        self.server.set("LightsOutGame", "0")
        self.server.kill()
        self.expect_in_hass("switch.crashed_away", "unavailable")
        self.hass.call("input_button.press", "input_button.bell")
        self.hass.call("switch.turn_off", "switch.ac")
        self.server = self.start()
        self.expect("plug", state=False)
        self.expect_all_caught_up()
