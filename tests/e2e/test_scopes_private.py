"""What follows from something `private`, a secret or `read_only` is kept from those below admin as well."""

import json

from harness import wait_until
from live import LiveCase
from token_holder import holding

CONTROLLER, ADMIN = "controller-0123456789abcdef", "admin-0123456789abcdef"
ACCESS = f"""
    access:
      tokens: {{phone: {{token: {CONTROLLER}, scope: control}}, owner: {{token: {ADMIN}, scope: admin}}}}
"""
PIN = "73916482"


class GuestCase(LiveCase):
    def serve(self, house):
        self.write(ACCESS, "access.yaml")
        self.server = self.start(house)
        self.guest, self.owner = holding(self.server, CONTROLLER), holding(self.server, ADMIN)

    def all_that_is_shown(self, token, *targets):
        """By REST, the metrics and the live feed."""
        texts = [holding(self.server, token).get(target).text
                 for target in ("variables", "entities", "rules", "alerts", "/metrics", *targets)]
        feed = self.watch(self.server, "variables", "entities", "rules", "alerts", token=token)
        return "\n".join([*texts, json.dumps(feed.topics)])


class Derived(GuestCase):
    def setUp(self):
        super().setUp()
        self.serve(f"""
            adapters: {{app: {{type: imperihome, variables: "*"}}}}
            variables:
              spelled: {{expr: '"pin " + copy'}}
              copy: {{expr: pin + 0}}
              pin: {{initial: {PIN}, private: true}}
              has_pin: {{expr: pin > 0, private: false}}
              label: {{expr: 'has_pin ? "set" : "unset"'}}
            conditions:
              is_high: pin > 50000000
        """)

    def test_it_spreads_through_every_step_unless_one_opts_out(self):
        self.assertEqual({each["name"]: each["value"] for each in self.guest.call("variables")},
                         {"has_pin": True, "label": "set"})
        self.assertEqual([self.owner.value(name) for name in ("spelled", "is_high")], [f"pin {PIN}", True])
        for name in ("spelled", "copy", "is_high"):
            for route in ("variable", "entity", "why", "history"):
                self.assert_error(self.guest.get(f"{route}/{name}"), 404)

    def test_no_list_has_it(self):
        self.assertIn(f"pin {PIN}", self.all_that_is_shown(ADMIN))
        self.assertNotRegex(self.all_that_is_shown(CONTROLLER, "/iss/devices", "why/has_pin", "why/label"),
                            f"{PIN}|spelled|is_high")


class Secrets(GuestCase):
    def test_one_that_is_a_number_is_masked_like_text(self):
        self.write(f"pin: {PIN}", "secrets.yaml")
        self.serve("""
            variables:
              as_text: {initial: !secret pin}
              as_number: {expr: as_text * 1}
              inside: {expr: "{code: [as_number]}"}
        """)
        self.assertEqual(self.owner.call("eval", {"expr": f"as_number - {PIN}"})["value"], 0)
        for token in (CONTROLLER, ADMIN):
            self.assertNotIn(PIN, self.all_that_is_shown(token, "variable/as_number", "why/as_number"))


class Alerts(GuestCase):
    def test_those_of_a_private_rule_are_for_admins(self):
        self.serve("""
            variables: {level: {initial: 0, type: number}, word: {initial: high}}
            rules:
              hidden_drill: {private: true, on: {event: drill}, then: [script: level = word]}
              open_slip: {on: {event: slip}, then: [script: level = word]}
        """)
        feed = self.watch(self.server, "alerts", token=CONTROLLER)
        self.assertNotIn("hidden_drill", self.guest.get("event/drill").text)
        self.guest.get("event/slip")
        self.owner.wait_for_alert("hidden_drill")
        feed.until(lambda: "open_slip" in json.dumps(feed.topics))
        self.assertEqual(len(self.guest.alerts()), 1)
        self.assertNotIn("hidden_drill", self.all_that_is_shown(CONTROLLER) + json.dumps(feed.updates))


class ReadOnly(GuestCase):
    def setUp(self):
        super().setUp()
        self.serve("""
            switches: {latch: {read_only: true}, lamp: {}, badge: {}}
            variables: {credit: {initial: 0, read_only: true}}
            groups: {latches: {members: [latch]}}
            routines:
              release: {then: [turn_on: latch]}
            rules:
              by_state: {when: badge, then: [turn_on: latch], reset: [turn_off: latch]}
              by_test: {on: {event: knock}, if: badge, then: [turn_on: latch]}
              by_request: {on: {request: /open}, then: [turn_on: latch]}
              by_group: {when: badge, then: [turn_on: latches]}
              by_routine: {when: badge, then: [run: release]}
              by_variable: {when: badge, then: [set: {credit: 5}]}
              by_script: {when: badge, then: [script: credit = 5]}
              for_anybody: {on: {event: leave}, then: [turn_on: latch]}
              light: {when: badge, then: [turn_on: lamp]}
        """)

    def test_control_cannot_pass_by_the_condition_of_a_rule_that_writes_it(self):
        for target in ("by_state/run", "by_state/reset", "by_test/run", "by_request/run", "by_group/run",
                       "by_routine/run", "by_variable/run", "by_script/run"):
            with self.subTest(target):
                self.assert_error(self.guest.get(f"rule/{target}"), 403, "needs the scope admin")
                self.assertIs(self.owner.state("latch"), False)
        self.owner.call("rule/by_state/run")
        self.assertIs(self.owner.state("latch"), True)

    def test_it_may_run_other_rules_and_stop_any(self):
        for target in ("for_anybody/run", "light/run", "by_state/stop"):
            self.guest.call(f"rule/{target}")
        wait_until(lambda: self.owner.state("latch") and self.owner.state("lamp"), "both rules to have run")
