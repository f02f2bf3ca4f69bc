"""Replaying what a real server has recorded, on its own rules and on edited ones."""

import time

from broker import BrokerCase
from harness import http_reply, wait_until
from past import DevicesCase, PastCase, told

HALL = """
    rules:
      hall:
        when: motion
        if: lux < 30
        then: [turn_on: lamp]
        reset: [turn_off: lamp]
    """
DICE = """
    adapters: {hub: {type: simulated}}
    devices: {lamp: {kind: dimmer, initial: off}}
    rules:
      roll:
        on: {event: roll}
        then: [set: {lamp: {brightness: "${{ 1 + floor(random() * 99) }}"}}]
    """
WEATHER = """
    adapters: {hub: {type: simulated}}
    devices: {blind: {initial: off}}
    rules:
      shade:
        on: {event: look}
        then:
          - http: URL/weather
            result: reply
          - set: {blind: "${{ reply.value.body.degrees > 25 }}"}
    """


class ReplayCase(PastCase):
    def listed(self, *options):
        return [what for what, _ in self.differences(*options)]

    def export(self, *options):
        self.write(self.replay("--export", *options).stdout, "night.test.yaml")

    def assert_export_passes(self, *options):
        self.export(*options)
        self.assertIn("1 passed, 0 failed", self.command("test", self.house).stdout)

    def wait_for_state(self, entity, state):
        wait_until(lambda: self.server.state(entity) == state, f"{entity} to be {state}")


class Hall(ReplayCase, DevicesCase):
    """Somebody passes at 12 lux, and comes again at 45."""

    def setUp(self):
        super().setUp()
        self.serve_devices(HALL, {"motion": "OFF", "lux": 12}, ["lamp"])
        self.report("motion", "ON", lamp=True)
        self.report("motion", "OFF", lamp=False)
        self.report("lux", 45)
        self.report("motion", "ON")

    def test_unedited_rules_give_no_difference_across_a_reload_a_restart_and_a_crash(self):
        self.server.call("reload")
        self.server.stop()
        self.start_again()
        self.report("motion", "OFF")
        self.report("lux", 5)
        self.report("motion", "ON", lamp=True)
        self.events("lamp")  # Has the journal written now.
        self.server.kill()
        self.start_again()
        self.report("motion", "OFF", lamp=False)
        self.server.stop()
        self.assert_no_difference(sent=4)

    def test_an_edit_lists_what_is_added_or_dropped_with_its_why(self):
        self.server.stop()
        self.edit("lux < 30", "lux < 50")
        [(what, why)] = self.differences()
        self.assertEqual(what, "+ lamp on")
        self.assertRegex(why, f"hall fired, with .*lux 45 below 50 {self.place('hall:')}\n.*motion went on")

        self.edit("lux < 50", "lux < 10")
        dropped = self.differences()
        self.assertEqual([what for what, _ in dropped], ["- lamp on", "- lamp off"])
        self.assertRegex(dropped[0][1], "hall did not fire.*lux 12 not below 10")

    def test_drafts_are_replayed_without_touching_a_device_or_the_house(self):
        saved = (self.house / "house.yaml").read_text()
        answer = self.server.call("replay", {"files": {"house.yaml": saved.replace("30", "50")}, "since": "1h"})
        [difference] = answer["replay"]["differences"]
        self.assertEqual((answer["replay"]["count"], answer["replay"]["sent"]), (1, 2))
        self.assertEqual((difference["change"], difference["text"]), ("added", "lamp on"))
        self.assertEqual(told(difference["why"][0])[-1], "motion went on, as hub reported")
        self.devices.flush()
        self.assertEqual(self.devices.payloads("lamp/set"), ["ON", "OFF"])
        self.assertEqual((self.house / "house.yaml").read_text(), saved)

        broken = self.server.call("replay", {"files": {"house.yaml": saved.replace("lux", "luks")}})
        self.assertNotIn("replay", broken)
        self.assertIn("luks", broken["diagnostics"][0]["message"])
        self.assert_error(self.server.request("POST", "replay", {"since": "dusk"}), 400, '"dusk" is not a time')

    def test_since_and_until_choose_the_stretch(self):
        self.server.stop()
        outage = time.time_ns() // 1_000_000
        self.start_again()
        self.report("motion", "OFF")
        self.server.stop()
        self.edit("lux < 30", "lux < 50")
        self.assertEqual(self.listed("--until", outage), ["+ lamp on"])
        self.assertEqual(self.listed("--since", outage), ["+ lamp off"])
        self.assertIn("nothing in that time", self.replay("--since", "3d", "--until", "2d", status=1).stderr)

    def test_an_export_passes_across_a_restart_and_fails_after_a_bad_edit(self):
        self.server.stop()
        self.start_again()
        self.report("motion", "OFF")
        self.server.stop()
        self.assert_export_passes()
        self.edit("lux < 30", "lux < 50")
        self.assertIn("something else was sent", self.command("test", self.house, status=1).stdout)


