"""The contract that every hub adapter keeps. A test class inherits `HubContract` and `Case`, and fills in the hooks.

The hub has two binary devices, which are off at first: a `sensor`, and a `lamp` that obeys and reports by itself.
"""

import abc
import json
import socket
import time

from harness import PATIENCE, wait_until

RULES = """
    devices:
      health: hub>system
    variables:
      changes: {initial: []}
      reports: {initial: []}
      rises: {initial: 0}
    switches:
      wish: {}
      answer: {}
    rules:
      note_change:
        on: [{changed: sensor}, {changed: lamp}]
        then: [script: 'push(changes, [trigger.name, trigger.value, trigger.by])']
      note_report:
        on: [{reported: sensor}, {reported: lamp}]
        then: [script: 'push(reports, trigger.name)']
      note_rise:
        when: lamp
        then: [script: rises = rises + 1]
      needs_no_hub:
        when: wish
        then: [delay: 10ms, turn_on: answer]
      switch_on:
        on: {request: /switch_on}
        then:
          - {turn_on: lamp, result: outcome}
          - respond: ${{ outcome }}
    """


class HubContract(abc.ABC):
    # Its states after an outage are retained messages. Their age is not known, so they never fire `changed`.
    catches_up_from_retained = False

    @abc.abstractmethod
    def make_hub(self):
        """Starts a hub on loopback, to be cleaned up with the test. Returns its port."""

    @abc.abstractmethod
    def adapter_settings(self):
        """The keys of the adapter, which the house calls `hub`."""

    @abc.abstractmethod
    def device_settings(self):
        """The house's `devices`: `sensor` and `lamp`."""

    @abc.abstractmethod
    def stop_hub(self):
        """Drops every connection, and leaves the port free."""

    @abc.abstractmethod
    def start_hub(self):
        """Brings the hub back on its port, with the devices as they now are."""

    @abc.abstractmethod
    def change(self, device, state):
        """Somebody else turns `sensor` or `lamp` to True or False. The hub may be stopped."""

    @abc.abstractmethod
    def commands(self):
        """Every state that the lamp has been told to take, as True or False."""

    def setUp(self):
        super().setUp()
        self.hub_port = self.make_hub()
        self.write(json.dumps({"adapters": {"hub": self.adapter_settings()}, "devices": self.device_settings()}),
                   "hub.yaml")
        self.write(RULES)

    def serve(self):
        self.server = self.start()
        self.wait_for_state("health", True)

    def wait_for_state(self, entity, state):
        wait_until(lambda: self.server.state(entity) is state, lambda: f"{entity} to be {state}:\n{self.server.log}")

    def problem(self):
        return self.server.call("eval", {"expr": "health.problem"})["value"]

    def drop(self):
        self.stop_hub()
        self.wait_for_state("health", False)

    def come_back(self):
        self.start_hub()
        self.wait_for_state("health", True)

    def assert_events(self, changes, reports):
        """A last change of the sensor shows that all which came before it has been handled."""
        last = not self.server.state("sensor")
        self.change("sensor", last)
        self.wait_for_state("sensor", last)
        self.assertEqual(self.server.value("changes"), [*changes, ["sensor", last, "outside"]])
        self.assertEqual(self.server.value("reports"), [*reports, "sensor"])

    def hang_up_on(self, tries):
        """Stands in for the stopped hub, and returns the seconds between so many tries to connect."""
        times = []
        with socket.create_server(("127.0.0.1", self.hub_port)) as listener:
            listener.settimeout(PATIENCE)
            while len(times) < tries:
                with listener.accept()[0]:
                    times.append(time.monotonic())
        return [later - earlier for earlier, later in zip(times, times[1:])]

    def test_it_has_caught_up_when_it_is_healthy_and_first_values_are_no_events(self):
        self.change("sensor", True)
        self.serve()
        self.assertIs(self.server.state("sensor"), True)
        self.assertIs(self.server.state("lamp"), False)
        self.assertIsNone(self.problem())
        self.assert_events([], [])
        self.assertEqual(self.commands(), [])

    def test_a_command_reaches_the_device_and_its_echo_is_told_from_an_outside_change(self):
        self.serve()
        self.assertIs(self.server.call("/switch_on")["ok"], True)
        self.wait_for_state("lamp", True)
        self.assertEqual(self.server.call("entity/lamp")["changed_by"], "rule")
        self.change("lamp", False)
        self.wait_for_state("lamp", False)
        self.assertEqual(self.server.call("entity/lamp")["changed_by"], "outside")
        self.assert_events([["lamp", True, "rule"], ["lamp", False, "outside"]], ["lamp", "lamp"])
        self.assertEqual(self.commands(), [True])

    def test_an_outage_makes_devices_unknown_fails_commands_and_stalls_nothing(self):
        self.serve()
        self.drop()
        self.assertEqual([self.server.state("sensor"), self.server.state("lamp")], [None, None])
        self.assertRegex(self.problem(), r"\w+")
        outcome = self.server.call("/switch_on")
        self.assertIs(outcome["ok"], False)
        self.assertIn("unavailable", outcome["error"])
        self.server.perform("wish", "turn_on")
        self.wait_for_state("answer", True)
        self.come_back()
        self.assertIsNone(self.problem())
        self.assertIs(self.server.state("lamp"), False)
        self.assert_events([], [])
        self.assertEqual(self.commands(), [])

    def test_it_tries_again_with_back_off_and_logs_the_outage_once(self):
        self.serve()
        self.server.wait_for_log("hub: connected to")
        logged = len(self.server.log)
        self.drop()
        first, second = self.hang_up_on(3)
        self.assertGreater(first, 0.49)
        self.assertGreater(second, 0.99)
        self.server.stop()
        lines = [line for line in self.server.log[logged:].splitlines() if "hub: " in line]
        self.assertEqual(len(lines), 1, lines)
        self.assertIn("hub: lost ", lines[0])

    def test_a_change_during_an_outage_is_caught_up_and_is_no_report(self):
        self.serve()
        self.drop()
        self.change("lamp", True)
        self.come_back()
        self.assertIs(self.server.state("lamp"), True)
        self.assert_events([] if self.catches_up_from_retained else [["lamp", True, "outside"]], [])
        self.assertEqual(self.server.value("rises"), 1)

    def test_it_starts_without_the_hub_and_finds_it_later(self):
        self.change("sensor", True)
        self.stop_hub()
        self.server = self.start()
        self.server.wait_for_log("hub: no connection to")
        self.wait_for_state("health", False)
        self.assertIsNone(self.server.state("sensor"))
        self.come_back()
        self.assertIs(self.server.state("sensor"), True)
        self.assert_events([], [])

    def test_a_restart_of_the_program_is_no_event(self):
        self.change("lamp", True)
        self.serve()
        self.server.stop()
        self.serve()
        self.server.wait_for_log("hub: connected to")
        self.assertIs(self.server.state("lamp"), True)
        self.assert_events([], [])
        self.assertEqual(self.server.value("rises"), 1)
        self.assertEqual(self.commands(), [])
