"""Damaged state is found and set aside whole, and the house runs from the best that is left, with an alert."""

import os
import shutil

from disks import (PAGE, SECTOR, DiskCase, cut_off, files_in, flip_bit, lose_sector, obey_file_modes, overwrite,
                   read_closed)
from harness import wait_until
from limits import limit

NAMES = [f"item{number:02}" for number in range(40)]
HOUSE = """
    switches: {armed: {}, released: {}, heater: {}}
    variables: {note: {initial: unset}, %s}
    rules:
      spare: {when: released, then: [script: note = 'spare fired']}
      heat: {on: {event: heat}, then: [turn_on: heater, wait: released, turn_off: heater]}
""" % ", ".join(f"{name}: {{}}" for name in NAMES)
# They fill several pages.
ITEMS = {name: f"value of {name}, " * 20 for name in NAMES}
SET_ASIDE = "It has been set aside in damaged-1."


class DamageCase(DiskCase):
    """Begins after a clean stop, so the latest backup has all that the database has."""

    house_text = HOUSE

    def setUp(self):
        super().setUp()
        server = self.start(self.house_text)
        server.perform("armed", "turn_on")
        server.call("rule/spare/disable")
        server.call("event/heat")
        for name, value in {**ITEMS, "note": "backed up"}.items():
            server.set(name, value)
        server.stop()
        self.sound = self.data

    @property
    def log_file(self):
        return self.data / "state.db-wal"

    def items(self, server):
        return {each["name"]: each["value"] for each in server.call("variables") if each["name"] in ITEMS}

    def assert_runs(self, server, note="backed up"):
        self.assertEqual((server.value("note"), self.items(server)), (note, ITEMS))
        self.assertEqual((server.state("armed"), server.state("heater"), server.waiting("heat")), (True, True, 1))
        self.assertIs(server.call("rule/spare")["enabled"], False)

    def assert_recovers(self, note="backed up"):
        """Starts on the damaged files, checks that they are kept and that saving works, and returns the alert."""
        damaged = {path.name: path.read_bytes() for path in (self.database, self.log_file) if path.exists()}
        server = self.start()
        alert = server.wait_for_alert("state.db was damaged")
        self.assertEqual(server.alerts(), [alert])
        self.assert_runs(server, note)
        self.assertEqual(self.set_aside(), ["damaged-1"] * bool(damaged))
        self.assertEqual(SET_ASIDE in alert, bool(damaged), alert)
        for name, content in damaged.items():
            self.assertTrue((self.data / "damaged-1" / name).read_bytes() == content, f"{name} is not kept whole")

        server.set("note", "saved again")
        server.kill()
        server = self.start()
        self.assert_runs(server, "saved again")
        self.assertEqual(server.alerts(), [alert])
        server.stop()
        self.assertEqual(self.set_aside(), ["damaged-1"] * bool(damaged))
        return alert

    def from_latest_backup(self):
        return f"The house runs from the backup {self.backups()[-1].name}; what changed after that is lost."

    def crash(self):
        """Leaves 30 commits in the log that no backup has."""
        server = self.start_and_back_up()
        for number in range(1, 31):
            server.set("note", f"number {number}")
        server.kill()


