"""Saved state: restarts, the lock, files that are not its own, and the command `backup`."""

import concurrent.futures
import contextlib
import shutil
import sqlite3
import threading

from disks import DiskCase, files_in
from faulty_home_assistant import TOKEN, FaultyHomeAssistant, compressed
from harness import wait_until

HOUSE = """
    switches:
      lamp: {kind: dimmer}
      passing: {persist: false}
      released: {}
    variables:
      note: {initial: hello}
      copy: {initial: hello}
      scratch: {initial: 0, persist: false}
      trail: {initial: []}
    rules:
      mirror:
        on: {changed: note}
        then: [script: copy = note]
      lit:
        when: lamp
        then:
          - script: push(trail, "lit")
          - wait: released
          - script: push(trail, "released")
      later:
        on: {event: later}
        then: [delay: 50ms, script: "note = 'late'", log: written late]
      peek:
        on: {request: /peek}
        then: [respond: "${{ note }}"]
"""
TICKING = """
    variables:
      ticks: {initial: 0}
    rules:
      tick:
        on: {start: true}
        then: [repeat: {while: "true", every: 50ms, then: [script: ticks += 1]}]
"""


class StoreCase(DiskCase):
    def setUp(self):
        super().setUp()
        self.write(HOUSE)

    def save_a_note(self, note="saved"):
        server = self.start()
        server.set("note", note)
        server.stop()

    def execute(self, sql):
        with contextlib.closing(sqlite3.connect(self.database)) as database:
            database.executescript(sql)


class LargeCommits(StoreCase):
    """A commit of 200 records or more goes to the table `recent`."""

    HOUSE = """
        switches: {dials: {kind: number, initial: 0, count: 300}}
        variables: {note: {}}
        rules:
          turn: {on: {event: turn}, then: [set: {dials: "${{ trigger.data }}"}]}
    """

    def recent_rows(self):
        with contextlib.closing(sqlite3.connect(f"file:{self.database}?mode=ro", uri=True)) as database:
            return database.execute("SELECT count(*) FROM recent").fetchone()[0]

    def test_the_newest_value_of_each_record_survives_a_kill_and_is_in_a_backup(self):
        server = self.start(self.HOUSE)
        server.set("note", "older")
        for value in (1, 2, 3):
            server.call("event/turn", value)
        server.kill()
        self.assertGreaterEqual(self.recent_rows(), 3)
        self.command("backup", self.house, "copy.db", "--data", self.data)
        for _ in ("the database", "its backup"):
            server = self.start()
            self.assertEqual((server.states("dials"), server.value("note")), ([3] * 300, "older"))
            server.kill()
            shutil.copy(self.folder / "copy.db", self.database)

    def test_a_small_commit_empties_the_table_and_is_not_overruled_by_it(self):
        for restarts in (False, True):
            with self.subTest(restarts=restarts):
                server = self.start(self.HOUSE)
                server.call("event/turn", 4 + restarts)
                self.assertGreater(self.recent_rows(), 0)
                if restarts:
                    server.kill()
                    server = self.start()
                server.call("entity/dials.7/perform/set?value=9")
                server.set("note", restarts)
                self.assertEqual(self.recent_rows(), 0)
                server.kill()
                server = self.start()
                self.assertEqual(server.states("dials"), [9 if dial == 7 else 4 + restarts for dial in range(300)])
                server.stop()

    def test_a_row_that_cannot_be_read_is_damage(self):
        self.start(self.HOUSE).stop()
        self.execute("INSERT INTO recent (records) VALUES ('99:cut short')")
        self.assertIn("recent changes cannot be read", self.start().wait_for_alert("set aside in damaged-1"))

    def test_wrong_bytes_in_a_row_costs_that_commit_and_not_the_one_before(self):
        server = self.start_and_back_up(self.HOUSE)
        for value in (1111, 2222):
            server.call("event/turn", value)
        server.kill()
        self.execute("UPDATE recent SET records = CAST(substr(records, 2) || '!' AS BLOB) "
                     "WHERE id = (SELECT max(id) FROM recent)")
        server = self.start()
        self.assertIn("recent changes are not as they were written", server.wait_for_alert("set aside in damaged-1"))
        self.assertEqual(server.states("dials"), [1111] * 300)


