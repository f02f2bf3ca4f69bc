"""Under a flood, queues hold their bounds, the server answers, and timers stay on time.

Nothing here depends on speed. Each wave is put on the wire while the program is suspended, so that all of it is there
to be read when the program goes on. What then happens inside a wave was not made to wait for its end.
"""

import contextlib
import json
import select
import signal
import socket

from bulk_case import BulkCase
from faulty_home_assistant import TOKEN, FaultyHomeAssistant, compressed
from harness import PATIENCE, wait_until
from limits import limit

WAVE = 1200
TICKS_WANTED = 3
# `overtaken` counts the inputs that were handled although a tick was due before them, or was skipped.
HOUSE = """
    variables:
      handled: {initial: 0}
      overtaken: {initial: 0}
      last_due: {initial: null, persist: false}
      ticks: {initial: 0, persist: false}
      ticks_inside: {initial: 0, persist: false}
      level: {initial: 0}
    routines:
      count:
        then: [script: 'handled += 1, overtaken += time() - last_due >= 10 ? 1 : 0']
    rules:
      tick:
        on: {every: 10ms}
        then: [script: 'last_due = trigger.due, ticks += 1, ticks_inside += handled %% %d > 0 ? 1 : 0']
    """ % WAVE


class FloodCase(BulkCase):
    def serve_flooded(self, rules, devices=None, **adapter):
        self.write(rules, "flooded.yaml")
        self.write(HOUSE)
        self.write_hub(devices, **adapter)
        self.server = self.start()
        wait_until(lambda: self.server.value("ticks"), "the start to be complete")

    @contextlib.contextmanager
    def suspended(self):
        self.server.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.server.process.send_signal(signal.SIGCONT)

    def open_wire(self):
        """One that the server has accepted."""
        wire = self.enterContext(self.server.connect())
        wire.get("/api/v1/alive")
        wire.reply()
        return wire

    def flood(self, send_wave):
        """Sends waves until enough ticks have come inside one, and gives the number of inputs."""
        onlooker, total, answers_inside = self.open_wire(), 0, 0

        def one_more_wave():
            nonlocal total, answers_inside
            with self.suspended():
                send_wave(range(total + 1, total + WAVE + 1))
                onlooker.get(*["/api/v1/variable/handled"] * 5)
            total += WAVE
            answers_inside += sum(onlooker.reply().json["value"] % WAVE > 0 for _ in range(5))
            self.server.wait_for_value("handled", total)
            return answers_inside and self.server.value("ticks_inside") >= TICKS_WANTED

        wait_until(one_more_wave, lambda: f"ticks and answers inside a wave: there were "
                                          f"{self.server.value('ticks_inside')} and {answers_inside}")
        self.assertEqual(self.server.value("overtaken"), 0)
        return total

    def flood_topic(self, topic):
        return self.flood(lambda numbers: self.client.publish_all((topic, number) for number in numbers))

    def assert_logged(self, text, times):
        self.server.stop()
        self.assertEqual(self.server.log.count(text), times)

    def times_raised(self, text):
        return sum(alert["count"] for alert in self.server.call("alerts") if text in alert["message"])


