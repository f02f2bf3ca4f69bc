"""The routes behind the editor: reading and saving files, and trying drafts and expressions."""

import concurrent.futures
import json
import pathlib
import select
import stat
import threading
from urllib.parse import quote, urlencode

from harness import PATIENCE, Case, bearer, wait_until, write_file
from limits import limit

HOUSE = """\
switches: {lamp: {}, dial: {kind: number, initial: 4}}
variables:
  visits: {initial: 0}
  trail: {initial: [1], private: true, description: For admins.}
  password: {initial: !secret password, description: For nobody.}
functions:
  double: {parameters: [x], expr: 2 * x}
rules:
  count: {on: {changed: lamp}, then: [script: visits += 1, log: counted]}
"""
SCENARIOS = """\
scenarios:
  - name: a change counts
    steps:
      - set: {lamp: on}
      - show: visits
      - expect: {visits: 1}
"""
SECRETS = "password: swordfish-77\nunused: marlin-88\n"
NEW = {"If-None-Match": "*"}
ANY = {"If-Match": "*"}


def address(path):
    return f"file?path={quote(str(path), safe='')}"


def move(server, path, to):
    return server.request("POST", "file/move?" + urlencode({"path": str(path), "to": str(to)}))


class EditorCase(Case):
    def setUp(self):
        super().setUp()
        self.write(SECRETS, "secrets.yaml")
        self.write(SCENARIOS, "house.test.yaml")
        self.write(HOUSE)

    def contents(self):
        """Every file of the test's folder, the server's data aside."""
        tops = [top for top in self.folder.iterdir() if top != self.data]
        return {str(path.relative_to(self.folder)): path.read_bytes()
                for top in tops for path in (top, *top.rglob("*")) if path.is_file()}

    def save(self, server, path, body):
        return server.request("PUT", address(path), body, {"If-Match": server.get(address(path)).headers["ETag"]})