class Restarts(StoreCase):
    def test_state_and_waiting_reactions_survive_a_stop_and_a_kill(self):
        note = {"text": "Küche \0 💡", "list": [0.1, None, True, 1e300]}
        for ending in ("stop", "kill"):
            with self.subTest(ending):
                self.data = self.folder / ending
                server = self.start()
                server.call("entity/lamp/perform/set", {"brightness": 30})
                server.perform("passing", "turn_on")
                server.set("scratch", 1)
                server.set("note", note)
                server.call("rule/later/disable")
                getattr(server, ending)()

                server = self.start()
                self.assertEqual(server.value("note"), note)
                self.assertEqual(server.call("entity/lamp")["brightness"], 30)
                self.assertEqual((server.state("passing"), server.value("scratch")), (False, 0))
                self.assertIs(server.call("rule/later")["enabled"], False)
                server.perform("released", "turn_on")
                self.assertEqual(server.value("trail"), ["lit", "released"])

    def test_sigterm_saves_what_nobody_waited_for(self):
        server = self.start()
        server.call("event/later")
        server.wait_for_log("written late")
        server.stop()
        self.assertEqual(self.start().value("note"), "late")

    def test_a_change_that_nobody_waits_for_reaches_the_disk_by_itself(self):
        def is_on_disk():
            with contextlib.closing(sqlite3.connect(f"{self.database.as_uri()}?mode=ro", uri=True)) as database:
                return database.execute("""SELECT 1 FROM state WHERE value LIKE '%"late"%'""").fetchone()

        server = self.start()
        server.call("event/later")
        wait_until(is_on_disk, "the change to be saved")
        server.kill()
        self.assertEqual(self.start().value("note"), "late")

    def test_a_second_process_is_refused_and_the_first_runs_on(self):
        first = self.start()
        self.assertIn("another Lamplighter", self.command("run", *self.run_arguments(), status=1).stderr)
        first.set("note", "first")
        first.kill()
        self.assertEqual(self.start().value("note"), "first")

    def test_only_the_owner_can_read_the_files(self):
        self.start_and_back_up(umask=0).set("note", "private")
        self.assertEqual({path.name: path.stat().st_mode & 0o777 for path in self.data.iterdir()},
                         {"state.db": 0o600, "state.db-wal": 0o600, "state.db-shm": 0o600, "backups": 0o700})

    def test_an_idle_house_writes_nothing_though_it_is_read_and_an_unrecorded_game_is_played(self):
        self.write("""
            journal: false
            variables: {score: {initial: 0, persist: false}}
            rules: {play: {on: {request: /play}, then: [script: score += 1, respond: "${{ score }}"]}}
        """, "arcade/pack.yaml")
        self.write("packs: {arcade: ./arcade}", "games.yaml")
        server = self.start()
        server.perform("lamp", "turn_on")
        # A second house is the clock: what the first had to save would be on disk within a second.
        self.write(TICKING, "../clock.yaml")
        clock = self.start(arguments=[self.folder / "clock.yaml", "--listen", "127.0.0.1:0"])
        wait_until(lambda: clock.value("ticks") > 30, "the journal to take the last change")
        before = files_in(self.data)
        server.set("arcade.score", 1)
        for target in ("variables", "entities", "rules", "alerts", "/play"):
            self.assertEqual(server.get(target).status, 200)
        later = clock.value("ticks") + 30
        wait_until(lambda: clock.value("ticks") > later, "a second and a half to pass")
        self.assertTrue(files_in(self.data) == before, "the data folder has changed")


class WhatIsSpared(StoreCase):
    def saved(self):
        with contextlib.closing(sqlite3.connect(f"{self.database.as_uri()}?mode=ro", uri=True)) as database:
            return dict(database.execute("SELECT key, value FROM state"))

    def test_a_device_that_nothing_names_or_reads_is_saved_only_at_the_end(self):
        hub = FaultyHomeAssistant({f"sensor.{name}": compressed("1") for name in ("named", "read", "chatty")})
        self.addCleanup(hub.close)
        server = self.start(f"""
            adapters: {{hass: {{type: home_assistant, url: "{hub.url}", token: {TOKEN}}}}}
            devices: {{named: hass>sensor.named}}
            variables: {{copy: {{expr: 'getEntity("hass>sensor." + suffix)?.state'}}, suffix: {{initial: none}}}}
        """)
        server.set("suffix", "read")
        server.wait_for_value("copy", 1)
        for name in ("chatty", "read", "named"):
            hub.report(f"sensor.{name}", "47.25")

        def holders():
            return {key.partition(".")[2] for key, value in self.saved().items()
                    if key.startswith("entity/") and '"value":47.25' in value}

        wait_until(lambda: server.state("named") == 47.25, "the reports")
        self.save_all()
        self.assertEqual(holders(), {"named", "read"})
        server.stop()
        self.assertEqual(holders(), {"named", "read", "chatty"})

    def test_a_pack_without_a_journal_leaves_no_record(self):
        self.write("""
            journal: false
            switches: {cells: {count: 2, persist: false}}
            variables: {score: {initial: 0, persist: false}, double: {expr: 2 * score}}
            conditions: {idle: {test: score > 0, for: 1h}}
            groups: {lit: {select: entity.state == true}}
            rules: {play: {for_each: cells, when: item, then: [script: score += 1, delay: 1h]}}
        """, "arcade/pack.yaml")
        self.write("packs: {arcade: ./arcade}", "games.yaml")
        server = self.start()
        server.perform("arcade.cells", "turn_on")
        server.set("note", "kept")
        self.assertEqual((server.value("arcade.double"), server.waiting("arcade.play")), (4, 2))
        server.stop()
        self.assertIn("variable/note", self.saved())
        self.assertEqual([key for key in self.saved() if "arcade" in key], [])