class Mqtt(FloodCase):
    def test_reports_of_a_device(self):
        self.serve_flooded("rules: {watch: {on: {changed: meter}, then: [run: count]}}",
                           {"meter": {"topic": "meter", "kind": "number", "initial": 0}})
        total = self.flood_topic("meter")
        self.assertEqual(self.server.state("meter"), total)
        samples = self.server.call("history/meter?points=5000")["values"]
        self.assertEqual(samples[-1][1], total)
        self.assertLess(len(samples), 70)

    def test_messages_that_start_waiting_runs_and_raise_alerts(self):
        self.serve_flooded("""
            rules:
              watch: {on: {mqtt: in}, then: [run: count]}
              hold: {on: {mqtt: in}, mode: parallel, then: [delay: 1h]}
              tell: {on: {mqtt: in}, then: [notify: "number ${{ trigger.payload }}"]}
            """)
        total = self.flood_topic("in")
        self.assertEqual(self.server.waiting("hold"), 1000)
        self.assertEqual(self.times_raised("1,000 runs are waiting already"), total - 1000)
        self.assertEqual(len(self.server.alerts()), 200)
        self.assertIn(f"number {total}", self.server.alerts())
        self.assert_logged("1,000 runs are waiting already", times=1)

    def test_messages_that_start_outside_effects(self):
        silent = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        silent.settimeout(PATIENCE)
        self.serve_flooded("""
            rules: {ask: {on: {mqtt: in}, then: [run: count, http: {url: "http://127.0.0.1:%d", timeout: 1h}]}}
            """ % silent.getsockname()[1])
        total = self.flood_topic("in")
        wait_until(lambda: self.times_raised("requests and programs are waiting already") == total - 1032,
                   lambda: f"all but 1,032 of {total} to be refused: {self.server.call('alerts')}")
        for _ in range(32):
            self.enterContext(silent.accept()[0])
        self.assertEqual(select.select([silent], [], [], 0)[0], [], "more than 32 are under way")

    def test_commands_on_a_set_topic(self):
        self.serve_flooded("rules: {watch: {on: {written: level}, then: [run: count]}}", expose="level")
        total = self.flood_topic("lamplighter/variable/level/set")
        topic = "lamplighter/variable/level"
        wait_until(lambda: self.broker.retained(topic) == {topic: str(total)}, "the last value to be shown")
        self.assertEqual(self.client.payloads("lamplighter/error"), [])

    @limit("Subjects of an adapter's complaints in the log")
    def test_refused_commands_which_never_reach_the_engine(self):
        """No input brings the engine to look at the time here, so only the loop's own timer can."""
        self.serve_flooded("rules: {blink: {on: {every: 10ms}, then: [toggle: lamp]}}",
                           {"lamp": {"command_topic": "out"}}, expose="level")

        def one_more_wave():
            errors = len(self.client.payloads("lamplighter/error")) + WAVE
            with self.suspended():
                self.client.publish_all((f"lamplighter/variable/none{number}/set", 1) for number in range(WAVE))
            self.client.wait_for("lamplighter/error", errors)
            errors = inside = 0
            for message in list(self.client.heard):
                errors += message.topic == "lamplighter/error"
                inside += message.topic == "out" and errors % WAVE > 0
            return inside >= TICKS_WANTED

        wait_until(one_more_wave, "the timer's commands to come between the refusals")
        self.assert_logged("exposes nothing of this name", times=200)


class Rest(FloodCase):
    def test_events_on_many_connections(self):
        self.serve_flooded("""
            rules:
              watch: {on: {event: go}, then: [run: count]}
              hold: {on: {event: go}, mode: parallel, then: [delay: 1h]}
            """)
        wires = [self.open_wire() for _ in range(WAVE // 20)]
        total = self.flood(lambda numbers: [wire.get(*["/api/v1/event/go"] * 20) for wire in wires])
        self.assertEqual({wire.reply().status for wire in wires for _ in range(total // len(wires))}, {200})
        self.assertEqual(self.server.waiting("hold"), 1000)

    def test_reads_which_never_reach_the_engine(self):
        self.serve_flooded("{}")
        wire = self.open_wire()

        def ticks_inside_a_wave():
            with self.suspended():
                wire.get(*["/api/v1/variable/ticks"] * WAVE)
            seen = [wire.reply().json["value"] for _ in range(WAVE)]
            # The tick that fell due while it was suspended does not count.
            return seen[-1] - seen[10]

        wait_until(ticks_inside_a_wave, "a tick between two reads of one wave")


class HomeAssistant(FloodCase):
    def test_changes_of_a_sensor_that_start_waiting_runs(self):
        hub = FaultyHomeAssistant({"sensor.meter": compressed("0")})
        self.addCleanup(hub.close)
        self.write(json.dumps({"adapters": {"hass": {"type": "home_assistant", "url": hub.url, "token": TOKEN}},
                               "devices": {"meter": "hass>sensor.meter"}}), "hass.yaml")
        self.serve_flooded("""
            rules:
              watch: {on: {changed: meter}, then: [run: count]}
              hold: {on: {changed: meter}, mode: parallel, then: [delay: 1h]}
            """)
        total = self.flood(lambda numbers: [hub.report("sensor.meter", str(number)) for number in numbers])
        self.assertEqual((self.server.state("meter"), self.server.waiting("hold")), (total, 1000))
        self.assertEqual(len(hub.clients), 1)