class LostPages(DamageCase):
    def test_the_last_page_is_cut_off(self):
        cut_off(self.database, PAGE)
        self.assertIn("lost", self.assert_recovers())

    def test_whatever_has_become_of_the_file(self):
        size = self.database.stat().st_size
        harms = {"emptied": lambda file: os.truncate(file, 0),
                 "deleted": lambda file: file.unlink(),
                 "cut to its first page": lambda file: os.truncate(file, PAGE),
                 "cut within its header": lambda file: os.truncate(file, 1),
                 "all zeros": lambda file: file.write_bytes(bytes(size)),
                 "no database": lambda file: file.write_text("some text\n" * 500),
                 "its first sector lost": lambda file: lose_sector(file, 0)}
        for name, harm in harms.items():
            with self.subTest(name):
                self.use_copy_of(self.sound)
                account = self.from_latest_backup()
                harm(self.database)
                self.assertIn(account, self.assert_recovers())

    def test_any_page_of_the_state(self):
        pages = self.pages_of("state", "%")
        self.assertGreater(len(pages), 4)
        for page in pages:
            with self.subTest(page=page // PAGE):
                self.use_copy_of(self.sound)
                latest = self.backups()[-1].name
                overwrite(self.database, page, b"\xAA" * PAGE)
                self.assertIn(f"the backup {latest}", self.assert_recovers())

    def test_a_waiting_run_goes_on_from_the_backup(self):
        self.database.unlink()
        server = self.start()
        server.perform("released", "turn_on")
        self.assertEqual((server.state("heater"), server.value("note")), (False, "backed up"))

    def test_the_journal_outlasts_the_state(self):
        lose_sector(self.database, self.pages_of("state")[0])
        self.assertNotIn("journal", self.assert_recovers())
        self.assertIn("armed went on", self.why("armed").stdout)

    @limit("Damaged databases kept")
    def test_the_latest_five_are_kept(self):
        for number in range(1, 7):
            self.database.write_text(f"rubbish {number}\n" * 100)
            server = self.start()
            server.wait_for_alert(f"set aside in damaged-{number}.")
            server.stop()
            kept = range(max(number - 4, 1), number + 1)
            self.assertEqual(self.set_aside(), [f"damaged-{each}" for each in kept])
        self.assertEqual([(self.data / name / "state.db").read_text()[:9] for name in self.set_aside()],
                         [f"rubbish {each}" for each in kept])


class LostPagesWithoutJournal(DamageCase):
    house_text = "\n    journal: false" + HOUSE

    def test_the_last_page_is_cut_off(self):
        self.assertIn(self.database.stat().st_size - PAGE, self.pages_of("state"))
        latest = self.backups()[-1].name
        cut_off(self.database, PAGE)
        self.assertIn(f"the backup {latest}", self.assert_recovers())


class WrongBytes(DamageCase):
    def test_in_a_value(self):
        flip_bit(self.database, self.find_in("state", b"value of item20"))
        self.assertEqual(read_closed(self.database, "PRAGMA integrity_check"), [("ok",)])
        self.assertIn("a record is not as it was written", self.assert_recovers())

    def test_in_a_key(self):
        flip_bit(self.database, self.find_in("state", b"variable/note") + len("variable/not"))
        self.assertIn("a record is not as it was written", self.assert_recovers())

    def test_in_the_header(self):
        for name, at in {"page size": 17, "write version": 18, "read version": 19, "reserved bytes": 20,
                         "format, far too high": 60, "format, zero": 63, "application": 68}.items():
            with self.subTest(name):
                self.use_copy_of(self.sound)
                flip_bit(self.database, at)
                self.assert_recovers()

    def test_in_the_name_of_a_column(self):
        for text in (b"value TEXT", b"opening INTEGER", b"body TEXT"):
            with self.subTest(text):
                self.use_copy_of(self.sound)
                flip_bit(self.database, self.database.read_bytes().index(text, 0, PAGE))
                self.assert_recovers()

    def test_a_record_that_was_edited_by_hand_is_no_damage(self):
        self.query("UPDATE state SET value = replace(value, 'backed up', 'edited') WHERE key = 'variable/note'")
        server = self.start()
        self.assert_runs(server, "edited")
        self.assertEqual(server.alerts(), [])


class TheLog(DamageCase):
    """SQLite itself takes a damaged log for a short one, and says nothing."""

    LOST = "the latest changes in its log are lost"

    def test_its_start_or_all_of_it_is_lost(self):
        self.crash()
        harms = {"its first sector lost": lambda file: lose_sector(file, 0),
                 "its first page wrong": lambda file: flip_bit(file, 2 * SECTOR),
                 "emptied": lambda file: os.truncate(file, 0),
                 "deleted": lambda file: file.unlink()}
        for name, harm in harms.items():
            with self.subTest(name):
                self.use_copy_of(self.sound)
                harm(self.log_file)
                server = self.start()
                self.assertIn(self.LOST, server.wait_for_alert(SET_ASIDE))
                self.assert_runs(server)
                server.stop()

    def test_what_comes_before_the_damage_is_kept(self):
        self.crash()
        at = self.log_file.read_bytes().index(b'"number 20"')

        def flip_and_lose_the_index(file):
            flip_bit(file, at)
            (self.data / "state.db-shm").unlink()

        for name, harm in {"a wrong bit": lambda file: flip_bit(file, at),
                           "a wrong bit, and no index": flip_and_lose_the_index,
                           "cut short": lambda file: os.truncate(file, at)}.items():
            with self.subTest(name):
                self.use_copy_of(self.sound)
                harm(self.log_file)
                self.assertIn(self.LOST, self.assert_recovers("number 19"))

    def test_a_commit_that_a_power_cut_tore_is_no_damage(self):
        index = self.data / "state.db-shm"
        server = self.start_and_back_up()
        server.set("note", "acknowledged")
        server.call("why/note")
        index_before = index.read_bytes()
        server.set("note", "torn")
        server.kill()
        os.truncate(self.log_file, self.log_file.read_bytes().index(b'"torn"'))
        index.write_bytes(index_before)
        server = self.start()
        self.assert_runs(server, "acknowledged")
        self.assertEqual((server.alerts(), self.set_aside()), ([], []))

    def test_a_lost_index_is_no_damage(self):
        self.crash()
        (self.data / "state.db-shm").unlink()
        server = self.start()
        self.assert_runs(server, "number 30")
        self.assertEqual((server.alerts(), self.set_aside()), ([], []))

    def test_it_is_set_aside_with_its_database(self):
        self.crash()
        for name, content in {"overwritten": b"\xAA" * self.database.stat().st_size, "emptied": b""}.items():
            with self.subTest(name):
                self.use_copy_of(self.sound)
                self.database.write_bytes(content)
                # The log has the page with the note, but nothing says where that belongs.
                self.assertIn(self.from_latest_backup(), self.assert_recovers())


class TheBestThatIsLeft(DamageCase):
    def get_ahead_of_the_backups(self):
        kept = self.folder / "backups"
        shutil.copytree(self.data / "backups", kept)
        server = self.start()
        server.set("note", "newer")
        server.set("item20", "newer, and damaged")
        server.stop()
        shutil.rmtree(self.data / "backups")
        kept.rename(self.data / "backups")

    def test_sound_records_are_newer_than_the_backup_and_it_fills_the_gap(self):
        self.get_ahead_of_the_backups()
        account = f"from what could be read of it; the rest is as it was in the backup {self.backups()[-1].name}."
        flip_bit(self.database, self.find_in("state", b"newer, and damaged"))
        self.assertIn(account, self.assert_recovers("newer"))

    def test_a_damaged_backup_is_passed_over(self):
        self.start().stop()
        *_, earlier, latest = self.backups()
        for name, harm in {"a wrong bit": lambda file: flip_bit(file, file.read_bytes().index(b"value of item20")),
                           "cut short": lambda file: cut_off(file, PAGE),
                           "emptied": lambda file: os.truncate(file, 0),
                           "deleted": lambda file: file.unlink()}.items():
            with self.subTest(name):
                self.use_copy_of(self.sound)
                harm(self.data / "backups" / latest.name / "state.db")
                self.database.unlink()
                self.assertIn(f"from the backup {earlier.name};", self.assert_recovers())

    def test_without_a_backup_only_the_damaged_record_is_lost(self):
        shutil.rmtree(self.data / "backups")
        flip_bit(self.database, self.find_in("state", b"value of item20"))
        server = self.start()
        self.assertIn("as there is no backup; the rest is lost", server.wait_for_alert(SET_ASIDE))
        self.assertEqual((server.value("note"), self.items(server)), ("backed up", {**ITEMS, "item20": None}))

    def test_with_nothing_left_the_house_starts_afresh_and_says_so(self):
        shutil.rmtree(self.data / "backups")
        os.truncate(self.database, 0)
        server = self.start()
        self.assertIn("all that was saved is lost", server.wait_for_alert(SET_ASIDE))
        self.assertEqual((server.value("note"), server.state("armed")), ("unset", False))

    def test_a_repair_that_a_power_cut_broke_off_is_finished(self):
        self.get_ahead_of_the_backups()
        self.command("backup", self.house, "repaired.db", "--data", self.data)
        for place in ("state.db", "damaged-1/state.db"):
            with self.subTest(place):
                self.use_copy_of(self.sound)
                self.database.unlink()
                (self.data / place).parent.mkdir(exist_ok=True)
                (self.data / place).write_text("rubbish")
                shutil.copy(self.folder / "repaired.db", self.data / ".state.ready")
                server = self.start()
                server.wait_for_alert("state.db was damaged")
                self.assertEqual((server.value("note"), server.waiting("heat")), ("newer", 1))
                server.stop()
                self.assertEqual((self.data / "damaged-1" / "state.db").read_text(), "rubbish")
                self.assertFalse((self.data / ".state.ready").exists())

    def test_in_a_read_only_folder_the_house_runs_and_the_repair_waits(self):
        self.database.write_text("rubbish\n" * 500)
        before = files_in(self.data)
        self.data.chmod(0o500)
        server = self.start(preexec_fn=obey_file_modes)
        self.assertIn(self.from_latest_backup(), server.wait_for_alert("state.db is damaged"))
        server.wait_for_alert("cannot save")
        self.assert_runs(server)
        self.assertEqual(server.request("PUT", "variable/note/set", "meanwhile").status, 202)
        self.assertTrue(files_in(self.data) == before, "the files have changed")

        self.data.chmod(0o700)
        wait_until(lambda: [SET_ASIDE in alert for alert in server.alerts()] == [True], server.alerts)
        server.kill()
        self.assert_runs(self.start(), "meanwhile")


class WhileItRuns(DamageCase):
    """The engine has the whole state, so none of it need be lost."""

    def test_the_files_are_deleted(self):
        for pattern in ("state.db*", "state.db", "state.db-wal"):
            with self.subTest(pattern):
                self.use_copy_of(self.sound)
                server = self.start_and_back_up()
                server.set("note", "in no backup")
                for file in self.data.glob(pattern):
                    file.unlink()
                server.set("item00", "changed")
                alert = server.wait_for_alert("no state is lost")
                server.set("item00", ITEMS["item00"])
                server.kill()
                server = self.start()
                self.assert_runs(server, "in no backup")
                self.assertEqual(server.alerts(), [alert])
                server.stop()

    def test_they_are_deleted_just_before_a_stop(self):
        server = self.start_and_back_up()
        server.set("note", "in no backup")
        server.call("why/note")
        for file in self.data.glob("state.db*"):
            file.unlink()
        server.stop()
        self.assertIn("no state is lost", server.log)
        self.assert_runs(self.start(), "in no backup")

    def test_the_state_is_overwritten(self):
        pages = self.pages_of("state")
        server = self.start_and_back_up()
        for page in pages:
            overwrite(self.database, page, b"\xAA" * PAGE)
        # It writes to pages that it has not read yet.
        server.set("item20", "changed")
        server.set("item20", ITEMS["item20"])
        self.assertIn("no state is lost", server.wait_for_alert(SET_ASIDE))
        server.set("note", "acknowledged")
        server.kill()
        self.assert_runs(self.start(), "acknowledged")
