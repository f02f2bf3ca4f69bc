"""The backups that a server takes by itself."""

import datetime
import shutil
import stat

from disks import DiskCase, files_in, read_closed
from harness import wait_until
from limits import limit

HOUSE = "switches: {door: {}}\nvariables: {note: {}}\n"


class BackupsCase(DiskCase):
    def setUp(self):
        super().setUp()
        self.write(HOUSE)

    def save(self, note):
        server = self.start_and_back_up()
        server.set("note", note)
        server.stop()

    def numbers(self):
        return [int(backup.name[:6]) for backup in self.backups()]


class Taking(BackupsCase):
    def test_one_is_taken_at_the_start_and_one_at_a_clean_stop(self):
        began = datetime.datetime.now(datetime.UTC).replace(microsecond=0)
        server = self.start_and_back_up()
        server.set("note", "the last word")
        self.assertEqual(self.numbers(), [1])
        server.stop()
        self.assertEqual(self.numbers(), [1, 2])
        self.assertEqual([b"the last word" in (each / "state.db").read_bytes() for each in self.backups()],
                         [False, True])
        for backup in self.backups():
            taken = datetime.datetime.strptime(backup.name[7:], "%Y-%m-%d_%H-%M-%S%z")
            self.assertTrue(began <= taken <= datetime.datetime.now(datetime.UTC), backup.name)

    def test_it_has_the_files_that_run_and_neither_secrets_nor_the_journal(self):
        files = {"house.yaml": HOUSE + "constants: {key: !secret key}\n",
                 "rooms/packs.yaml": "packs: {own: {use: ../../pack}, game: {use: lights_out}}\n",
                 "../pack/pack.yaml": "variables: {size: {}}\n"}
        for name, text in {**files, "secrets.yaml": "key: a-secret-key"}.items():
            self.write(text, name)
        server = self.start()
        server.perform("door", "turn_on")
        self.write("rules: [", "broken.yaml")
        server.wait_for_alert("the old one runs on")
        server.stop()
        latest = self.backups()[-1]
        self.assertEqual(files_in(latest / "house"),
                         {name.replace("..", "outside"): text.encode() for name, text in files.items()})
        self.assertNotIn(b"a-secret-key", b"".join(files_in(latest).values()))
        self.assertEqual(read_closed(latest / "state.db", "SELECT 1 FROM journal UNION SELECT 1 FROM stories"), [])

    def test_a_house_of_one_file_is_kept_under_its_name(self):
        self.start(arguments=[self.house / "house.yaml", *self.run_arguments()[1:]]).stop()
        self.assertEqual(files_in(self.backups()[-1] / "house"), {"house.yaml": HOUSE.encode()})

    def test_only_the_owner_can_read_them(self):
        self.start_and_back_up(umask=0).stop()
        folder = self.data / "backups"
        self.assertEqual(stat.S_IMODE(folder.stat().st_mode), 0o700)
        self.assertEqual({stat.S_IMODE((folder / name).stat().st_mode) for name in files_in(folder)}, {0o600})

    def test_one_that_fails_raises_an_alert_which_the_next_clears(self):
        self.data.mkdir()
        (self.data / "backups").write_text("in the way")
        server = self.start()
        self.assertNotIn(str(self.folder), server.wait_for_alert("no backup was taken: "))
        server.set("note", "saved all the same")
        server.stop()
        (self.data / "backups").unlink()
        server = self.start_and_back_up()
        wait_until(lambda: not server.alerts(), "the alert to go")
        self.assertEqual(server.value("note"), "saved all the same")

    def test_what_a_crash_left_of_one_is_cleared_away(self):
        self.write("variables: {stale: {}}", "../data/backups/.draft/house/stale.yaml")
        self.start_and_back_up().kill()
        backup, = (self.data / "backups").iterdir()
        self.assertEqual(sorted(files_in(backup)), ["house/house.yaml", "state.db"])


