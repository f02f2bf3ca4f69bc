"""`--last-good`: a server that starts while its house has an error runs the last house that loaded."""

import base64
import contextlib
import shutil
import sqlite3
import stat

from disks import flip_bit, limit_file_size
from harness import Case, bearer, wait_until

HOUSE = """
    switches: {cold: {}, heater: {}}
    variables: {edition: {expr: "1"}}
    keep:
      heater: [{when: cold, state: on}, {state: off}]
"""
SECOND = HOUSE.replace('"1"', '"2"')
BROKEN = HOUSE.replace('"1"', '"3"').replace("when: cold", "when: clod")
FALLEN_BACK = "the house was not loaded, and the last good one runs: "


class LastGoodCase(Case):
    def run_arguments(self, listen="127.0.0.1:0"):
        return [*super().run_arguments(listen), "--last-good"]

    def copied(self):
        with contextlib.closing(sqlite3.connect(self.data / "last-good.db")) as database:
            return dict(database.execute("SELECT path, text FROM files"))

    def assert_does_not_start(self, *texts):
        errors = self.command("run", *self.run_arguments(), status=1).stderr
        for text in texts:
            self.assertIn(text, errors)


class FallingBack(LastGoodCase):
    def test_a_typo_and_a_power_cut_do_not_stop_the_heating(self):
        server = self.start(HOUSE)
        server.perform("cold", "turn_on")
        self.write(SECOND)
        server.wait_for_value("edition", 2)
        self.write(BROKEN)
        server.wait_for_alert("the old one runs on")
        # This is answered after the writes that came before it.
        server.call("why/heater")
        server.kill()

        for _ in range(2):
            server = self.start()
            self.assertEqual((server.value("edition"), server.state("heater")), (2, True))
            alert, = server.alerts()
            self.assertEqual(alert, f'{FALLEN_BACK}house.yaml:4:19: error: unknown name "clod"')
            self.assertIn('did you mean "cold"', server.log)
            server.stop()

        server = self.start()
        server.perform("cold", "turn_off")
        self.assertFalse(server.state("heater"))
        text = server.get("file?path=house.yaml").body.replace(b"clod", b"cold")
        server.request("PUT", "file?path=house.yaml", text, {"If-Match": "*"})
        server.wait_for_value("edition", 3)
        self.assertEqual(server.alerts(), [])
        server.stop()
        self.assertEqual(self.copied(), {"house.yaml": text.decode()})

    def test_whatever_has_become_of_the_files(self):
        def add_a_broken_file():
            self.write("rules: [", "rooms/new.yaml")

        def empty_them():
            for name in ("house.yaml", "rooms/packs.yaml"):
                self.write("", name)

        def break_the_own_pack():
            self.write("variablez: {}", "../pack/pack.yaml")

        def remove_everything():
            shutil.rmtree(self.house)
            shutil.rmtree(self.folder / "pack")

        for harm in (add_a_broken_file, empty_them, break_the_own_pack, remove_everything):
            with self.subTest(harm.__name__):
                shutil.rmtree(self.house, ignore_errors=True)
                self.write("variables: {edition: {expr: '5'}}", "../pack/pack.yaml")
                self.write("packs: {own: {use: ../../pack}, game: {use: lights_out}}", "rooms/packs.yaml")
                self.start(HOUSE).stop()
                self.assertEqual(sorted(self.copied()), ["../pack/pack.yaml", "house.yaml", "rooms/packs.yaml"])
                harm()
                server = self.start()
                server.wait_for_alert(FALLEN_BACK)
                self.assertEqual((server.value("edition"), server.value("own.edition")), (1, 5))
                self.assertEqual(len(server.states("game.cells")), 9)
                server.stop()

    def test_links_that_have_been_made_since_hide_no_part_of_the_copy(self):
        for name, folder in (("a", "rooms"), ("b", "upstairs")):
            self.write(f"variables: {{{name}: {{initial: 1}}}}", f"{folder}/room.yaml")
        self.start(HOUSE).stop()
        shutil.rmtree(self.house / "upstairs")
        (self.house / "upstairs").symlink_to("rooms")
        server = self.start(BROKEN)
        self.assertEqual((server.value("a"), server.value("b")), (1, 1))

    def test_files_that_come_back_are_noticed(self):
        self.house = self.folder / "mounts" / "nas" / "house"
        self.write("variables: {edition: {expr: '5'}}", "../pack/pack.yaml")
        self.write(HOUSE + "    packs: {own: {use: ../pack}}")
        arguments = [f"{self.house}/", *self.run_arguments()[1:]]
        self.start(arguments=arguments).stop()
        away = self.folder / "away"
        for gone, as_link in [(self.house, False), (self.house.parent.parent, False),
                              (self.house.parent / "pack/pack.yaml", False), (self.house.parent / "pack", False),
                              (self.house.parent.parent, True)]:
            with self.subTest(str(gone.relative_to(self.folder)), as_link=as_link):
                gone.rename(away)
                server = self.start(arguments=arguments)
                server.wait_for_alert(FALLEN_BACK)
                gone.symlink_to(away) if as_link else away.rename(gone)
                server.wait_for_log("reloaded the house")
                self.assertEqual(server.alerts(), [])
                server.stop()

    def test_why_answers_for_the_house_that_runs(self):
        server = self.start(HOUSE)
        server.perform("cold", "turn_on")
        server.stop()
        self.write(BROKEN)
        done = self.command("why", "heater", self.house, "--data", self.data)
        self.assertIn("because cold went on", done.stdout)
        self.assertIn("the last good one", done.stderr)

    def test_however_the_house_is_named(self):
        self.write("variables: {edition: {expr: '5'}}", "../pack/pack.yaml")
        packs = f"    packs: {{near: {{use: ../pack}}, far: {{use: {self.folder}/pack}}}}"
        for first, later in [(self.house, "."), ("./", self.house), ("../house/", "../house"),
                             ("house.yaml", self.house / "house.yaml"), (self.house / "house.yaml", "./house.yaml")]:
            with self.subTest(first=first, later=later):
                self.start(HOUSE + packs, [first, *self.run_arguments()[1:]], cwd=self.house).stop()
                server = self.start(BROKEN, [later, *self.run_arguments()[1:]], cwd=self.house)
                self.assertEqual([server.value(name + "edition") for name in ("", "near.", "far.")], [1, 5, 5])
                server.stop()

    def test_an_empty_house_runs_once_the_copy_is_deleted(self):
        self.start(HOUSE).stop()
        server = self.start("")
        server.wait_for_alert("the house is now empty; delete last-good.db and restart")
        server.stop()
        self.assertEqual(server.log.count("the house is now empty"), 1)
        (self.data / "last-good.db").unlink()
        server = self.start()
        self.assertEqual((server.call("entities"), server.alerts()), ([], []))


