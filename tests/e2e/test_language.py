"""What hub words, held events, values over time and plain types need of the real program.

tests/engine/scenarios has their behaviour on a simulated clock.
"""

import contextlib
import json
import re
import sqlite3

from broker import BrokerCase
from faulty_home_assistant import TOKEN, FaultyHomeAssistant, compressed
from harness import Case, wait_until
from past import DevicesCase, PastCase, told
from verify_case import VerifyCase

PLAIN = """
    variables:
      flag: {initial: false}
      count: {initial: 0}
      items: {initial: []}
      game: {initial: 0}
      fired: {initial: 0}
    rules:
      flagged: {when: flag, then: [script: fired += 1]}
      more: {on: {event: more}, then: [script: count += 1]}
      play: {when: game == "new", then: [log: new]}
    """


class PlainTypes(BrokerCase):
    def assert_values(self, **values):
        # As JSON, since Python takes False for 0.
        self.assertEqual(json.dumps({name: self.server.value(name) for name in values}), json.dumps(values))

    def test_text_in_a_query(self):
        self.server = self.start(PLAIN)
        for name, text in (("flag", "false"), ("count", "5"), ("items", "[1]"), ("game", "007")):
            self.server.call(f"variable/{name}/set?value={text}")
        self.server.call("event/more", {})
        for name, text in (("flag", "perhaps"), ("count", "5,5"), ("count", ""), ("count", "NaN"), ("items", "1")):
            with self.subTest(name=name, text=text):
                self.assert_error(self.server.get(f"variable/{name}/set?value={text}"), 400, name)
        self.assert_values(flag=False, fired=0, count=6, items=[1], game="007")

    def test_text_in_a_message(self):
        self.serve(house=PLAIN, expose=["flag", "count", "game"])
        for name, text in (("flag", "OFF"), ("count", "5"), ("count", "many"), ("game", "0,1")):
            self.say(f"lamplighter/variable/{name}/set", text)
        self.assert_values(flag=False, fired=0, count=5, game="0,1")
        error, = self.sent_json("lamplighter/error")
        self.assertEqual(error["topic"], "lamplighter/variable/count/set")


class Past(DevicesCase):
    def test_replay_gives_no_difference_across_a_crash(self):
        self.serve_devices("""
            variables:
              peak: {max: power, over: 1h}
              average: {mean: power, over: 1h}
              energy: {integral: power, over: 1h, per: 1s}
            rules:
              busy: {on: {changed: power, above: 100, for: 100ms}, then: [turn_on: lamp]}
              idle: {on: {becomes: power < 5, for: 1s}, then: [turn_off: lamp]}
              tell: {on: {changed: power}, then: [notify: "${{ [peak, average, energy] }}"]}
            """, {"power": 10}, ["lamp"])
        self.report("power", 900, lamp=True)
        self.report("power", 2)
        self.events("lamp")  # Has the journal written now.
        self.server.kill()
        self.start_again()
        self.expect("lamp", state=False)
        self.report("power", 50)
        self.assertEqual(self.server.value("peak"), 900)
        self.server.stop()
        self.assert_no_difference(sent=5)

    def test_why_follows_a_held_event_back_to_its_change(self):
        self.serve_devices("""
            rules:
              ajar: {on: {changed: door, to: on, for: 300ms}, then: [turn_on: lamp]}
            """, {"door": "OFF"}, ["lamp"])
        self.report("door", "ON", lamp=True)
        chain = "\n".join(told(self.event("lamp", "changed")))
        self.assertRegex(chain, r"(?s)ajar fired.*\ndoor went on, as hub reported\Z")
        self.assertIn("300ms", chain)

    def test_why_gives_the_value_that_crossed_a_threshold(self):
        self.serve_devices("""
            variables: {peak: {max: heat, over: 1h}}
            rules:
              hot: {on: {changed: peak, above: 20}, then: [turn_on: fan]}
            """, {"heat": 15}, ["fan"])
        self.report("heat", 25, fan=True)
        self.assert_chain(self.event("fan", "changed"), "fan went on", "fan was told to go on .*", "hot fired.*",
                          "peak changed from 15 to 25", "peak was worked out, with heat 25 .*",
                          "heat changed from 15 to 25, as hub reported")


