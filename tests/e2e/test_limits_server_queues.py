"""The limits on what piles up between the adapters, the engine, the disk and the log."""

import contextlib
import json
import os
import re
import signal
import socket
import sqlite3

from bulk_case import BulkCase
from faulty_home_assistant import TOKEN, FaultyHomeAssistant, compressed
from harness import PROGRAM, Case, wait_until
from limits import heavy, limit
from ports import lasting_port

BACKLOG = "Reports that wait behind a step"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Disk(BulkCase):
    @heavy
    @limit("Writes and effects that wait for the disk")
    def test_a_disk_that_stalls(self):
        self.serve(expose="level", house="""
            journal: false
            variables: {level: {initial: 0, type: number}}
            rules:
              fill:
                on: {mqtt: in}
                then:
                  - repeat: {times: 49999, then: [publish: {topic: unheard}]}
                  - publish: {topic: out, payload: edge}
                  - publish: {topic: out, payload: past}
            """)
        with contextlib.closing(sqlite3.connect(self.data / "state.db")) as database, self.server.connect() as wire:
            database.execute("BEGIN IMMEDIATE")
            wire.get("/api/v1/variable/level/set?value=1")
            wait_until(lambda: self.server.value("level"), "a write whose commit cannot end")
            # So both are read in one turn, while that commit is still being waited for.
            self.server.process.send_signal(signal.SIGSTOP)
            self.client.publish_all([("in", "go"), ("lamplighter/variable/level/set", 2)])
            self.server.process.send_signal(signal.SIGCONT)
            self.assertIn("50,000 writes and effects", self.client.wait_for("lamplighter/error")[0])
        self.assertIn("house.yaml:9:9: 50,000 writes and effects", self.server.wait_for_alert("waiting for the disk"))
        self.client.wait_for("out")
        self.assertEqual((self.sent("out"), self.server.value("level")), (["edge"], 1))


class Reads(Case):
    @heavy
    @limit("Reads of history and `why` that wait for the disk")
    def test_a_disk_that_stalls(self):
        server = self.start("switches: {dial: {kind: number}}")
        server.call("why/dial")
        reads = ["/api/v1/why/dial", "/api/v1/history/dial", "/iss/devices/dial/value/histo/0/1"]
        writer, *readers = [self.enterContext(server.connect()) for _ in range(1 + 256 + 3)]
        with contextlib.closing(sqlite3.connect(self.data / "state.db")) as database:
            database.execute("BEGIN IMMEDIATE")
            writer.get("/api/v1/entity/dial/perform/set?value=1")
            wait_until(lambda: server.state("dial"), "a write whose commit cannot end")
            for number, wire in enumerate(readers[:256]):
                wire.get(reads[number % 3])
            server.state("dial")
            for target, wire in zip(reads, readers[256:]):
                wire.get(target)
                self.assertIn("256 reads", wire.reply().text)
        for wire in readers[:256]:
            self.assertLessEqual(set(wire.reply().json), {"values", "subject", "events"})
        self.assertEqual(server.call("why/dial")["subject"], "dial")


class Backlog(Case):
    @heavy
    @limit(BACKLOG)
    def test_the_echoes_of_one_step(self):
        server = self.start("""
            adapters: {hub: {type: simulated}}
            devices: {lamp: {adapter: hub, initial: off}}
            variables: {heard: {initial: 0}}
            rules:
              hear: {on: {reported: lamp}, then: [script: heard += 1]}
              send:
                on: {event: send}
                then: [repeat: {times: "${{ trigger.data }}", then: [{turn_on: lamp, force: true}]}]
            """)
        # The first 1,000 are handled at once, and so do not wait.
        edge = 1000 + 10_000 + 1
        server.call("event/send", edge)
        server.wait_for_value("heard", edge)
        self.assertEqual(server.alerts(), [])
        server.call("event/send", edge + 1)
        server.wait_for_alert("more than 10,000 reports were waiting")
        self.assertEqual(server.value("heard"), edge + 1000)

    @heavy
    @limit(BACKLOG)
    def test_echoes_that_each_cause_two_more_come_to_an_end(self):
        server = self.start("""
            adapters: {hub: {type: simulated}}
            devices: {a: {adapter: hub, initial: off}, b: {adapter: hub, initial: off}}
            rules: {echo: {on: [reported: a, reported: b], then: [{turn_on: [a, b], force: true}]}}
            """)
        server.perform("a", "turn_on")
        server.wait_for_alert("set each other off")
        fired = server.call("rule/echo")["last_fired"]
        wait_until(lambda: server.call("systime")["time"] > fired + 50, "the clock to move on")
        self.assertEqual(server.call("rule/echo")["last_fired"], fired)