class Files(EditorCase):
    def test_the_list_has_the_yaml_files_that_may_be_edited(self):
        for name in ("rooms/küche.yml", "notes.txt", ".hidden.yaml", ".git/config.yaml"):
            self.write("{}", name)
        self.assertEqual(self.start().call("files"), [
            {"path": "house.test.yaml", "size": len(SCENARIOS)}, {"path": "house.yaml", "size": len(HOUSE)},
            {"path": "rooms/küche.yml", "size": 2}])

    def test_a_file_is_kept_byte_for_byte_with_its_mode(self):
        (self.house / "house.yaml").chmod(0o640)
        server = self.start()
        for body in (b"\xef\xbb\xbf# caf\xc3\xa9 \t\r\n\r\n" + HOUSE.encode() + b"  ", b"not: [yaml \xe9\0", b""):
            saved = self.save(server, "house.yaml", body)
            read = server.get(address("house.yaml"))
            self.assertEqual((saved.status, read.body, (self.house / "house.yaml").read_bytes()), (200, body, body))
            self.assertEqual(saved.json, {"etag": read.headers["ETag"]})
        self.assertEqual(stat.S_IMODE((self.house / "house.yaml").stat().st_mode), 0o640)
        self.assertEqual(sorted(path.name for path in self.house.iterdir()),
                         ["house.test.yaml", "house.yaml", "secrets.yaml"])

    def test_a_saved_file_takes_effect_also_in_a_new_folder(self):
        server = self.start()
        reply = server.request("PUT", address("rooms/up/attic.yaml"), b"variables: {attic: {initial: 3}}", NEW)
        self.assertEqual(reply.status, 200)
        wait_until(lambda: server.get("variable/attic").status == 200, "the new file to be loaded")
        self.save(server, "rooms/up/attic.yaml", b"variables: {attic: {expr: 4}}")
        server.wait_for_value("attic", 4)

    def test_a_reader_never_finds_half_a_file(self):
        versions = [f"# {letter * 200_000}\nscenarios: []\n".encode() for letter in "ab"]
        file = self.house / "long.test.yaml"
        file.write_bytes(versions[0])
        server = self.start()
        done = threading.Event()

        def read_all_along():
            seen = set()
            while not done.is_set():
                seen.add(file.read_bytes())
            return seen

        with concurrent.futures.ThreadPoolExecutor() as pool, file.open("rb") as opened_before:
            reading = pool.submit(read_all_along)
            try:
                statuses = {self.save(server, file.name, versions[turn % 2]).status for turn in range(1, 6)}
            finally:
                done.set()
            self.assertEqual(statuses, {200})
            self.assertTrue(reading.result() <= set(versions))
            self.assertTrue(opened_before.read() == versions[0])

    def test_an_edit_made_elsewhere_is_not_overwritten(self):
        server = self.start()
        tag = server.get(address("house.yaml")).headers["ETag"]
        self.write(HOUSE + "# edited elsewhere\n")
        before = self.contents()
        for path, headers, status in [("house.yaml", {"If-Match": tag}, 412), ("house.yaml", NEW, 412),
                                      ("gone.yaml", {"If-Match": tag}, 412), ("house.yaml", {"If-Match": "x"}, 412),
                                      ("house.yaml", {}, 428), ("new.yaml", {}, 428)]:
            with self.subTest(path, headers=headers):
                self.assert_error(server.request("PUT", address(path), b"{}", headers), status)
        self.assertEqual(self.contents(), before)

    def test_of_several_who_save_the_same_version_one_wins(self):
        server = self.start()
        headers = {"If-Match": "W/" + server.get(address("house.yaml")).headers["ETag"]}
        bodies = [f"{HOUSE}# {number}".encode() for number in range(6)]
        with concurrent.futures.ThreadPoolExecutor(6) as pool:
            statuses = list(pool.map(lambda body: server.request("PUT", address("house.yaml"), body, headers).status,
                                     bodies))
        self.assertEqual(sorted(statuses), [200] + [412] * 5)
        self.assertEqual((self.house / "house.yaml").read_bytes(), bodies[statuses.index(200)])

    def test_no_path_or_link_leads_outside_or_to_the_secrets(self):
        outside = self.folder / "house-next-door"
        write_file(outside / "other.yaml", "# not ours")
        self.write("{}", "rooms/secrets.yaml")
        server = self.start()
        (self.house / "out.yaml").symlink_to(outside / "other.yaml")
        (self.house / "door").symlink_to(outside)
        (self.house / "dangling.yaml").symlink_to(outside / "new.yaml")
        (self.house / "circle.yaml").symlink_to("circle.yaml")
        (self.house / "soft.yaml").symlink_to("secrets.yaml")
        (self.house / "hard.yaml").hardlink_to(self.house / "secrets.yaml")
        (self.house / "folder.yaml").mkdir()
        before = self.contents()
        for path in ("../house-next-door/other.yaml", "../new.yaml", outside / "other.yaml", outside / "new.yaml",
                     "rooms/../../new.yaml", "out.yaml", "door/other.yaml", "door/new.yaml", "door/deep/new.yaml",
                     "dangling.yaml", "circle.yaml", "secrets.yaml", "./secrets.yaml", "rooms/../secrets.yaml",
                     "SECRETS.yaml", "secrets.yml", "secrets.yaml/", "secrets.yaml\0.yaml", "rooms/secrets.yaml",
                     "soft.yaml", "hard.yaml", "folder.yaml", ".hidden.yaml", ".git/new.yaml", "run.sh", "",
                     "lost+found/new.yaml", "secrets.yml/new.yaml", "a/" * 500 + "long.yaml"):
            with self.subTest(str(path)[:40]):
                self.assert_error(server.get(address(path)), 403)
                self.assert_error(server.request("PUT", address(path), b"{}", NEW), 403)
                self.assert_error(server.request("DELETE", address(path), None, ANY), 403)
                self.assert_error(move(server, path, "free.yaml"), 403)
                self.assert_error(move(server, "house.test.yaml", path), 403)
                self.assert_error(server.request("POST", "check", {"files": {str(path): "{}"}}), 403)
        self.assertEqual([file["path"] for file in server.call("files")], ["house.test.yaml", "house.yaml"])
        self.assertEqual(self.contents(), before)

    def test_only_the_version_that_was_seen_is_deleted_and_the_house_follows(self):
        self.write("variables: {attic: {initial: 3}}", "attic.yaml")
        server = self.start()
        stale = server.get(address("attic.yaml")).headers["ETag"]
        self.write("variables: {attic: {initial: 4}}", "attic.yaml")
        before = self.contents()
        for path, headers, status in [("attic.yaml", {"If-Match": stale}, 412), ("attic.yaml", {}, 428),
                                      ("gone.yaml", ANY, 404)]:
            self.assert_error(server.request("DELETE", address(path), None, headers), status)
        self.assertEqual(self.contents(), before)
        fresh = {"If-Match": server.get(address("attic.yaml")).headers["ETag"]}
        self.assertEqual(server.request("DELETE", address("attic.yaml"), None, fresh).json, {"deleted": "attic.yaml"})
        del before["house/attic.yaml"]
        self.assertEqual(self.contents(), before)
        wait_until(lambda: server.get("variable/attic").status == 404, "the variable to go")

    def test_a_moved_file_keeps_its_bytes_and_its_state_and_replaces_nothing(self):
        server = self.start()
        server.set("visits", 7)
        before = self.contents()
        self.assert_error(move(server, "house.yaml", "house.test.yaml"), 409, "house.test.yaml")
        self.assert_error(move(server, "gone.yaml", "new.yaml"), 404, "gone.yaml")
        self.assertEqual(move(server, "house.yaml", "rooms/küche.yml").json, {"path": "rooms/küche.yml"})
        before["house/rooms/küche.yml"] = before.pop("house/house.yaml")
        self.assertEqual(self.contents(), before)
        server.wait_for_log("reloaded the house")
        self.assertEqual((server.value("visits"), server.alerts()), (7, []))

    def test_a_link_is_deleted_without_its_file_and_only_inside_the_house(self):
        (self.house / "alias.test.yaml").symlink_to("house.test.yaml")
        server = self.start()
        (self.folder / "outside").mkdir()
        (self.folder / "outside/back.yaml").symlink_to(self.house / "house.test.yaml")
        (self.house / "door").symlink_to(self.folder / "outside")
        before = self.contents()
        self.assert_error(server.request("DELETE", address("door/back.yaml"), None, ANY), 403)
        self.assert_error(move(server, "alias.test.yaml", "rooms/alias.test.yaml"), 409, "link")
        self.assertEqual(server.request("DELETE", address("alias.test.yaml"), None, ANY).status, 200)
        del before["house/alias.test.yaml"]
        self.assertEqual(self.contents(), before)

    def test_a_link_within_the_house_stays_a_link(self):
        (self.house / "alias.test.yaml").symlink_to("house.test.yaml")
        self.assertEqual(self.save(self.start(), "alias.test.yaml", b"scenarios: []").status, 200)
        self.assertTrue((self.house / "alias.test.yaml").is_symlink())
        self.assertEqual((self.house / "house.test.yaml").read_text(), "scenarios: []")

    def test_a_house_of_one_file_does_not_offer_its_neighbours(self):
        self.write("{}", "neighbour.yaml")
        server = self.start(arguments=["house.yaml", *self.run_arguments()[1:]], cwd=self.house)
        self.assertEqual([file["path"] for file in server.call("files")], ["house.test.yaml", "house.yaml"])
        self.assert_error(server.get(address("neighbour.yaml")), 403)
        self.assert_error(server.request("PUT", address("new.yaml"), b"{}", NEW), 403)
        found, = server.call("check", {"files": {"house.yaml": "rulez: {}"}})["diagnostics"]
        self.assertEqual((found["file"], found["line"]), ("house.yaml", 1))

    def test_a_file_that_is_not_there_or_not_named(self):
        server = self.start()
        self.assert_error(server.get(address("gone.yaml")), 404, "gone.yaml")
        self.assert_error(server.get("file"), 400, "path")

    def test_all_of_it_is_for_admins(self):
        self.write("access: {tokens: {phone: {token: token-of-the-phone, scope: control}}}", "access.yaml")
        server = self.start()
        before = self.contents()
        for method, route in [("GET", "files"), ("GET", address("house.yaml")), ("PUT", address("new.yaml")),
                              ("POST", "check"), ("POST", "test"), ("POST", "replay"), ("POST", "eval"),
                              ("GET", "schema"), ("GET", "names")]:
            body = None if method == "GET" else {"expr": "1"}
            for headers, status in ((bearer("token-of-the-phone"), 403), ({"X-Forwarded-For": "192.0.2.1"}, 401),
                                    ({"Origin": "http://foreign.example"}, 403)):
                with self.subTest(route, headers=headers):
                    self.assert_error(server.request(method, route, body, {**NEW, **headers}), status)
        self.assertEqual(self.contents(), before)


