"""The house's switches, variables and rules as entities of a real Home Assistant, through a real broker."""

from home_assistant_case import HomeAssistantCase

SWITCHES = """
    switches:
      away: {name: Away}
      glow: {kind: dimmer}
      boost: {kind: button}
      scene: {kind: select, options: [day, night, "1"]}
      target: {kind: number, min: 5, max: 30, step: 0.5, unit: °C}
      note: {kind: text}
    variables:
      presses: {initial: 0}
    rules:
      count: {on: {reported: boost}, then: [script: presses += 1]}
      not_too_hot: {on: {written: target}, if: trigger.value > 25, then: [refuse: 25 at most]}
    """


class DiscoveryTest(HomeAssistantCase):
    def expose(self, house, base, **settings):
        """Each test has a `base` of its own, which starts the ids of its entities."""
        self.write_broker(base_topic=base, **settings)
        self.logged = len(self.hass.log)
        self.server = self.start(house)
        return self.server

    def tearDown(self):
        self.assertNotRegex(self.hass.log[self.logged:], r"(WARNING|ERROR).*(mqtt|template)")

    def test_toggling_a_cell_plays_a_move(self):
        server = self.expose("packs: {game: {use: lights_out}}", "arcade", expose="game")
        for index in range(9):
            self.expect_in_hass(f"switch.arcade_game_cells_{index}", "off")
        self.hass.call("switch.toggle", "switch.arcade_game_cells_4")
        for index, lit in enumerate("010111010"):
            self.expect_in_hass(f"switch.arcade_game_cells_{index}", "on" if lit == "1" else "off")
        self.assertEqual(server.value("game.moves"), 1)

    def test_each_kind_of_switch_is_shown_and_driven(self):
        server = self.expose(SWITCHES, "kinds", expose="*")
        self.expect_in_hass("switch.kinds_away", "off", friendly_name="kinds Away")
        self.expect_in_hass("light.kinds_glow", "off", supported_color_modes=["brightness"])
        self.expect_in_hass("select.kinds_scene", "day", options=["day", "night", "1"])
        self.expect_in_hass("number.kinds_target", "5", min=5, max=30, step=0.5, unit_of_measurement="°C")
        for name, service, data, ours, written, theirs, attributes in (
                ("away", "switch.turn_on", {}, {"state": True}, {"value": False}, "off", {}),
                ("glow", "light.turn_on", {"brightness": 102, "transition": 1}, {"state": True, "brightness": 40},
                 {"brightness": 20}, "on", {"brightness": 51}),
                ("glow", "light.turn_off", {}, {"state": False}, {"value": True}, "on", {}),
                ("scene", "select.select_option", {"option": "1"}, {"state": "1"}, {"value": "night"}, "night", {}),
                ("target", "number.set_value", {"value": 21.5}, {"state": 21.5}, {"value": 18}, "18", {}),
                ("note", "text.set_value", {"value": "007"}, {"state": "007"}, {"value": "Grüße"}, "Grüße", {})):
            with self.subTest(service):
                entity = f"{service.split('.')[0]}.kinds_{name}"
                self.hass.call(service, entity, **data)
                self.expect(name, changed_by="outside", **ours)
                server.call(f"entity/{name}/perform/set", written)
                self.expect_in_hass(entity, theirs, **attributes)
        for presses in (1, 2):
            self.hass.call("button.press", "button.kinds_boost")
            server.wait_for_value("presses", presses)

    def test_a_text_can_be_emptied_from_either_side(self):
        server = self.expose(SWITCHES, "texts", expose="note")
        for empty in (lambda: server.call("entity/note/perform/set", {"value": ""}),
                      lambda: self.hass.call("text.set_value", "text.texts_note", value="")):
            server.call("entity/note/perform/set", {"value": "milk"})
            self.expect_in_hass("text.texts_note", "milk")
            empty()
            self.expect("note", state="")
            self.expect_in_hass("text.texts_note", "")

    def test_variables_are_shown_and_driven(self):
        server = self.expose("""
            variables:
              visits: {initial: 3}
              armed: {initial: false}
              greeting: {initial: hello}
              doubled: {expr: visits * 2}
              nothing: {expr: null}
              story: {expr: 'join(filled(100, "abc"), "")'}
              hidden: {initial: 1, private: true}
            conditions:
              busy: visits > 5
            """, "values", expose="*")
        for entity, state in (("number.values_visits", "3"), ("switch.values_armed", "off"),
                              ("text.values_greeting", "hello"), ("sensor.values_doubled", "6"),
                              ("sensor.values_nothing", "unknown"), ("sensor.values_story", "abc" * 85),
                              ("binary_sensor.values_busy", "off"), ("number.values_hidden", None)):
            self.expect_in_hass(entity, state)
        self.hass.call("number.set_value", "number.values_visits", value=7)
        self.hass.call("switch.turn_on", "switch.values_armed")
        self.hass.call("text.set_value", "text.values_greeting", value="42")
        for entity, state in (("sensor.values_doubled", "14"), ("binary_sensor.values_busy", "on"),
                              ("switch.values_armed", "on"), ("text.values_greeting", "42")):
            self.expect_in_hass(entity, state)
        self.assertEqual([server.value(name) for name in ("visits", "armed", "greeting")], [7, True, "42"])

    def test_what_is_read_only_becomes_a_sensor(self):
        server = self.expose(SWITCHES, "shown", read_only="*")
        server.perform("away", "turn_on")
        server.perform("glow", "turn_on")
        for entity, state in (("binary_sensor.shown_away", "on"), ("binary_sensor.shown_glow", "on"),
                              ("sensor.shown_scene", "day"), ("sensor.shown_target", "5"),
                              ("binary_sensor.shown_rule_count", "off"), ("switch.shown_away", None)):
            self.expect_in_hass(entity, state)

    def test_the_switch_of_a_rule_disables_it(self):
        server = self.expose(SWITCHES, "rules", expose="count")
        self.expect_in_hass("switch.rules_rule_count", "on")
        self.hass.call("switch.turn_off", "switch.rules_rule_count")
        self.expect_in_hass("switch.rules_rule_count", "off")
        self.assertIs(server.call("rule/count")["enabled"], False)

    def test_a_refused_write_leaves_the_old_value_on_show(self):
        server = self.expose(SWITCHES, "strict", expose="target")
        self.expect_in_hass("number.strict_target", "5")
        self.hass.call("number.set_value", "number.strict_target", value=30)
        server.wait_for_log("25 at most")
        self.assertEqual([server.state("target"), self.hass.state("number.strict_target")], [5, "5"])

    def test_what_is_deleted_from_the_house_leaves_home_assistant(self):
        server = self.expose("switches: {attic: {}, barn: {}, cellar: {}}", "fleeting", expose="*")
        for name in ("attic", "barn", "cellar"):
            self.expect_in_hass(f"switch.fleeting_{name}", "off")
        self.write("switches: {barn: {}, cellar: {}}")
        self.expect_in_hass("switch.fleeting_attic", None)

        server.stop()
        self.expect_in_hass("switch.fleeting_cellar", "unavailable")
        self.server = self.start("switches: {cellar: {kind: dimmer}}")
        for entity, state in (("switch.fleeting_barn", None), ("switch.fleeting_cellar", None),
                              ("light.fleeting_cellar", "off")):
            self.expect_in_hass(entity, state)
        self.server.kill()
        self.expect_in_hass("light.fleeting_cellar", "unavailable")
