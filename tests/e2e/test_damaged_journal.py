"""Damage to the journal or the history is told, and costs only the part that is damaged."""

import contextlib
import re
import sqlite3

from disks import PAGE, SECTOR, DiskCase, flip_bit, lose_sector, read_closed

HOUSE = """
    adapters: {hub: {type: simulated}}
    devices: {lamp: {initial: off}}
    switches: {level: {kind: number}}
    variables: {note: {}}
    rules: {blink: {on: {changed: note}, then: [toggle: lamp]}}
"""
NOTES = [f"note {start}.{number}" for start in range(3) for number in range(20)]
NO_STATE_LOST = "The house runs on, and no state is lost."
PAST_LOST = "What could not be read of the journal and the history is lost."


class DamagedPastCase(DiskCase):
    """Begins with a journal of three starts, each of 20 notes."""

    def setUp(self):
        super().setUp()
        self.write(HOUSE)
        for start in range(3):
            server = self.start()
            server.call("entity/level/perform/set?value=12.5")
            for note in NOTES[20 * start:20 * start + 20]:
                server.set("note", note)
            server.stop()
        self.sound = self.data

    def notes_told(self):
        return {re.search(r'to "(.*)"', event["text"])[1] for event in self.events("note?last=200")}

    def find_story_of(self, note):
        (body,), = read_closed(self.database, "SELECT body FROM stories WHERE subject = 'note' "
                                              f"ORDER BY number LIMIT 1 OFFSET {NOTES.index(note)}")
        return self.find_in("stories", body.encode())

    def levels(self):
        return {value for _, value in self.server.call("history/level")["values"]}

    def start_and_repair(self):
        self.server = self.start()
        alert = self.server.wait_for_alert("It has been set aside in damaged-1.")
        self.assertIn(NO_STATE_LOST, alert)
        self.assertEqual((self.server.value("note"), self.server.state("level")), (NOTES[-1], 12.5))
        return alert

    def assert_works_again(self):
        self.server.set("note", "afterwards")
        self.assertIn("afterwards", self.notes_told())
        self.assertEqual(len(self.server.alerts()), 1, self.server.alerts())
        (self.folder / "copy.db").unlink(missing_ok=True)
        self.assertEqual(self.command("backup", self.house, "copy.db", "--data", self.data).stderr, "")
        self.server.stop()
        self.assertEqual(self.set_aside(), ["damaged-1"])
        self.assertEqual(read_closed(self.database, "PRAGMA integrity_check"), [("ok",)])
        self.assertIn("afterwards", self.why("note").stdout)

    def things_replayed(self):
        return int(re.search(r", (\d+) things? sent: no difference\n", self.replay().stdout)[1])