class Exports(ReplayCase, BrokerCase):
    def test_what_was_sent_as_a_hub_caught_up(self):
        self.serve({"fan": {"command_topic": "fan/set"}},
                   house="rules: {back: {when: fan.available, then: [{turn_on: fan, force: true}]}}")
        self.restart_broker()
        self.server.stop()
        self.assertRegex(self.replay("--export").stdout, r"link: {hub: up}\n(.*advance: .*\n)?.*sent: \[{fan: on}")
        self.assert_export_passes()

    def test_a_message_of_a_button_that_is_no_press(self):
        button = {"friendly_name": "key", "ieee_address": "0x01", "definition": {"exposes": [
            {"type": kind, "name": name, "property": name, "access": 1}
            for kind, name in [("enum", "action"), ("numeric", "battery")]]}}
        self.client.publish("zigbee2mqtt/bridge/devices", [button], retain=True)
        self.serve(zigbee2mqtt=True, house="rules: {ring: {on: {reported: hub>key}, then: [notify: Pressed]}}")
        for message in ({"action": "single"}, {"battery": 50}, {"action": "", "battery": 49}):
            self.say("zigbee2mqtt/key", message)
        self.server.stop()
        self.assertEqual(self.replay("--export").stdout.count("Pressed"), 1)
        self.assert_export_passes()


class Echoes(ReplayCase, DevicesCase):
    def setUp(self):
        super().setUp()
        self.serve_devices("""
            variables: {reports: {initial: 0}}
            keep:
              fan:
                - {manual: 30m}
                - {when: steam > 70, state: on}
                - {state: off}
            rules:
              hall: {when: motion, then: [turn_on: lamp]}
              by_hand:
                on: {changed: [lamp, fan], by: outside}
                then: [notify: "${{ trigger.name }} by hand"]
              count: {on: {reported: [lamp, fan]}, then: [script: reports += 1]}
            """, {"motion": "OFF", "steam": 40}, ["lamp", "fan"])

    def repeat(self, name, payload):
        """As a device does that reports every few minutes."""
        reports = self.server.value("reports")
        self.devices.publish(name, payload)
        self.server.wait_for_value("reports", reports + 1)

    def test_echoes_and_repeats_of_a_dropped_command_are_nobodys_doing(self):
        self.report("motion", "ON", lamp=True)
        self.repeat("lamp", "ON")
        self.repeat("lamp", "ON")
        self.server.stop()
        self.edit("when: motion", "when: motion and steam > 70")
        self.assertEqual(self.listed(), ["- lamp on"])

    def test_they_start_no_manual_spell_of_a_keep(self):
        self.report("steam", 80, fan=True)
        self.repeat("fan", "ON")
        self.report("steam", 95)
        self.report("steam", 40, fan=False)
        self.server.stop()
        self.edit("steam > 70", "steam > 90")
        # Were the fan thought to be set by hand, the keep would no longer switch it off.
        self.assertNotIn("- fan off", self.listed())
        self.edit("steam > 90", "steam > 99")
        self.assertEqual(self.listed(), ["- fan on", "- fan off"])

    def test_a_real_hand_on_the_switch_still_counts(self):
        self.report("fan", "ON")
        self.report("motion", "ON", lamp=True)
        self.server.stop()
        self.assert_no_difference(sent=2)
        self.edit("    - {manual: 30m}\n", "")
        self.assertEqual(self.listed(), ["+ fan off"])