class DamagedCopy(LastGoodCase):
    def test_the_house_runs_from_the_files_in_the_latest_backup(self):
        harms = {"rubbish": lambda file: file.write_bytes(b"rubbish" * 1000),
                 "emptied": lambda file: file.write_bytes(b""),
                 "a wrong bit, which would load": lambda file: flip_bit(file, file.read_bytes().index(b'"1"') + 1)}
        for name, harm in harms.items():
            with self.subTest(name):
                self.data = self.folder / name
                self.start(HOUSE).stop()
                harm(self.data / "last-good.db")
                server = self.start(BROKEN)
                self.assertEqual(server.value("edition"), 1)
                server.wait_for_alert(FALLEN_BACK)
                server.stop()
                self.assertIn("last-good.db", server.log)

    def test_a_damaged_state_and_a_typo_at_once(self):
        server = self.start(HOUSE)
        server.perform("cold", "turn_on")
        server.stop()
        (self.data / "state.db").write_bytes(b"rubbish" * 1000)
        server = self.start(BROKEN)
        for text in (FALLEN_BACK, "from the backup"):
            server.wait_for_alert(text)
        self.assertEqual((server.value("edition"), server.state("heater")), (1, True))


class Secrets(LastGoodCase):
    HOUSE = """
        constants: {word: !secret word, pin: !secret pin}
        variables: {both: {expr: 'btoa(word + "|" + pin)'}}
    """
    SECRETS = 'word: "sé \\"same\\": #1\\n💡"\npin: 0042\nunused: never-asked-for\n'

    def setUp(self):
        super().setUp()
        self.write(self.SECRETS, "secrets.yaml")
        self.file = self.house / "secrets.yaml"
        server = self.start(self.HOUSE, umask=0)
        self.in_use = self.secrets_of(server)
        self.assertRegex(self.in_use, '^sé "same": #1\n💡[|]0*42$')
        server.stop()

    def secrets_of(self, server):
        """In the open they would be masked."""
        return base64.b64decode(server.value("both")).decode()

    def test_the_last_good_house_starts_whatever_has_become_of_them(self):
        def make_it_a_folder():
            self.file.unlink()
            self.file.mkdir()

        harms = {"a typo in a new line": lambda: self.write(self.SECRETS + 'other: "never closed', "secrets.yaml"),
                 "emptied": lambda: self.file.write_text(""),
                 "zeros": lambda: self.file.write_bytes(bytes(512)),
                 "no map": lambda: self.file.write_text("[word, pin]"),
                 "a key removed": lambda: self.write(self.SECRETS.replace("pin: 0042", ""), "secrets.yaml"),
                 "deleted": self.file.unlink,
                 "gone with the house": lambda: shutil.rmtree(self.house),
                 "a folder": make_it_a_folder}
        for name, harm in harms.items():
            with self.subTest(name):
                self.write(self.HOUSE)
                self.write(self.SECRETS, "secrets.yaml")
                harm()
                for _ in range(2):
                    server = self.start()
                    self.assertEqual(self.secrets_of(server), self.in_use)
                    server.wait_for_alert(FALLEN_BACK)
                    server.stop()
                    self.assertNotRegex(server.log, "sé|never-asked-for")

    def test_once_they_are_mended_the_new_ones_count_and_are_kept(self):
        self.file.unlink()
        server = self.start()
        server.wait_for_alert(FALLEN_BACK)
        self.write("{word: new-word, pin: new-pin}", "secrets.yaml")
        server.wait_for_log("reloaded the house")
        self.assertEqual((self.secrets_of(server), server.alerts()), ("new-word|new-pin", []))
        server.stop()
        self.file.unlink()
        self.assertEqual(self.secrets_of(self.start()), "new-word|new-pin")

    def test_a_token_that_was_replaced_does_not_come_back_with_a_secret_that_is_missing(self):
        old, new = "the-token-that-was-lost", "the-token-that-replaced-it"
        self.write("access: {tokens: {phone: {token: !secret phone, scope: read}}}", "access.yaml")
        self.write(f"{self.SECRETS}phone: {old}", "secrets.yaml")
        self.start().stop()
        self.write(f"phone: {new}", "secrets.yaml")
        server = self.start()
        self.assertEqual([server.get("entities", bearer(token)).status for token in (old, new)], [401, 200])

    def test_their_copy_is_private_and_has_only_those_in_use(self):
        copy = self.data / "last-good.secrets"
        self.assertEqual(stat.S_IMODE(copy.stat().st_mode), 0o600)
        self.assertEqual([line.partition(":")[0] for line in copy.read_text().splitlines()], ['"pin"', '"word"'])
        self.start(HOUSE).stop()
        self.assertFalse(copy.exists())

    def test_without_the_option_they_are_not_copied(self):
        self.data = self.folder / "plain"
        self.start(arguments=self.run_arguments()[:-1]).stop()
        self.assertEqual(sorted(path.name for path in self.data.iterdir()), ["backups", "state.db"])