class Journal(DamagedPastCase):
    def test_a_lost_sector_of_entries_costs_them_up_to_the_next_opening(self):
        self.assertEqual(self.things_replayed(), 60)
        lose_sector(self.database, self.find_in("journal", b'"note 1.10"'))
        self.assertIn(PAST_LOST, self.start_and_repair())
        self.assertEqual((self.notes_told(), self.levels()), (set(NOTES), {12.5}))
        self.assert_works_again()
        self.assertIn(self.things_replayed(), range(20 + 20 + 1, 20 + 10 + 20 + 2))

    def test_entries_that_are_missing_without_a_trace_are_a_gap_too(self):
        """A row of zeros has the number 0, so it is pruned as the oldest."""
        with contextlib.closing(sqlite3.connect(self.database)) as database, database:
            database.execute("DELETE FROM journal WHERE lines GLOB '*note 1.1[01]*'")
        flip_bit(self.database, self.find_story_of("note 0.5"))
        self.assertIn(PAST_LOST, self.start_and_repair())
        self.server.stop()
        self.assertEqual(self.things_replayed(), 20 + 10 + 20)

    def test_a_lost_sector_of_stories_costs_those_on_its_page(self):
        at = self.find_story_of("note 1.10")
        page = at - at % PAGE
        on_page = set(re.findall(r'to \\"(note [\d.]+)', self.database.read_bytes()[page:page + PAGE].decode("latin1")))
        lose_sector(self.database, page)
        self.assertIn(PAST_LOST, self.start_and_repair())
        lost = set(NOTES) - self.notes_told()
        self.assertIn("note 1.10", lost)
        self.assertLessEqual(lost, on_page)
        self.assert_works_again()
        self.assertEqual(self.things_replayed(), 61)

    def test_a_wrong_bit_costs_one_story(self):
        flip_bit(self.database, self.find_story_of("note 1.10"))
        self.assertIn(PAST_LOST, self.start_and_repair())
        self.assertEqual(self.notes_told(), set(NOTES) - {"note 1.10"})
        self.assert_works_again()

    def test_any_sector_that_is_lost_is_told(self):
        """A page has its header in its first sector, and fills from its last."""
        for name in ("journal", "stories", "sqlite_autoindex_stories_1", "series", "sqlite_autoindex_series_1",
                     "history"):
            for offset in (0, PAGE - SECTOR):
                with self.subTest(name, offset=offset):
                    self.use_copy_of(self.sound)
                    lose_sector(self.database, self.pages_of(name, "%")[0] + offset)
                    self.start_and_repair()
                    self.assert_works_again()

    def test_the_change_whose_commit_meets_the_damage_is_told(self):
        # A start writes a story too, so the index must have a page for the notes that it does not touch.
        self.server = self.start()
        for level in range(300):
            self.server.call(f"entity/level/perform/set?value={level % 100}")
            if level % 100 == 99:
                self.events("level")  # Has the journal written now.
        self.server.stop()
        indexes = self.pages_of("sqlite_autoindex_stories_1", "%")
        self.server = self.start_and_back_up()
        for page in indexes:
            lose_sector(self.database, page)
        self.server.set("note", "the latest")
        self.server.wait_for_alert(NO_STATE_LOST)
        self.assertEqual(self.notes_told(), {*NOTES, "the latest"})

    def test_a_backup_of_a_damaged_journal_has_the_rest_and_warns(self):
        lose_sector(self.database, self.find_in("journal", b'"note 1.10"'))
        done = self.command("backup", self.house, "copy.db", "--data", self.data)
        self.assertIn("warning: a part of the journal or the history is damaged", done.stderr)
        self.data = self.folder / "restored"
        self.data.mkdir()
        (self.folder / "copy.db").rename(self.database)
        self.server = self.start()
        self.assertEqual((self.server.value("note"), self.notes_told()), (NOTES[-1], set(NOTES)))
        self.assertEqual(self.server.alerts(), [])


class FailedReads(DamagedPastCase):
    """None gives an empty or a partial answer."""

    def test_why_and_replay_on_the_command_line(self):
        harms = {"a wrong bit": flip_bit, "a lost page": lambda file, at: lose_sector(file, at - at % PAGE)}
        for name, harm in harms.items():
            with self.subTest(name):
                self.use_copy_of(self.sound)
                for at in (self.find_story_of(NOTES[-1]), self.find_in("journal", b'"note 1.10"')):
                    harm(self.database, at)
                for done in (self.why("note", status=1), self.replay(status=1), self.replay("--export", status=1)):
                    self.assertEqual(done.stdout, "")
                    self.assertRegex(done.stderr, "error: .*(not as it was written|malformed)")

    def test_over_rest_and_imperihome(self):
        server = self.start_and_back_up()
        for table in ("stories", "history"):
            self.query(f"ALTER TABLE {table} RENAME TO former_{table}")
        self.assert_error(server.get("why/note"), 500, "the journal cannot be read")
        self.assert_error(server.get("history/level"), 500, "the history cannot be read")
        answer = server.call("/iss/devices/level/value/histo/0/9999999999999")
        self.assertIs(answer["success"], False)
        self.assertIn("the history cannot be read", answer["errormsg"])

    def test_a_read_that_meets_damage_has_it_repaired(self):
        self.server = self.start_and_back_up()
        self.assertEqual(self.notes_told(), set(NOTES))
        self.query("UPDATE stories SET body = replace(body, 'note 2.19', 'nose 2.19') WHERE subject = 'note'")
        # The check after the start may still be under way, and come first.
        if (reply := self.server.get("why/note")).status == 200:
            self.assertEqual(self.set_aside(), ["damaged-1"])
        else:
            self.assert_error(reply, 500, "the journal cannot be read: a part of the journal is not as it was written")
        self.assertIn(PAST_LOST, self.server.wait_for_alert(NO_STATE_LOST))
        self.assertEqual(self.notes_told(), set(NOTES[:-1]))
        self.assert_works_again()
