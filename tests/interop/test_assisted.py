"""What a real Home Assistant evaluates, resolves or words for the house: triggers, conditions, targets and states."""

import datetime
import json
import time

import peers
from home_assistant_case import HomeAssistantCase
from harness import wait_until
from rig import Rig


class AssistedCase(HomeAssistantCase):
    """Its houses have the list `seen`."""

    def setUp(self):
        super().setUp()
        self.rig = self.enterContext(Rig(self.hass))
        self.write("variables: {seen: {initial: []}}", "seen.yaml")

    def noting(self, *events, what="trigger.id"):
        """A house that adds `what` to `seen` at each of these events."""
        return f"rules: {{note: {{on: [{', '.join(events)}], then: [script: 'push(seen, {what})']}}}}\n"

    def expect_seen(self, *seen):
        """Just these have been added since the last time."""
        wait_until(lambda: len(self.server.value("seen")) >= len(seen),
                   lambda: f"{seen}, not {self.server.value('seen')}:\n{self.server.log}")
        self.settle()
        self.assertEqual(self.server.value("seen"), list(seen))
        self.server.set("seen", [])

    def reload(self, house):
        """Returns when Home Assistant has been sent all that the new house asks of it."""
        self.write(house)
        self.assertTrue(self.act("ask: '{{ 1 }}'")["ok"])

    def expect_no_alert(self):
        wait_until(lambda: not self.server.alerts(), lambda: f"{self.server.alerts()} to clear")

    def post(self, webhook, body):
        self.assertEqual(self.hass.request("POST", f"/api/webhook/{webhook}", json.dumps(body))[0], 200)


def webhook(name):
    return f"{{hub_trigger: {{trigger: webhook, webhook_id: {name}, allowed_methods: [POST]}}, id: {name}}}"


class TriggerTest(AssistedCase):
    def test_a_zone_is_entered_and_left(self):
        self.rig.helper("zone.school", latitude=40, longitude=40)
        phone = self.rig.person("ada")
        phone.go_to("zone.school")
        self.serve(self.noting(*(
            f"{{hub_trigger: {{trigger: zone, entity_id: person.ada, zone: zone.school, event: {way}}}, id: {way}}}"
            for way in ("enter", "leave")), what="[trigger.id, trigger.data.to_state.state]"))
        for zone in ("zone.home", None, "zone.school"):
            phone.go_to(zone)
        self.expect_seen(["leave", "home"], ["enter", "school"])

    def test_a_calendar_gives_its_event_and_the_offset_in_seconds(self):
        self.rig.device("calendar.work", events=[("Review", 0.2 - 3600 + 60), ("Lunch", 0.2 + 60)])
        self.serve(self.noting(
            "{hub_trigger: {trigger: calendar, entity_id: calendar.work, event: end, offset: '-00:01:00'}}",
            what="[trigger.data.calendar_event.summary, trigger.data.offset, "
                 "time(trigger.data.calendar_event.end) > time()]"))
        self.expect_seen(["Review", -60, True])

    def test_a_device_trigger_as_the_automation_editor_offers_it(self):
        self.rig.announce("switch.pump", device="Pump")
        self.rig.call("switch.turn_off", "switch.pump")
        offered = self.hass.command("device_automation/trigger/list", device_id=self.rig.device_id("switch.pump"))
        trigger, = (each for each in offered if each["type"] == "turned_on")
        del trigger["metadata"]
        self.serve(self.noting(json.dumps({"hub_trigger": trigger}), what="trigger.data.entity_id"))
        for service in ("turn_on", "turn_off"):
            self.rig.call(f"switch.{service}", "switch.pump")
        self.expect_seen("switch.pump")

    def test_a_tag_is_scanned(self):
        phone = self.rig.phone("scanner")
        self.serve(self.noting("{hub_trigger: {trigger: tag, tag_id: door}}", what="trigger.data.event.data.tag_id"))
        for tag in ("shed", "door"):
            phone.scan(tag)
            self.addCleanup(self.hass.command, "tag/delete", tag_id=tag)
        self.expect_seen("door")

    def test_a_webhook_is_filtered_by_its_body_and_a_check_does_not_take_it_away(self):
        self.serve(self.noting("{hub_trigger: {trigger: webhook, webhook_id: post, allowed_methods: [POST]}, "
                               "data: {json: {kind: [parcel, letter]}}}", what="trigger.data.json"))
        self.command("check", self.house, "--online")
        for kind in ("leaflet", "parcel"):
            self.post("post", {"kind": kind})
        self.expect_seen({"kind": "parcel"})

    def test_a_spoken_sentence_gives_its_slots(self):
        self.serve(self.noting("{hub_trigger: {trigger: conversation, command: 'feed the {animal}'}}",
                               what="trigger.data.slots.animal"))
        answer = self.hass.command("conversation/process", text="Feed the hens", language="en")
        self.assertEqual(answer["response"]["response_type"], "action_done")
        self.expect_seen("hens")

    def test_one_ends_a_wait(self):
        self.serve(f"""
            rules:
              waiter:
                on: {{event: begin}}
                then: [{{wait: {webhook("go")}, result: it}}, script: 'push(seen, it.value.data.json)']
            """)
        self.post("go", {"n": 1})
        self.expect_seen()
        self.server.call("event/begin")
        self.post("go", {"n": 2})
        self.expect_seen({"n": 2})

    def test_the_key_to_a_camera_is_not_passed_on(self):
        self.serve(self.noting("{hub_trigger: {trigger: state, entity_id: camera.demo_camera, to: idle}}",
                               what="trigger.data"))
        key = self.hass.entity("camera.demo_camera")["attributes"]["access_token"]
        self.addCleanup(self.hass.call, "camera.turn_on", "camera.demo_camera")
        self.hass.call("camera.turn_off", "camera.demo_camera")
        data, = wait_until(lambda: self.server.value("seen"), "the trigger")
        self.assertEqual(data["to_state"]["state"], "idle")
        self.assertNotIn(key, json.dumps(data))