class UnusableFiles(StoreCase):
    def assert_refused_and_untouched(self, reason):
        before = files_in(self.data)
        report = self.command("run", *self.run_arguments(), status=1).stderr
        for part in (str(self.database), reason, "left as it is"):
            self.assertIn(part, report)
        self.assertEqual(sorted(files_in(self.data)), sorted(before))
        self.assertTrue(files_in(self.data) == before, "the files have changed")

    def test_a_database_from_a_newer_version(self):
        self.save_a_note()
        self.execute("PRAGMA user_version = 6")
        self.assert_refused_and_untouched("newer Lamplighter")

    def test_the_database_of_another_program(self):
        self.data.mkdir()
        self.execute("CREATE TABLE recipes (name)")
        self.assert_refused_and_untouched("not Lamplighter's")

    def test_an_unreadable_record_raises_an_alert_and_the_rest_is_kept(self):
        self.save_a_note()
        self.execute("UPDATE state SET value = '{' WHERE key LIKE '%copy'")
        server = self.start()
        server.wait_for_alert("copy")
        self.assertEqual(server.value("note"), "saved")

    def test_a_file_in_place_of_the_folder(self):
        self.data.write_text("mine")
        self.assertIn("not a folder", self.command("run", *self.run_arguments(), status=1).stderr)
        self.assertEqual(self.data.read_text(), "mine")


class BackupCommand(StoreCase):
    def back_up(self, name, status=0):
        return self.command("backup", self.house, name, "--data", self.data, status=status)

    def restore(self, name):
        self.data = self.folder / f"restored-{name}"
        self.data.mkdir()
        shutil.copy(self.folder / name, self.data / "state.db")
        return self.start()

    def test_a_backup_taken_during_writes_holds_one_moment_and_can_be_restored(self):
        server = self.start()
        server.perform("lamp", "turn_on")
        acknowledged = []
        enough = threading.Event()

        def keep_writing():
            while not enough.is_set():
                server.set("note", len(acknowledged))
                acknowledged.append(len(acknowledged))

        earliest = {}
        with concurrent.futures.ThreadPoolExecutor(1) as pool:
            writer = pool.submit(keep_writing)
            try:
                wait_until(lambda: acknowledged, "the first write")
                for name in ("a.db", "b.db", "c.db"):
                    earliest[name] = acknowledged[-1]
                    self.back_up(name)
            finally:
                enough.set()
        writer.result()

        for name, note in earliest.items():
            restored = self.restore(name)
            self.assertGreaterEqual(restored.value("note"), note)
            self.assertEqual(restored.value("copy"), restored.value("note"))
            self.assertEqual(restored.waiting("lit"), 1)
            restored.set("note", "writable")

    def test_a_backup_after_a_crash_has_the_last_write(self):
        server = self.start()
        server.set("note", "last")
        server.kill()
        self.back_up("copy.db")
        self.assertEqual(self.restore("copy.db").value("note"), "last")

    def test_a_backup_put_in_place_after_a_crash_is_not_mixed_with_the_old_log(self):
        self.save_a_note("backed up")
        self.back_up("copy.db")
        server = self.start()
        server.set("note", "newer " * 4000)
        server.kill()
        shutil.copy(self.folder / "copy.db", self.database)
        self.assertEqual(self.start().value("note")[:20], "backed up")

    def test_a_backup_needs_saved_state_and_overwrites_nothing(self):
        self.assertIn("no saved state", self.back_up("copy.db", status=1).stderr)
        self.save_a_note()
        (self.folder / "copy.db").write_text("mine")
        self.assertIn("exists", self.back_up("copy.db", status=1).stderr)
        self.assertEqual((self.folder / "copy.db").read_text(), "mine")
