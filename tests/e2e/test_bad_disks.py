"""A full, read-only or slow disk neither stops people switching things nor holds back an alarm."""

import contextlib
import random
import re
import sqlite3
import time

from disks import DiskCase, files_in, limit_file_size, obey_file_modes
from harness import wait_until
from limits import limit

HOUSE = """
    adapters: {hub: {type: simulated}}
    notifiers: {phone: {type: webhook, url: "URL"}}
    devices:
      heater: {initial: on}
      door: {class: lock, initial: off}
    switches: {smoke: {}, lamps: {count: 2}}
    variables:
      note: {initial: hello}
      copy: {initial: hello}
    rules:
      mirror: {on: {changed: note}, then: [script: copy = note]}
      fire: {when: smoke, then: [notify: FIRE]}
      peek: {on: {request: /peek}, then: [respond: "${{ note }}"]}
      poke: {on: {request: /poke}, then: [script: note = 'poked', respond: done]}
"""
TICKING = """
    variables: {ticks: {initial: 0}}
    rules:
      tick:
        on: {start: true}
        then: [repeat: {while: "true", every: 50ms, then: [script: ticks += 1]}]
"""
CANNOT_SAVE = "cannot save to the data folder"
SLOW = "the disk takes more than three seconds to save"


class BadDiskCase(DiskCase):
    def setUp(self):
        super().setUp()
        self.phone = self.mock()
        self.write(HOUSE.replace("URL", self.phone.url))

    def start_and_save(self):
        server = self.start_and_back_up()
        server.set("note", "before")
        return server

    def store_up(self, server):
        return int(re.search(r"(?m)^lamplighter_store_up (\d)$", server.get("/metrics").text)[1])

    def assert_not_saved(self, reply, cause):
        self.assertEqual(reply.status, 202, reply.text)
        self.assertIn(cause, reply.headers["X-Not-Saved"])
        for view in reply.json if isinstance(reply.json, list) else [reply.json]:
            self.assertIs(view["saved"], False)
            self.assertEqual(view["warning"], f"the change was made, but is not saved: {reply.headers['X-Not-Saved']}")

    def wait_for_recovery(self, server):
        wait_until(lambda: set(server.alerts()) <= {"FIRE"}, lambda: f"the end of {server.alerts()}")
        self.assertEqual(self.store_up(server), 1)


class Full(BadDiskCase):
    def test_a_heater_is_turned_off_and_a_door_locked_and_the_reply_says_that_it_is_not_saved(self):
        server = self.start_and_save()
        self.assertEqual((server.state("heater"), server.state("door")), (True, False))
        limit_file_size(server, 0)
        self.assert_not_saved(server.get("entity/heater/perform/turn_off"), CANNOT_SAVE)
        server.wait_for_alert(CANNOT_SAVE)
        self.assert_not_saved(server.get("entity/door/perform/turn_on"), CANNOT_SAVE)
        self.assertEqual((server.state("heater"), server.state("door"), self.store_up(server)), (False, True, 0))
        limit_file_size(server, None)

    def test_every_kind_of_write_is_done_and_is_saved_once_there_is_room(self):
        server = self.start_and_save()
        limit_file_size(server, 0)
        for target in ("variable/note/set?value=meanwhile", "entity/lamps/perform/turn_on", "rule/fire/disable",
                       "event/anything"):
            with self.subTest(target):
                self.assert_not_saved(server.get(target), CANNOT_SAVE)
        limit_file_size(server, None)
        self.wait_for_recovery(server)
        reply = server.get("entity/smoke/perform/turn_on")
        self.assertEqual((reply.status, reply.headers["X-Not-Saved"], "saved" in reply.json), (200, None, False))
        server.kill()
        server = self.start()
        self.assertEqual((server.value("copy"), server.states("lamps"), server.call("rule/fire")["enabled"]),
                         ("meanwhile", [True, True], False))
        self.assertEqual(server.alerts(), [])

    def test_a_rule_s_reply_is_its_own_with_a_header_if_it_wrote(self):
        server = self.start_and_save()
        limit_file_size(server, 0)
        poked, peeked = server.get("/poke"), server.get("/peek")
        self.assertEqual((poked.status, poked.text), (200, "done"))
        self.assertIn(CANNOT_SAVE, poked.headers["X-Not-Saved"])
        self.assertEqual((peeked.status, peeked.text, peeked.headers["X-Not-Saved"]), (200, "poked", None))
        limit_file_size(server, None)

    def test_an_alarm_leaves(self):
        server = self.start_and_save()
        limit_file_size(server, 0)
        self.assert_not_saved(server.get("entity/smoke/perform/turn_on"), CANNOT_SAVE)
        wait_until(lambda: any("FIRE" in request.text for request in self.phone.requests), "the alarm")
        limit_file_size(server, None)

    def test_rules_run_on_until_there_is_room(self):
        self.write(TICKING, "ticking.yaml")
        server = self.start_and_save()
        limit_file_size(server, 0)
        server.wait_for_alert(CANNOT_SAVE)
        ticks = server.value("ticks") + 3
        wait_until(lambda: server.value("ticks") >= ticks, "the rule to run on")

        limit_file_size(server, None)
        self.wait_for_recovery(server)
        server.set("note", "after")
        server.kill()
        server = self.start()
        self.assertEqual((server.value("note"), server.alerts()), ("after", []))
        self.assertGreaterEqual(server.value("ticks"), ticks)

    def test_the_write_that_fills_the_disk_is_not_half_saved_and_is_no_damage(self):
        server = self.start_and_save()
        limit_file_size(server, 200_000)
        noise = random.Random(1).randbytes(150_000).hex()
        self.assert_not_saved(server.request("PUT", "variable/note/set", noise), CANNOT_SAVE)
        server.kill()
        server = self.start()
        self.assertEqual((server.value("note"), server.value("copy")), ("before", "before"))
        self.assertEqual((server.alerts(), self.set_aside()), ([], []))

    def test_stopping_with_changes_unsaved_gives_1_and_spoils_no_backup(self):
        server = self.start_and_save()
        backups = files_in(self.data / "backups")
        limit_file_size(server, 0)
        self.assert_not_saved(server.get("variable/note/set?value=unsaved"), CANNOT_SAVE)
        server.stop(status=1)
        self.assertIn("changes unsaved", server.log)
        self.assertTrue(files_in(self.data / "backups") == backups, "the backups have changed")