class FormulaTest(AssistedCase):
    def setUp(self):
        super().setUp()
        self.rig.device("sensor.level", native_value=10)

    def measure(self, value):
        self.rig.put("sensor.level", native_value=value)

    def test_a_condition_and_a_template_rise_and_fall(self):
        self.serve("""
            rules:
              high:
                when: {hub_condition: {condition: numeric_state, entity_id: sensor.level, above: 20}}
                then: [script: 'push(seen, "high")']
                reset: [script: 'push(seen, "not high")']
              low:
                when: {hub_condition: "{{ states('sensor.level') | int < 5 }}"}
                then: [script: 'push(seen, "low")']
                reset: [script: 'push(seen, "not low")']
            """)
        for value, *seen in ((25, "high"), (30,), (10, "not high"), (1, "low"), (10, "not low")):
            self.measure(value)
            self.expect_seen(*seen)

    def test_devices_hold_what_it_works_out(self):
        self.serve("""
            devices:
              twice: {adapter: hass, template: "{{ states('sensor.level') | int(0) * 2 }}"}
              same: {adapter: hass, template: "{{ states('sensor.level') }}"}
              steps: {adapter: hass, template: "{{ range(states('sensor.level') | int(0) // 10) | list }}"}
              high: {adapter: hass, condition: {condition: numeric_state, entity_id: sensor.level, above: 20}}
            variables:
              all: {expr: '[twice.state, steps.state, steps.value, high.state]'}
            """)
        self.assertEqual(self.server.value("all"), [20, True, [0], False])
        self.measure(25)
        self.server.wait_for_value("all", [50, True, [0, 1], True])
        self.expect("same", state=25)
        self.rig.put("sensor.level", available=False)
        self.server.wait_for_value("all", [0, False, [], False])
        self.expect("same", state=None)
        self.assertEqual(self.server.alerts(), [])

    def test_a_change_is_judged_together_with_what_follows_from_it(self):
        self.serve("""
            devices:
              twice: {adapter: hass, template: "{{ states('sensor.level') | int * 2 }}"}
              high: {adapter: hass, condition: {condition: numeric_state, entity_id: sensor.level, above: 20}}
            rules:
              note:
                on: {changed: hass>sensor.level}
                if: {hub_condition: "{{ states('sensor.level') | int is odd }}"}
                then: [script: 'push(seen, [trigger.to, twice.state, high.state])']
              torn:
                when: twice != 2 * hass>sensor.level or high != (hass>sensor.level > 20)
                then: [script: 'push(seen, "torn")']
            """)
        for value in (25, 12, 13, 15, 30, 7):
            self.measure(value)
            self.expect_seen(*([[value, 2 * value, value > 20]] if value % 2 else []))

    def test_a_trigger_is_judged_with_the_change_that_set_it_off(self):
        self.serve("""
            devices:
              twice: {adapter: hass, template: "{{ states('sensor.level') | int * 2 }}"}
              high: {adapter: hass, condition: {condition: numeric_state, entity_id: sensor.level, above: 20}}
            rules:
              note:
                on: {hub_trigger: {trigger: state, entity_id: sensor.level}}
                then: [script: 'push(seen, [hass>sensor.level.state, twice.state, high.state])']
            """)
        for value in (25, 12, 30):
            self.measure(value)
            self.expect_seen([value, 2 * value, value > 20])

    def test_ask_gives_one_answer(self):
        self.serve()
        above = "condition: {condition: numeric_state, entity_id: sensor.level, above: %d}"
        for question, value in (
                ("template: \"{{ states('sensor.level') | int + more }}\", variables: {more: '${{ 2 + 3 }}'}", 15),
                ("template: \"{{ {'levels': [states('sensor.level') | int]} }}\"", {"levels": [10]}),
                (above % 5, True), (above % 50, False),
                ("condition: {condition: template, value_template: '{{ n > 1 }}'}, variables: {n: 2}", True)):
            with self.subTest(question):
                self.assertEqual(self.act(f"ask: {{{question}}}"), {"ok": True, "value": value, "error": None})

    def test_ask_sees_the_call_before_it(self):
        self.rig.device("light.slow", modes="brightness", slow=0.1)
        self.serve("""
            rules:
              both:
                on: {request: /both}
                then: [turn_on: hass>light.slow, {ask: "{{ states('light.slow') }}", result: it}, respond: "${{ it }}"]
            """)
        self.assertEqual(self.server.call("/both")["value"], "on")

    def test_ask_fails_with_the_reason(self):
        self.serve()
        for question, reason in (("template: '{{ 1 + }}'", "TemplateSyntaxError"), ("template: '{{ levle }}'", "levle"),
                                 ("template: '{{ 1 / 0 }}'", "division by zero"),
                                 ("condition: {condition: moon}", "moon")):
            with self.subTest(question):
                outcome = self.act(f"ask: {{{question}}}")
                self.assertFalse(outcome["ok"])
                self.assertIn(reason, outcome["error"])