class Hub(PastCase):
    def setUp(self):
        super().setUp()
        self.hub = FaultyHomeAssistant({
            "lock.front": compressed("locked"),
            "person.anna": compressed("not_home"),
            "group.household": compressed("home", entity_id=["person.anna"]),
            "media_player.kitchen": compressed("paused", friendly_name="Kitchen")})
        self.addCleanup(self.hub.close)
        self.adapter = json.dumps({"type": "home_assistant", "url": self.hub.url, "token": TOKEN})

    def serve(self, house):
        self.write(f"adapters: {{hass: {self.adapter}}}", "hub.yaml")
        self.server = self.start(house)

    def render(self, template, result):
        """The hub gives the result of a template that it is keeping up."""
        [asked] = wait_until(lambda: [each for each in self.hub.commands("render_template")
                                      if each["template"] == template], f"{template} to be subscribed to")
        with self.hub.lock:
            self.hub.clients[-1].websocket.send({"id": asked["id"], "type": "event", "event": {"result": result}})

    def test_its_words_and_groups(self):
        self.serve("""
            variables: {heard: {initial: []}}
            rules:
              note:
                on:
                  - {changed: hass>lock.front, from: locked, to: unlocked, id: unlocked}
                  - {changed: hass>person.anna, to: Work, id: at_work}
                  - {changed: hass>media_player.kitchen, to: playing, id: playing}
                  - {becomes: hass>lock.front == "unavailable", id: lost}
                  - {becomes: not hass>group.household, id: empty}
                then: [script: 'push(heard, trigger.id)']
            """)
        wait_until(lambda: self.server.state("hass>system"), "the hub")
        heard = []
        for entity, states, event in (("lock.front", ["unlocking", "unlocked"], "unlocked"),
                                      ("person.anna", ["Work"], "at_work"),
                                      ("media_player.kitchen", ["idle", "playing"], "playing"),
                                      ("lock.front", ["unavailable"], "lost"),
                                      ("group.household", ["not_home"], "empty")):
            for state in states:
                self.hub.report(entity, state)
            heard.append(event)
            self.server.wait_for_value("heard", heard)

    def test_why_leads_to_the_hubs_verdict(self):
        self.serve("""
            switches: {lamp: {}}
            rules:
              greet: {when: {hub_condition: "{{ near }}", id: near}, then: [turn_on: lamp]}
            """)
        self.render("{{ near }}", False)
        wait_until(lambda: self.server.state("near") is False, "the first verdict")
        self.render("{{ near }}", True)
        self.assert_chain(self.event("lamp", "changed"), "lamp went on .*", "greet fired, with near on .*",
                          "near went on, as hass reported")

    def test_an_edited_template_has_not_changed(self):
        self.serve("""
            devices: {lit: {adapter: hass, template: "{{ some }}"}}
            variables: {fired: {initial: 0}}
            rules: {many: {on: {changed: lit, above: 5}, then: [script: fired += 1]}}
            """)
        self.render("{{ some }}", 1)
        wait_until(lambda: self.server.state("lit") == 1, "the first value")
        self.edit("some", "others")
        self.server.call("reload")
        self.render("{{ others }}", 9)
        wait_until(lambda: self.server.state("lit") == 9, "the new template's value")
        self.assertEqual(self.server.value("fired"), 0)

    def test_a_device_is_not_unavailable_before_its_hub_has_been_asked(self):
        self.serve("""
            devices: {front: hass>lock.front}
            variables: {heard: {initial: []}}
            rules:
              lost: {when: front == "unavailable", then: [script: 'push(heard, "lost")']}
              back: {on: {becomes: front != "unavailable"}, then: [script: 'push(heard, "back")']}
              seen: {on: {becomes: front.available}, then: [script: 'push(heard, "seen")']}
              start: {on: {start: true}, then: [script: 'push(heard, "start")']}
            """)
        wait_until(lambda: "start" in self.server.value("heard"), "the start")
        self.assertEqual(self.server.value("heard"), ["start"])

    def test_entities_in_a_new_house_whose_adapter_has_become_a_real_one(self):
        self.command("init", self.house)
        self.edit("{type: simulated}", self.adapter)
        listed = self.command("entities", self.house).stdout
        self.assertIn("  kitchen_player: hub>media_player.kitchen ", listed)
        self.write(f"adapters: {{hub: {self.adapter}}}\n{listed}")
        self.assertEqual(self.command("check", self.house).stderr, "")


