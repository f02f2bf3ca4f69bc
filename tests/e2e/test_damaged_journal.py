"""Damage to the journal or the history is told, and costs only the part that is damaged."""

import random
import re

from disks import PAGE, SECTOR, DiskCase, flip_bit, lose_sector, read_closed
from packed_rows import age_journal, texts_of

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
    """Begins with a journal of three starts, each of 20 notes. Each note has rows of its own, which are not filed."""

    def setUp(self):
        super().setUp()
        self.write(HOUSE)
        self.fill_the_indexed_tables()
        for start in range(3):
            server = self.server = self.start()
            server.call("entity/level/perform/set?value=12.5")
            for note in NOTES[20 * start:20 * start + 20]:
                # So that the entries of one start fill several pages, though they are compressed.
                server.call("event/ballast", random.Random(note).randbytes(400).hex())
                server.set("note", note)
                self.events("note")  # Has its story written.
            server.stop()
        self.sound = self.data

    def fill_the_indexed_tables(self):
        server = self.start()
        server.call("entity/level/perform/set?value=12.5")
        server.stop()
        age_journal(self.database, 7 * 3_600_000)
        self.query("INSERT OR IGNORE INTO series (entity, key) VALUES ('virtual>level', 'state')")
        self.query("INSERT OR IGNORE INTO history SELECT id, 0, unixepoch() * 1000, 12.5 FROM series")

    def page_with(self, note):
        """The id of that page of the journal, and where its bytes are in the file."""
        rows = read_closed(self.database, "SELECT id, lines FROM journal ORDER BY id")
        number, packed = next(row for row, text in zip(rows, texts_of([lines for _, lines in rows]))
                              if f'"{note}"' in text)
        return number, self.find_in("journal", packed, "leaf")

    def notes_told(self):
        return {re.search(r'to "(.*)"', event["text"])[1] for event in self.events("note?last=200")}

    def find_story_of(self, note):
        (body,), = read_closed(self.database, "SELECT body FROM fresh_stories WHERE subject = 'note' "
                                              f"ORDER BY rowid LIMIT 1 OFFSET {NOTES.index(note)}")
        return self.find_in("fresh_stories", body.encode(), "leaf")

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
        lose_sector(self.database, self.page_with("note 1.10")[1])
        self.assertIn(PAST_LOST, self.start_and_repair())
        self.assertEqual((self.notes_told(), self.levels()), (set(NOTES), {12.5}))
        self.assert_works_again()
        self.assertIn(self.things_replayed(), range(20 + 20 + 1, 20 + 10 + 20 + 2))

    def test_entries_that_are_missing_without_a_trace_are_a_gap_too(self):
        """A row of zeros has the number 0, so it is pruned as the oldest."""
        self.query(f"DELETE FROM journal WHERE id = {self.page_with('note 1.10')[0]}")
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
                     "history", "fresh_stories", "fresh_samples"):
            for offset in (0, PAGE - SECTOR):
                with self.subTest(name, offset=offset):
                    self.use_copy_of(self.sound)
                    lose_sector(self.database, self.pages_of(name, "%")[0] + offset)
                    self.start_and_repair()
                    self.assert_works_again()

    def test_the_change_whose_commit_meets_the_damage_is_told(self):
        self.server = self.start_and_back_up()
        self.save_all()
        self.query("PRAGMA wal_checkpoint(TRUNCATE)")
        for page in self.pages_of("journal", "%"):
            lose_sector(self.database, page)
        self.server.set("note", "the latest")
        self.server.wait_for_alert(NO_STATE_LOST)
        self.assertEqual(self.notes_told(), {*NOTES, "the latest"})

    def test_a_backup_of_a_damaged_journal_has_the_rest_and_warns(self):
        lose_sector(self.database, self.page_with("note 1.10")[1])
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
                for at in (self.find_story_of(NOTES[-1]), self.page_with("note 1.10")[1]):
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
        self.query("UPDATE fresh_stories SET body = replace(body, 'note 2.19', 'nose 2.19') WHERE subject = 'note'")
        # The check after the start may still be under way, and come first.
        if (reply := self.server.get("why/note")).status == 200:
            self.assertEqual(self.set_aside(), ["damaged-1"])
        else:
            self.assert_error(reply, 500, "the journal cannot be read: a part of the journal is not as it was written")
        self.assertIn(PAST_LOST, self.server.wait_for_alert(NO_STATE_LOST))
        self.assertEqual(self.notes_told(), set(NOTES[:-1]))
        self.assert_works_again()