class RefusalTest(AssistedCase):
    def test_each_is_an_alert_and_an_error_at_its_line_and_the_rest_runs(self):
        house = f"""
            devices:
              sum: {{adapter: hass, template: "{{{{ 1 + }}}}"}}
              misspelt: {{adapter: hass, template: "{{{{ staets('sun.sun') }}}}"}}
            rules:
              one: {{on: {{hub_trigger: {{trigger: zone, entity_id: person.owner}}}}, then: [log: one]}}
              two: {{on: {{hub_trigger: {{trigger: sunrize}}}}, then: [log: two]}}
              three: {{when: {{not: {{hub_condition: {{condition: moon}}}}}}, then: [script: 'push(seen, "moon")']}}
              note: {{on: {webhook("sound")}, then: [script: 'push(seen, trigger.id)']}}
            """
        self.serve(house)
        errors = self.command("check", self.house, "--online", status=1).stderr
        reasons = {2: "TemplateSyntaxError", 3: "staets", 5: "zone", 6: "sunrize", 7: "moon"}
        for line, reason in reasons.items():
            with self.subTest(reason):
                self.assertRegex(self.server.wait_for_alert(f"house.yaml:{line}:"), f"cannot evaluate.*{reason}")
                self.assertRegex(errors, f"house.yaml:{line}:.*cannot evaluate.*{reason}")
        self.assertEqual(len(self.server.alerts()), len(reasons))
        self.expect("sum", state=None)
        self.post("sound", {})
        self.expect_seen("sound")
        self.reload("devices: {sum: {adapter: hass, template: '{{ 1 + 1 }}'}}")
        self.expect("sum", state=2)
        self.expect_no_alert()

    def test_a_template_that_fails_for_a_while_is_unknown_meanwhile(self):
        self.rig.device("sensor.level", native_value=5)
        self.serve("""devices: {share: {adapter: hass, template: "{{ 10 / states('sensor.level') | int }}"}}""")
        self.expect("share", state=2)
        self.rig.put("sensor.level", native_value=0)
        self.expect("share", state=None)
        self.server.wait_for_alert("division by zero")
        self.rig.put("sensor.level", native_value=5)
        self.expect("share", state=2)
        self.expect_no_alert()

    def test_a_trigger_on_a_calendar_that_comes_later_is_taken_up(self):
        self.serve(self.noting("{hub_trigger: {trigger: calendar, entity_id: calendar.late}, id: late}"))
        self.server.wait_for_alert("calendar.late")
        self.rig.device("calendar.late", events=[("Party", 0.1)])
        self.expect_seen("late")
        self.expect_no_alert()

    def test_a_user_who_is_no_administrator_is_told_so(self):
        user, token = self.hass.add_user("guest")
        self.addCleanup(self.hass.command, "config/auth/delete", user_id=user)
        self.serve(self.noting(webhook("denied")), token)
        self.server.wait_for_alert("administrator")
        self.assertIn("administrator", self.command("check", self.house, "--online", status=1).stderr)