class Drafts(EditorCase):
    def test_check_places_the_errors_of_drafts_and_saves_nothing(self):
        server = self.start()
        before = self.contents()
        self.assertEqual([(each["severity"], each["message"]) for each in server.call("check", {})["diagnostics"]],
                         [("warning", f'"{name}" is never used') for name in ("dial", "double")])
        drafts = {"house.yaml": HOUSE.replace("changed: lamp", "changed: lmap"),
                  "rooms/new.yaml": "variables:\n  a: {expr: b}"}
        found = server.call("check", {"files": drafts})["diagnostics"]
        self.assertEqual([(each["file"], each["line"], each["column"], each["severity"]) for each in found],
                         [("house.yaml", 9, 25, "error"), ("rooms/new.yaml", 2, 13, "error")])
        self.assertIn('"lmap"', found[0]["message"])
        self.assertIn('"lamp"', found[0]["hint"])
        self.assertEqual((self.contents(), server.alerts()), (before, []))

    def test_a_draft_stands_for_its_file_also_where_that_is_read_through_a_link(self):
        self.write("variables: {attic: {}}", "rooms/attic.yaml")
        (self.house / "alias.yaml").symlink_to("rooms/attic.yaml")
        found = self.start().call("check", {"files": {"rooms/attic.yaml": "rulez: {}"}})["diagnostics"]
        self.assertEqual([each["severity"] for each in found if "rulez" in each["message"]], ["error"])

    def test_drafts_stay_out_of_a_pack_beside_a_house_that_is_the_working_folder(self):
        self.write("variables: {edition: {expr: '1'}}", "../pack/pack.yaml")
        self.write("packs: {own: {use: ../pack}}", "packs.yaml")
        server = self.start(arguments=[".", *self.run_arguments()[1:]], cwd=self.house)
        self.assertEqual(server.call("check", {"files": {"house.yaml": HOUSE}}), server.call("check", {}))

    def test_scenarios_run_on_the_drafts_and_not_on_the_live_house(self):
        server = self.start()
        self.assertEqual(server.call("test", {})["results"],
                         [{"file": "house.test.yaml", "line": 2, "name": "a change counts", "failure": "",
                           "shown": "  visits: 1\n"}])
        drafts = {"house.yaml": HOUSE.replace("+= 1", "+= 2"), "new.test.yaml": SCENARIOS.replace("s: 1", "s: 2")}
        old, new = server.call("test", {"files": drafts})["results"]
        self.assertIn("visits", old["failure"])
        self.assertEqual((new["file"], new["failure"]), ("new.test.yaml", ""))
        broken = server.call("test", {"files": {"house.yaml": "rulez: {}"}})
        self.assertEqual((len(broken["diagnostics"]), broken["results"]), (1, []))
        self.assertEqual((server.value("visits"), server.state("lamp")), (0, False))

    def test_a_report_shows_no_secret_not_even_one_that_only_the_draft_uses(self):
        server = self.start()
        failing = "scenarios: [{name: peek, steps: [expect: {password: 1, spare: 1}]}]"
        result, = server.call("test", {"files": {"more.yaml": "variables: {spare: {initial: !secret unused}}",
                                                 "house.test.yaml": failing}})["results"]
        found, = server.call("check", {"files": {"more.yaml": "home: {timezone: !secret unused}"}})["diagnostics"]
        self.assertTrue(result["failure"])
        self.assertNotRegex(json.dumps([result, found]), "swordfish|marlin")

    def test_a_body_of_the_wrong_shape_is_refused(self):
        server = self.start()
        for body in ([], {"files": []}, {"files": {"house.yaml": 1}}, b"{"):
            self.assert_error(server.request("POST", "check", body), 400)

    @limit("Checks and tests of drafts")
    def test_two_endless_drafts_hold_up_only_further_drafts_and_end_with_the_server(self):
        server = self.start()
        body = json.dumps({"files": {"house.test.yaml": """scenarios: [{name: endless, steps: [
            repeat: {times: 1000000, steps: [repeat: {times: 1000000, steps: [advance: 1s]}]}]}]"""}})
        wires = [self.enterContext(server.connect()) for _ in range(3)]
        for wire in wires:
            wire.send(f"POST /api/v1/test HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n{body}")
        answered, _, _ = select.select([wire.socket for wire in wires], [], [], PATIENCE)
        refused, = (wire for wire in wires if wire.socket in answered)
        self.assert_error(refused.reply(), 429)
        server.perform("lamp", "turn_on")
        self.assertEqual(server.value("visits"), 1)

        def checkers():
            found = []
            for file in pathlib.Path("/proc").glob("[0-9]*/cmdline"):
                try:
                    line = file.read_bytes()
                    found += [file] if b"check-draft" in line and bytes(self.house) in line else []
                except OSError:
                    pass
            return found

        wait_until(lambda: len(checkers()) == 2, "two processes")
        server.stop()
        wait_until(lambda: not checkers(), "them to end")