class Rotation(BackupsCase):
    def lay_out(self, *dates):
        """Copies of one backup, numbered from 1, as if taken on these dates."""
        self.save("old")
        model = self.backups()[-1].rename(self.folder / "model")
        shutil.rmtree(self.data / "backups")
        for number, date in enumerate(dates, 1):
            shutil.copytree(model, self.data / "backups" / f"{number:06}_{date}_12-00-00Z")

    def take_one(self, expected):
        server = self.start_and_back_up()
        wait_until(lambda: self.numbers() == expected, lambda: f"the backups {expected}, not {self.numbers()}")
        server.kill()

    @limit("Backups kept")
    def test_the_latest_three(self):
        self.lay_out("2020-01-01", "2020-01-01", "2020-01-01")
        self.take_one([2, 3, 4])

    @limit("Backups kept")
    def test_the_last_of_each_of_seven_days(self):
        self.lay_out(*(f"2020-01-0{day}" for day in range(1, 8) for _ in range(2)))
        self.take_one([4, 6, 8, 10, 12, 13, 14, 15])

    def test_a_clock_that_was_ahead_does_not_make_an_old_one_the_latest(self):
        self.lay_out("2099-01-01", "2099-01-01", "2099-01-01")
        self.save("new")
        self.assertEqual(self.numbers(), [3, 4, 5])
        self.database.unlink()
        self.assertEqual(self.start().value("note"), "new")

    def test_what_a_person_put_there_stays(self):
        self.lay_out("2020-01-01", "2020-01-01", "2020-01-01")
        kept = self.backups()[0].rename(self.data / "backups" / "before the move")
        before = files_in(kept)
        self.take_one([2, 3, 4])
        self.assertTrue(files_in(kept) == before, "it has changed")


class RestoringByHand(BackupsCase):
    def test_an_earlier_state_is_copied_over_the_database(self):
        for ending in ("stop", "kill"):
            with self.subTest(ending):
                self.data = self.folder / ending
                self.save("wanted")
                wanted = self.backups()[-1]
                server = self.start_and_back_up()
                server.set("note", "regretted")
                getattr(server, ending)()
                shutil.copy(wanted / "state.db", self.database)
                server = self.start()
                self.assertEqual((server.value("note"), server.alerts()), ("wanted", []))
                server.set("note", "saved again")
                server.kill()
                server = self.start()
                self.assertEqual((server.value("note"), server.alerts()), ("saved again", []))
                server.stop()

    def test_one_backup_is_enough_for_a_new_machine(self):
        self.write("rules: {wait: {on: {event: go}, then: [wait: door, script: note = 'went on']}}", "rooms/hall.yaml")
        server = self.start()
        server.call("event/go")
        server.stop()
        self.data = shutil.copytree(self.backups()[-1], self.folder / "new")
        shutil.rmtree(self.house)
        (self.data / "house").rename(self.house)
        server = self.start()
        server.perform("door", "turn_on")
        self.assertEqual((server.value("note"), server.alerts()), ("went on", []))


class InsideTheHouse(BackupsCase):
    """A data folder there has copies of the house's files in it, which are no part of the house."""

    def test_they_are_not_loaded_listed_or_edited(self):
        for place in ("data", "var/lib/data", "."):
            with self.subTest(place):
                self.house = self.folder / f"house-{len(place)}"
                self.data = self.house / place
                self.write(HOUSE)
                self.save("kept")
                self.command("check", self.house)
                server = self.start_and_back_up()
                server.call("reload")
                self.assertEqual((server.value("note"), server.alerts()), ("kept", []))
                self.assertEqual([file["path"] for file in server.call("files")], ["house.yaml"])
                copy = self.backups()[-1] / "house" / "house.yaml"
                target = f"file?path={copy.relative_to(self.house)}"
                self.assert_error(server.get(target), 403)
                self.assert_error(server.request("PUT", target, b"{}", {"If-Match": "*"}), 403)
                self.assertEqual(copy.read_text(), HOUSE)
                server.stop()
                self.assertEqual(list(files_in(self.backups()[-1] / "house")), ["house.yaml"])

    def test_nor_are_they_loaded_when_the_database_is_gone(self):
        self.data = self.house / "data"
        self.save("kept")
        self.database.unlink()
        server = self.start()
        server.wait_for_alert("it is missing")
        self.assertEqual(server.value("note"), "kept")