class ContinuityTest(AssistedCase):
    def watchful_house(self, *more):
        return self.noting("{start: hass, id: started}", "{changed: twice, id: twice}", webhook("knock"), *more) + (
            "devices: {twice: {adapter: hass, template: \"{{ states('input_number.lux') | float * 2 }}\"}}")

    def set_lux(self, value):
        self.hass.call("input_number.set_value", "input_number.lux", value=value)

    def expect_listening(self, lux):
        self.post("knock", {})
        self.expect_seen("knock")
        self.set_lux(lux)
        self.expect_seen("twice")
        self.expect_no_alert()

    def test_a_reload_keeps_adds_and_drops_triggers_and_fires_nothing(self):
        self.set_lux(1)
        self.serve(self.watchful_house(webhook("old")))
        self.reload(self.watchful_house(webhook("new")))
        wait_until(lambda: self.listened() >= {"new"}, "the new webhook")
        self.assertEqual(self.listened() & {"old", "knock"}, {"knock"})
        self.post("new", {})
        self.expect_seen("new")
        self.expect_listening(2)

    def listened(self):
        return {each["webhook_id"] for each in self.hass.command("webhook/list")}

    def test_a_reconnect_is_no_start_and_neither_is_our_own(self):
        self.set_lux(1)
        relay = peers.Relay(self.hass.port)
        self.addCleanup(lambda: relay.close())
        self.serve(self.watchful_house(), url=f"http://127.0.0.1:{relay.port}")
        relay.close()
        self.expect("twice", state=None)
        self.assertFalse(self.act("ask: '{{ 1 }}'")["ok"])
        relay = peers.Relay(self.hass.port, relay.port)
        self.expect("hass>system", state=True)
        self.expect_seen()
        self.expect_listening(2)

        self.server.stop()
        self.server = self.start()
        self.expect("hass>system", state=True)
        self.expect_seen()
        self.expect_listening(3)

    def restart_hub(self, meanwhile):
        self.rig.close()
        self.hass.stop()
        meanwhile()
        self.hass.start()

    def test_the_hubs_restart_is_one_start(self):
        self.set_lux(1)
        self.serve(self.watchful_house())
        self.restart_hub(lambda: self.expect("twice", state=None))
        self.expect_seen("started")
        self.expect_listening(2)

    def test_so_is_one_while_we_were_down_too(self):
        self.set_lux(1)
        self.serve(self.watchful_house())
        self.expect_listening(2)
        self.restart_hub(self.server.kill)
        self.server = self.start()
        self.expect_seen("started")
        self.expect_listening(3)


class BusTest(AssistedCase):
    def test_an_emitted_event_reaches_its_automations_and_comes_back_once(self):
        self.rig.automation({"trigger": "event", "event_type": "parcel", "event_data": {"size": 3}},
                            {"event": "signed", "event_data": {"by": "{{ trigger.event.data.to }}"}})
        self.rig.load()
        self.write("""
            rules:
              send: {on: {event: send}, then: [emit: {event: hass>parcel, data: {size: "${{ 1 + 2 }}", to: Ada}}]}
            """, "send.yaml")
        self.serve(self.noting("{event: hass>parcel, id: theirs}", "{event: parcel, id: ours}",
                               "{event: hass>signed, data: {by: Ada}, id: signed}"))
        on_bus = self.rig.session.subscribe("subscribe_events", event_type="parcel")
        self.server.call("event/send")
        self.expect_seen("theirs", "signed")
        self.server.call("event/parcel")
        self.expect_seen("ours")
        self.assertEqual([event["data"] for event in on_bus()], [{"size": 3, "to": "Ada"}])