class Devices(BulkCase):
    @limit(BACKLOG)
    def test_a_hub_s_reports_outlast_the_dropping_of_the_echoes_around_them(self):
        self.write_hub({"meter": {"topic": "meter"}})
        (self.house / "echo.yaml").unlink(missing_ok=True)
        self.server = self.start("""
            adapters: {toy: {type: simulated}}
            devices: {lamp: {adapter: toy, initial: off}}
            variables: {heard: {initial: []}}
            rules:
              note: {on: {reported: meter}, then: [script: 'push(heard, trigger.value)']}
              storm:
                on: [{mqtt: go, adapter: hub}, reported: lamp]
                then: [repeat: {times: 9, then: [{turn_on: lamp, force: true}]}]
            """)
        self.server.wait_for_log("hub: connected to")
        # They come while some 8,000 echoes wait, and those are dropped before their turn.
        self.client.publish_all([("go", ""), *(("meter", number) for number in range(1, 6))])
        self.server.wait_for_alert("set each other off")
        self.server.wait_for_value("heard", [1, 2, 3, 4, 5])

    @limit("Attributes of one device")
    def test_attributes(self):
        self.serve({"gateway": {"topic": "gateway"}})
        names = [f"tag{number}" for number in range(513)]

        def known():
            return [name for name, value in self.shown("gateway", names).items() if value is not None]

        self.say("gateway", {"state": 1})
        # The adapter has given it `raw` and `read_only`.
        self.say("gateway", {"state": 2, **dict.fromkeys(names[:510], 1)})
        self.assertEqual(known(), names[:510])
        self.say("gateway", {"state": 3, names[510]: 1, names[0]: 2})
        self.assertEqual(known(), names[:510])
        self.assert_shows("gateway", state=3, tag0=2)

    @heavy
    @limit("Firings held until every adapter has caught up")
    def test_firings_that_wait_for_another_hub(self):
        hub = FaultyHomeAssistant({"binary_sensor.door": compressed("on")})
        self.addCleanup(hub.close)
        hub.phase = "NOT_RUNNING"
        self.write(json.dumps({"adapters": {"hass": {"type": "home_assistant", "url": hub.url, "token": TOKEN}},
                               "devices": {"door": "hass>binary_sensor.door"}}), "hass.yaml")
        self.write_hub({"meter": {"topic": "meter"}})
        self.server = self.start("""
            variables: {fired: {initial: 0}, last: {}}
            rules: {note: {on: {reported: meter}, if: door, then: [script: 'fired += 1, last = trigger.value']}}
            """)
        self.server.wait_for_log("hub: connected to")
        self.client.publish_all(("meter", number) for number in range(1, 10_002))
        self.expect("meter", state=10_001)
        self.assertEqual(self.server.value("fired"), 0)
        hub.phase = "RUNNING"
        self.server.wait_for_value("fired", 10_000)
        self.assertEqual(self.server.value("last"), 10_000)


class Log(Case):
    @limit("A line of the log")
    def test_a_line(self):
        server = self.start("""rules: {say: {on: {event: say}, then: [log: "${{ trigger.data }}"]}}""")

        def logged(text):
            server.call("event/say", text)
            return wait_until(lambda: re.search(f"(?m) info (.*{text[:3]}.*)$", server.log), "the line")[1]

        room = 16_000 - len(logged("ßßß")) + 3
        edge, past = "é" * (room - 1) + "!", "ü" * room + "!"
        self.assertEqual([(len(line), line[-1]) for line in map(logged, (edge, past))], [(16_000, "!"), (16_000, "ü")])

    @limit("Lines of the log that nobody has read")
    def test_a_log_that_nobody_reads_does_not_stop_the_house(self):
        server = self.start("""rules: {say: {on: {event: say}, then: [log: "${{ trigger.data }}"]}}""")
        with server.log_unread():
            for number in range(200):
                server.call("event/say", f"line {number} {'x' * 9000}!")
        wait_until(lambda: server.call("event/say", "again") and "say: again" in server.log, "the log to go on")
        notice, = re.findall(r"(?m)^\S+ \S+ warning (\d+) lines were dropped", server.log)
        whole = [int(number) for number in re.findall(r"(?m)line (\d+) x{9000}!$", server.log)]
        self.assertEqual(whole, list(range(len(whole))))
        # The pipe and the test's own buffer hold some more.
        self.assertIn(len(whole) - 2**20 // 9100, range(15))
        self.assertGreaterEqual(int(notice), 200 - len(whole))

    def test_nor_does_a_terminal_that_is_stuck_or_a_closed_descriptor(self):
        self.write("""rules: {say: {on: {event: say}, then: [log: "${{ trigger.data }}"]}}""")
        screen, terminal = os.openpty()
        for descriptor in (screen, terminal):
            self.addCleanup(os.close, descriptor)
        for redirection in (f"2>{os.ttyname(terminal)}", "<&- >&- 2>&-"):
            with self.subTest(redirection):
                port = lasting_port()
                script = self.folder / "redirect"
                script.write_text(f'#!/bin/sh\nexec "{PROGRAM}" "$@" {redirection}\n')
                script.chmod(0o700)
                server = self.launch(self.run_arguments(f"127.0.0.1:{port}"), program=script)
                server.port = port
                wait_until(lambda: is_listening(port), "the server")
                for number in range(300):
                    server.call("event/say", "x" * 300)
                self.assertIn("/dev/", os.readlink(f"/proc/{server.process.pid}/fd/2"))
                server.stop()