class NotFallingBack(LastGoodCase):
    def test_without_a_copy(self):
        self.write(BROKEN)
        self.assert_does_not_start("house.yaml:4:19")

    def test_without_the_option_no_copy_is_made_or_used(self):
        self.start(HOUSE, self.run_arguments()[:-1]).stop()
        self.assertFalse((self.data / "last-good.db").exists())
        self.start().stop()
        self.write(BROKEN)
        self.assertIn("house.yaml:4:19", self.command("run", *self.run_arguments()[:-1], status=1).stderr)

    def test_a_damaged_copy_is_named_and_later_replaced(self):
        self.start(HOUSE).stop()
        shutil.rmtree(self.data / "backups")
        (self.data / "last-good.db").write_bytes(b"rubbish" * 1000)
        self.write(BROKEN)
        self.assert_does_not_start("house.yaml:4:19", "last-good.db, cannot be used")
        self.start(SECOND).stop()
        self.assertEqual(self.start(BROKEN).value("edition"), 2)


class TheCopy(LastGoodCase):
    ACCESS = "access: {tokens: {phone: {token: %s, scope: read}}}"

    def test_secrets_are_not_in_it_and_count_as_they_are_now(self):
        old, new = "the-token-that-was-lost", "the-token-that-replaced-it"
        self.write(self.ACCESS % "!secret phone", "access.yaml")
        self.write(f"phone: {old}", "secrets.yaml")
        self.start(HOUSE).stop()
        self.assertNotIn(old.encode(), (self.data / "last-good.db").read_bytes())
        self.write(f"phone: {new}", "secrets.yaml")
        server = self.start(BROKEN)
        self.assertEqual([server.get("entities", bearer(token)).status for token in (old, new)], [401, 200])

    def test_it_is_private_and_keeps_no_trace_of_a_file_that_has_gone(self):
        self.write(self.ACCESS % "a-token-written-in-place", "access.yaml")
        self.start(HOUSE).stop()
        copy = self.data / "last-good.db"
        self.assertEqual(stat.S_IMODE(copy.stat().st_mode), 0o600)
        self.assertIn(b"written-in-place", copy.read_bytes())
        (self.house / "access.yaml").unlink()
        self.start().stop()
        self.assertNotIn(b"written-in-place", copy.read_bytes())

    def test_an_unchanged_house_is_not_written_again(self):
        self.start(HOUSE).stop()
        before = (self.data / "last-good.db").stat().st_mtime_ns
        server = self.start()
        server.call("reload")
        server.stop()
        self.assertEqual((self.data / "last-good.db").stat().st_mtime_ns, before)

    def test_one_that_cannot_be_written_raises_an_alert_until_it_can(self):
        (self.data / "last-good.db").mkdir(parents=True)
        server = self.start(HOUSE)
        server.wait_for_alert("the copy of the last good house is out of date")
        server.perform("cold", "turn_on")
        self.assertTrue(server.state("heater"))
        (self.data / "last-good.db").rmdir()
        server.call("reload")
        wait_until(lambda: not server.alerts(), "the alert to go")
        self.assertEqual(list(self.copied()), ["house.yaml"])

    def test_one_that_found_the_disk_full_is_written_once_there_is_room(self):
        server = self.start(HOUSE)
        server.call("why/heater")
        limit_file_size(server, 0)
        self.write(SECOND)
        for text in ("the copy of the last good house is out of date", "cannot save"):
            server.wait_for_alert(text)
        limit_file_size(server, None)
        wait_until(lambda: not any("last good" in alert for alert in server.alerts()), "the alert to go")
        server.kill()
        self.assertEqual(self.start(BROKEN).value("edition"), 2)