class Consequences(ReplayCase, DevicesCase):
    def test_a_command_that_comes_at_another_time_is_a_difference(self):
        self.serve_devices("rules: {hall: {when: motion, then: [delay: 600ms, turn_on: lamp]}}",
                           {"motion": "OFF"}, ["lamp"])
        self.report("motion", "ON", lamp=True)
        self.server.stop()
        self.edit("600ms", "1ms")
        self.assertEqual(self.listed(), ["+ lamp on", "- lamp on"])

    def test_an_export_holds_a_delayed_command_to_its_time(self):
        self.serve_devices("rules: {hall: {when: motion, then: [delay: 50ms, turn_on: lamp]}}",
                           {"motion": "OFF"}, ["lamp"])
        self.report("motion", "ON", lamp=True)
        self.server.stop()
        self.assert_export_passes()
        self.assertRegex((self.house / "night.test.yaml").read_text(), r"\{lamp: on, at: [-\d]+ [:\d]+, within: 2s")

    def test_what_followed_from_a_dropped_command_is_dropped_with_a_why_of_its_own(self):
        self.serve_devices("""
            rules:
              hall: {when: motion, then: [turn_on: lamp]}
              air: {when: lamp, then: [turn_on: fan, notify: Airing]}
              other: {when: motion, then: [notify: Motion]}
            """, {"motion": "OFF"}, ["lamp", "fan"])
        self.report("motion", "ON", fan=True)
        self.server.stop()
        self.edit("hall: {when: motion", "hall: {when: motion and fan")
        whys = dict(self.differences())
        self.assertEqual(list(whys), ["- lamp on", "- fan on", '- notify {"message":"Airing"}'])
        for why in list(whys.values())[1:]:
            self.assertRegex(why, r"\bair\b")
            self.assertNotIn("other", why)

    def test_an_export_with_a_deaf_device_and_a_refused_write_passes(self):
        self.serve_devices("""
            keep: {fan: [{state: off}]}
            rules: {hall: {on: {changed: motion}, then: [turn_on: deaf]}}
            """, {"motion": "OFF"}, ["deaf", "fan"])
        self.assertEqual(self.server.get("entity/fan/perform/turn_on").status, 409)
        self.report("motion", "ON")
        self.event("deaf", "failed")
        self.report("motion", "OFF")
        self.server.stop()
        self.assert_no_difference(sent=2)
        self.assert_export_passes()


class Chance(ReplayCase):
    def test_random_draws_are_repeated_also_after_a_crash(self):
        for end in ("kill", "stop"):
            self.server = self.start(DICE)
            for _ in range(5):
                self.server.call("event/roll")
            self.events("lamp")  # Has the journal written now.
            getattr(self.server, end)()
        self.assertRegex(self.replay().stdout, r", (\d\d|[5-9]) things sent: no difference")
        self.edit("1 + floor(random() * 99)", "100")
        self.assertTrue(self.listed())

    def record_weather(self):
        weather = self.mock()
        self.server = self.start(WEATHER.replace("URL", weather.url))
        for degrees in (28, 20):
            weather.replies["/weather"] = http_reply(200, b'{"degrees": %d}' % degrees, "application/json")
            self.server.call("event/look")
            self.wait_for_state("blind", degrees > 25)
        self.server.stop()
        return weather

    def test_the_recorded_results_of_http_are_used_and_nothing_is_fetched(self):
        weather = self.record_weather()
        self.assert_no_difference(sent=4)
        self.edit("> 25", "> 15")
        self.assertEqual(self.listed(), ["- blind off"])
        self.assertEqual(len(weather.requests), 2)

    def test_an_export_has_the_results_of_http(self):
        self.record_weather()
        self.assert_export_passes()