class TargetTest(AssistedCase):
    LIGHTS = ["light.bench", "light.rafters", "light.stairs", "light.yard"]

    def lit(self):
        shown = self.rig.read(self.LIGHTS)
        return [entity.removeprefix("light.") for entity in self.LIGHTS if shown[entity]["state"] == "on"]

    def setUp(self):
        super().setUp()
        floor = self.rig.listed("floor", "Top floor")
        for entity in self.LIGHTS:
            self.rig.announce(entity, device=f"{entity[6:].title()} lamp", brightness_command_topic="level")
        self.rig.edit_device_of("light.bench", area_id=self.rig.listed("area", "Work shop", floor_id=floor))
        self.rig.edit("light.rafters", area_id=self.rig.listed("area", "Loft", floor_id=floor))
        self.rig.edit("light.stairs", labels=[self.rig.listed("label", "All night")])
        self.rig.edit_device_of("light.yard", name_by_user="Floodlight")
        self.rig.call("light.turn_off", self.LIGHTS)
        self.serve()

    def test_they_are_found_by_name_or_id(self):
        for action, lit in (
                ("turn_on: {area: Work shop}", ["bench"]),
                ("toggle: {floor: top floor}", ["rafters"]),
                ("turn_on: {label: All night, device: Floodlight}", ["rafters", "stairs", "yard"]),
                (f"turn_off: {{device: '{self.rig.device_id('light.yard')}', label: all_night}}", ["rafters"]),
                ("toggle: {area: [work_shop, \"${{ 'Lo' + 'ft' }}\"]}", ["bench"]),
                ("turn_off: {floor: top_floor}", []),
                ("call: {service: light.turn_on, area: Loft, entity: hass>light.yard, data: {brightness: 51}}",
                 ["rafters", "yard"])):
            with self.subTest(action):
                self.assertEqual(self.act(action)["error"], None)
                self.assertEqual(self.lit(), lit)
        self.expect("hass>light.rafters", brightness=20, last_actor="call")

    def test_a_name_that_it_lacks_fails_all_of_the_action_until_it_is_there(self):
        for target, meant in (("area: [Loft, Work shpo]", "Work shop"), ("floor: Top flor", "Top floor"),
                              ("label: All nigth", "All night"), ("device: Floodlite", "Floodlight")):
            with self.subTest(target):
                self.assertIn(meant, self.act(f"turn_on: {{{target}}}")["error"])
        self.assertEqual(self.lit(), [])
        self.hass.command("config/floor_registry/update", floor_id="top_floor", name="Top flor")
        wait_until(lambda: self.act("turn_on: {floor: Top flor}")["ok"], "the new name to be known")
        self.assertEqual(self.lit(), ["bench", "rafters"])


class WordTest(AssistedCase):
    def expect_words(self, entity, words, *true):
        """Of the comparisons with each of `words`, just these are true, once the house has heard of the change."""
        self.settle()
        verdicts = {word: self.evaluate(f'hass>{entity} == "{word}"') for word in words.split()}
        self.assertEqual(verdicts, {word: word in true for word in words.split()})

    def test_a_lock(self):
        self.rig.device("lock.door")
        self.serve(self.noting("{changed: hass>lock.door, from: locked, to: unlocked, id: unlocked}",
                               "{changed: hass>lock.door, to: jammed, id: jammed}"))
        words = "locked unlocking unlocked open"
        for word in words.split():
            self.rig.put("lock.door", now=word)
            self.expect_words("lock.door", f"{words} jammed unavailable", word)
            self.assertEqual(self.evaluate("hass>lock.door.hub_state"), word)
        self.expect_seen("unlocked")
        self.rig.put("lock.door", now="jammed")
        self.expect_words("lock.door", "jammed unavailable unknown", "jammed")
        self.expect_seen("jammed")

    def test_a_cover_is_open_only_when_it_has_arrived(self):
        self.rig.device("cover.gate", features="open close")
        self.serve(self.noting("{changed: hass>cover.gate, from: closed, to: open, id: open}"))
        self.rig.call("cover.open_cover", "cover.gate")
        self.expect_words("cover.gate", "closed opening open", "opening")
        self.expect_seen()
        self.rig.run_motors()
        self.expect_words("cover.gate", "closed opening open", "open")
        self.expect_seen("open")

    def test_a_player(self):
        self.rig.device("media_player.tv")
        self.serve(self.noting("{changed: hass>media_player.tv, from: playing, to: paused, id: paused}",
                               "{changed: hass>media_player.tv, id: switched}"))
        for service, word, *seen in (("media_pause", "paused", "paused"), ("media_play", "playing"),
                                     ("turn_off", "off", "switched")):
            self.rig.call(f"media_player.{service}", "media_player.tv")
            self.expect_words("media_player.tv", "playing paused idle off", word)
            self.assertEqual(self.evaluate('contains(["playing", "paused"], hass>media_player.tv)'), word != "off")
            self.expect_seen(*seen)

    def test_a_person_and_a_group_of_them(self):
        self.rig.helper("zone.work", latitude=40, longitude=40)
        ada, ben = self.rig.person("ada"), self.rig.person("ben")
        self.rig.call("group.set", object_id="household", entities=["person.ada", "person.ben"])
        self.addCleanup(self.hass.call, "group.remove", object_id="household")
        self.serve(self.noting("{changed: hass>person.ada, to: work, id: at work}",
                               "{changed: hass>group.household, to: home, id: first in}",
                               "{becomes: not hass>group.household, id: last out}"))
        for phone, zone, word, group, *seen in (
                (ada, "zone.work", "work", "not_home", "at work"), (ben, "zone.home", "work", "home", "first in"),
                (ada, "zone.home", "home", "home"), (ben, None, "home", "home"),
                (ada, None, "not_home", "not_home", "last out")):
            phone.go_to(zone)
            self.expect_in_hass("group.household", group)
            self.expect_seen(*seen)
            self.expect_words("person.ada", "home not_home work", word)
            self.expect_words("group.household", "home not_home", group)

    def test_unavailable_and_unknown_are_two_words_and_answer_nothing_else(self):
        self.rig.device("sensor.probe", native_value=5)
        self.serve(self.noting(*(f"{{changed: hass>sensor.probe, {side}: {word}, id: {side} {word}}}"
                                 for side in ("from", "to") for word in ("unavailable", "unknown"))))
        for change, word, seen in (({"available": False}, "unavailable", "to unavailable"),
                                   ({"available": True}, None, "from unavailable"),
                                   ({"native_value": None}, "unknown", "to unknown"),
                                   ({"native_value": 5}, None, "from unknown")):
            self.rig.put("sensor.probe", **change)
            self.expect_seen(seen)
            self.expect_words("sensor.probe", "unavailable unknown", word)
            self.assertEqual(self.evaluate("hass>sensor.probe < 10"), None if word else True)