class Scratchpad(EditorCase):
    def test_eval_sees_the_present_state(self):
        server = self.start()
        server.perform("lamp", "turn_on")
        self.assertEqual(server.call("eval", {"expr": "[lamp, double(dial), visits, trail]"}),
                         {"value": [True, 8, 1, [1]], "unknown": False, "word": None, "private": True})
        self.assertEqual(server.call("eval", {"expr": "unknown + 1"}),
                         {"value": None, "unknown": True, "word": "unknown", "private": False})
        self.assertNotIn("swordfish", server.call("eval", {"expr": "password"})["value"])

    def test_eval_changes_nothing(self):
        server = self.start()
        before = server.call("variables"), server.call("entities")
        for expression in ("visits = 5", "push(trail, 2)", "trail[0] = 2", "local t = trail; push(t, 2)",
                           "performAction('lamp', 'turn_on')", "refuse('no')", "alarm(1)"):
            with self.subTest(expression):
                self.assertIn(server.request("POST", "eval", {"expr": expression}).status, (200, 400))
                self.assertEqual((server.call("variables"), server.call("entities")), before)

    def test_eval_explains_its_errors(self):
        server = self.start()
        for body, reason in (({"expr": "lmap"}, 'did you mean "lamp"'), ({"expr": "1 +"}, ""), ({"expr": 1}, "expr")):
            self.assert_error(server.request("POST", "eval", body), 400, reason)
        # One that comes while it runs may quote the house's private variable.
        reply = server.request("POST", "eval", {"expr": "parseJSON('{')"})
        self.assertEqual((reply.status, reply.json["private"]), (400, True))
        self.assertIn("JSON", reply.json["error"])

    def test_names_and_the_schema_serve_completion(self):
        server = self.start()
        names = server.call("names")
        self.assertLessEqual({"abs", "getEntity"}, set(names.pop("builtins")))
        self.assertEqual(names, {"entities": ["dial", "lamp"], "variables": ["password", "trail", "visits"],
                                 "functions": ["double"], "routines": [],
                                 "definitions": [], "records": [], "holds": {}})
        self.assertEqual(server.call("schema"), json.loads(self.command("schema").stdout))