class Verify(VerifyCase):
    """In each house, a real hub can make the rule fire."""

    @staticmethod
    def house_with(device, trigger):
        return f"""
            adapters: {{hass: {{type: home_assistant, url: "http://x", token: t}}}}
            devices: {{x: hass>{device}.x}}
            variables: {{rang: {{initial: false}}, lit: {{time_in: x.available, over: 1d}}}}
            invariants: {{quiet: rang}}
            rules:
              ring: {{{trigger}, then: [script: rang = true]}}
            """

    def test_it_finds_what_it_can_bring_about(self):
        for device, trigger in (("light", "on: {changed: x, to: on, for: 5m}"),
                                ("light", "on: {changed: x, to: unavailable, for: 5m}"),
                                ("light", "on: {changed: x.brightness, above: 77, below: 79}"),
                                ("sensor", "on: {becomes: x > 1000, for: 2h}"),
                                ("light", "on: {hub_trigger: {trigger: tag, tag_id: a}}"),
                                ("light", 'when: {hub_condition: "{{ near }}"}'),
                                ("cover", 'when: x and x != "open"'),
                                ("lock", 'when: x and x != "locked"'),
                                ("person", "on: {changed: x, from: not_home, if: not x}"),
                                ("light", "on: {changed: x.changed_at, above: 1900000000000}"),
                                ("light", "on: {event: hass>bell, data: {times: 2}}"),
                                ("sensor", "on: {changed: x, if: trigger.to == 77}")):
            with self.subTest(trigger):
                self.breach(self.house_with(device, trigger), "--only", "quiet")

    def test_it_proves_nothing_of_what_it_cannot(self):
        for device, trigger in (("light", "on: {changed: x.raw.rate}"),
                                ("sensor", "on: {at: x}"),
                                ("light", "when: lit > 1.23399 and lit < 1.23401")):
            with self.subTest(trigger):
                self.undecided(self.house_with(device, trigger), "quiet", lambda report: "not covered: " in report)


class Commands(Case):
    def test_a_folder_of_packs(self):
        for name in ("one", "two"):
            self.write("switches: {lamp: {}}", f"{name}/pack.yaml")
            self.write(f"scenarios: [{{name: {name}, steps: [expect: not lamp]}}]", f"{name}/pack.test.yaml")
        self.assertEqual(len(re.findall(": fine", self.command("check", "house").stdout)), 2)
        self.assertIn("2 passed, 0 failed", self.command("test", "house").stdout)

        self.write("scenarios: [{name: one, steps: [expect: lamp]}]", "one/pack.test.yaml")
        self.assertIn("1 passed, 1 failed", self.command("test", "house", status=1).stdout)
        self.write("switches: {lamp: {knd: dimmer}}", "one/pack.yaml")
        self.assertIn("one/pack.yaml:1", self.command("check", "house", status=1).stderr)

    def test_any_order_still_needs_each_thing_once(self):
        cases = {"[notify: b, notify: a, notify: a]": "ok", "[notify: {}, notify: a, notify: a]": "ok",
                 "[notify: a, notify: b, notify: b]": "FAIL", "[notify: b, notify: a]": "FAIL",
                 "[notify: b, notify: a, notify: a, notify: a]": "FAIL", "[]": "FAIL",
                 '[{notify: b, at: "12:01"}, notify: a, notify: a]': "FAIL"}
        self.write("rules: {tell: {on: {event: go}, then: [notify: a, notify: a, notify: b]}}")
        self.write("scenarios:\n" + "".join(f"  - {{name: '{sent}', steps: [emit: go, {{sent: {sent}, order: any}}]}}\n"
                                            for sent in cases), "house.test.yaml")
        report = self.command("test", "house", status=1).stdout
        self.assertEqual({sent: verdict for verdict, sent in re.findall(r"(?m)^(ok|FAIL) +(.*)", report)}, cases)

    def test_what_can_never_work_is_told(self):
        hub = 'adapters: {hass: {type: home_assistant, url: "http://x", token: t}}\n'
        for rule, status, told_of in (('on: {cron: "0 0 30 2 *"}, then: [log: x]', 0, "warning: .*never"),
                                      ("when: hass>sensor.t.temprature < 5, then: [log: x]", 1, 'no "temprature"'),
                                      ("on: {event: e}, then: [set: {hass>light.a: {brightnes: 40}}]", 1,
                                       'did you mean "brightness"')):
            with self.subTest(rule):
                self.write(f"{hub}rules: {{x: {{{rule}}}}}")
                self.assertRegex(self.command("check", "house", status=status).stderr, told_of)

    def test_a_last_good_copy_starts_though_the_checker_objects_to_it(self):
        house = """
            switches: {heater: {}}
            variables: {heat: {initial: 5}}
            rules: {warm: {when: heat < 21.5, then: [turn_on: heater]}}
            """
        arguments = [*self.run_arguments(), "--last-good"]
        self.start(house.replace("initial: 5", "initial: 30"), arguments).stop()
        self.write(house.replace("when: heat < 21.5", 'when: "heat < 21,5"'))
        self.command("check", "house", status=1)
        # As a release that checked less would have left it, but for the checksum.
        with contextlib.closing(sqlite3.connect(self.data / "last-good.db")) as database, database:
            database.execute("UPDATE files SET text = ?", [(self.house / "house.yaml").read_text()])
            database.execute("PRAGMA application_id = 0")
        server = self.start(arguments=arguments)
        server.wait_for_alert("the last good one runs")
        self.assertEqual(server.value("heat"), 5)