class ValueTest(AssistedCase):
    def test_a_raw_attribute_changes_by_itself(self):
        self.rig.device("sensor.charger", native_value="on", extra_state_attributes={"rate": 6, "phases": 1})
        self.serve(self.noting("{changed: hass>sensor.charger.raw.rate}", what="[trigger.from, trigger.to]"))
        self.rig.put("sensor.charger", native_value="boost", extra_state_attributes={"rate": 6, "phases": 3})
        for available in (False, True):
            self.rig.put("sensor.charger", available=available)
            self.expect_seen()
        self.rig.put("sensor.charger", extra_state_attributes={"rate": 10})
        self.expect_seen([6, 10])

    def test_at_a_timestamp_sensor_follows_its_changes(self):
        def set_alarm(seconds):
            due = int(time.time()) + seconds
            self.hass.rest("/api/states/sensor.alarm", {
                "state": datetime.datetime.fromtimestamp(due, datetime.UTC).isoformat(),
                "attributes": {"device_class": "timestamp"}})
            return due * 1000

        self.addCleanup(self.hass.request, "DELETE", "/api/states/sensor.alarm")
        set_alarm(-30)
        self.serve(self.noting("{at: hass>sensor.alarm}", what="[trigger.due, trigger.at >= trigger.due]"))
        set_alarm(3600)
        self.expect_seen()
        self.expect_seen([set_alarm(2), True])
        self.assertEqual(self.server.alerts(), [])

    def test_ids_stand_in_expressions_with_their_attributes_and_times(self):
        self.rig.device("sensor.outside", native_value=3, native_unit_of_measurement="°C")
        self.rig.device("light.porch", modes="brightness")
        self.rig.call("light.turn_on", "light.porch", brightness_pct=40)
        self.serve("""
            rules:
              mild:
                when: hass>sensor.outside>5 and hass>light.porch.brightness < 50
                then: [script: 'push(seen, hass>sensor.outside + hass>light.porch.raw.brightness)']
              lacking:
                when: hass>sensor.outside.raw.wind < 5
                then: [script: 'push(seen, "calm")']
            """)
        theirs = datetime.datetime.fromisoformat(self.hass.entity("light.porch")["last_changed"]).timestamp()
        self.assertAlmostEqual(self.evaluate("hass>light.porch.changed_at"), theirs * 1000, delta=1)
        self.expect_seen()
        self.rig.put("sensor.outside", native_value=8)
        self.expect_seen(8 + 102)