class ReadOnly(BadDiskCase):
    def test_the_folder_is_read_and_saving_begins_when_it_can(self):
        self.start_and_save().stop()
        before = files_in(self.data)
        self.data.chmod(0o500)
        server = self.start(preexec_fn=obey_file_modes)
        server.wait_for_alert(CANNOT_SAVE)
        self.assertEqual(server.value("note"), "before")
        self.assert_not_saved(reply := server.get("variable/note/set?value=meanwhile"), CANNOT_SAVE)
        self.assertNotIn(str(self.folder), reply.text + str(server.alerts()))
        self.assertTrue(files_in(self.data) == before, "the files have changed")

        self.data.chmod(0o700)
        self.wait_for_recovery(server)
        server.kill()
        self.assertEqual(self.start().value("note"), "meanwhile")


class Slow(BadDiskCase):
    @contextlib.contextmanager
    def stalled(self):
        """A commit waits up to five seconds for this lock, as it would for a sync."""
        with contextlib.closing(sqlite3.connect(self.database)) as database:
            database.execute("BEGIN IMMEDIATE")
            yield

    @limit("The wait for a slow disk")
    def test_an_alarm_leaves_after_a_second_and_the_reply_and_an_alert_come_after_three(self):
        server = self.start_and_save()
        server.call("why/note")
        with self.stalled(), server.connect() as wire:
            began = time.monotonic()
            wire.get("/api/v1/entity/smoke/perform/turn_on")
            self.assertIn("FIRE", self.phone.wait_for_requests(1)[0].text)
            self.assertGreater(time.monotonic() - began, 0.99)
            self.assertEqual((server.alerts(), self.store_up(server)), (["FIRE"], 1), "it left only with the alert")

            self.assert_not_saved(wire.reply(), SLOW)
            self.assertGreater(time.monotonic() - began, 2.9)
            self.assertCountEqual(server.alerts(), ["FIRE", SLOW])
            self.assertEqual(self.store_up(server), 0)
            # The cause would be another, had it waited for the commit to give up.
            self.assert_not_saved(server.get("entity/heater/perform/turn_off"), SLOW)
            self.assertIs(server.state("heater"), False)

        self.wait_for_recovery(server)
        server.kill()
        server = self.start()
        self.assertEqual((server.state("smoke"), server.alerts()), (True, ["FIRE"]))
        server.stop()
        self.assertEqual(sum("FIRE" in request.text for request in self.phone.requests), 1)

    def test_a_short_pause_is_waited_for_and_raises_no_alert(self):
        server = self.start_and_save()
        with server.connect() as wire:
            with self.stalled():
                wire.get("/api/v1/entity/smoke/perform/turn_on")
                self.phone.wait_for_requests(1)
            self.assertEqual(wire.reply().status, 200)
        server.stop()
        self.assertNotIn(SLOW, server.log)
        self.assertEqual(len(self.phone.requests), 1)

    def test_devices_are_commanded_at_once_and_the_editor_saves(self):
        server = self.start_and_save()
        with server.connect() as wire, self.stalled():
            wire.get("/api/v1/entity/heater/perform/turn_off")
            wait_until(lambda: server.state("heater") is False, "the heater to go off")
            reply = server.request("PUT", "file?path=new.yaml", b"variables: {added: {initial: 7}}",
                                   {"If-None-Match": "*"})
            self.assertEqual(reply.status, 200, reply.text)
            wait_until(lambda: server.get("variable/added").status == 200, "the edit to be loaded")
            self.assertEqual(server.alerts(), [])
