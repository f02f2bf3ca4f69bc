"""What the server does for set-up and for the forms. tests/browser has the pages themselves."""

import os
import stat
import subprocess
import time

import vera_devices as vera
from harness import ROOT, Case, bearer, in_own_network, wait_until
from limits import limit
from setup_code import setup_code
from vera_simulator import Vera

TOKEN = "a-token-of-the-owner"
ACCESS = f"access: {{tokens: {{owner: {{token: {TOKEN}, scope: admin}}}}}}"


class NewHouse(Case):
    def setUp(self):
        super().setUp()
        self.house.mkdir(exist_ok=True)

    def test_it_stays_new_across_a_restart_and_until_a_file_loads(self):
        self.start().stop()
        server = self.start()
        self.assertEqual((server.call("setup")["needed"], "set-up code" in server.log), (True, False))
        self.write("rulez:")
        server.wait_for_alert("rulez")
        self.assertTrue(server.call("setup")["needed"])
        self.write("switches: {lamp: {}}")
        wait_until(lambda: not server.call("setup")["needed"], "the house")
        (self.house / "house.yaml").unlink()
        server.wait_for_alert("there is no YAML file")
        self.assertEqual((server.call("setup")["needed"], server.state("lamp")), (False, False))

    def test_a_folder_that_has_lost_its_files_does_not_touch_their_state(self):
        house = "switches: {pump: {}}\nrules: {water: {on: {event: go}, then: [turn_on: pump, delay: 1h]}}"
        server = self.start(house)
        server.call("event/go")
        server.stop()
        (self.house / "house.yaml").unlink()
        self.assertIn("has the state of a house", self.command("run", *self.run_arguments(), status=1).stderr)
        server = self.start(house)
        self.assertEqual((server.state("pump"), server.waiting("water")), (True, 1))

    @in_own_network
    def test_beyond_loopback_only_the_code_lets_anybody_in_and_only_until_there_is_a_house(self):
        server = self.start(arguments=self.run_arguments("0.0.0.0:0"))
        code = bearer(setup_code(server))
        self.assertEqual(server.call("setup"), {"needed": True})
        for route in ("secrets", "hub/test"):
            self.assert_error(server.request("POST", route, {}), 401)
        self.assertEqual(server.get("files", {**code, "Host": "pi.example"}).status, 200)
        self.write("switches: {lamp: {}}")
        server.wait_for_log("the house needs tokens")
        self.assertEqual(server.get("files", code).status, 200)
        self.write(ACCESS)
        server.wait_for_log("reloaded the house")
        wait_until(lambda: server.get("files", bearer(TOKEN)).status == 200, "the token")
        self.assert_error(server.get("files", code), 401)
        self.assert_error(server.get("files", {**bearer(TOKEN), "Host": "pi.example"}), 403)

    @in_own_network
    def test_a_vera_is_set_up_and_driven_in_the_browser(self):
        hub = Vera(hurried=True)
        self.addCleanup(hub.close)
        hub.deaf = {vera.PLUG}
        hub.place = {"timezone": "1", "latitude": "52.52", "longitude": "13.40"}
        done = subprocess.run(["node", ROOT / "tests/e2e/vera_page.mjs"], capture_output=True, text=True,
                              env={**os.environ, "VERA_URL": hub.url})
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"\bpass 1\b")
        self.assertEqual([action.device for action in hub.actions], [vera.PLUG])


class Secrets(Case):
    def add(self, value, name="key"):
        return self.server.request("POST", "secrets", {"name": name, "value": value})

    def test_those_that_are_there_stay_however_they_are_written(self):
        self.server = self.start("switches: {lamp: {}}")
        value = 'p"a ${{ss}} #\\\n\u00e9'
        for old in (b"# mine\r\nkey: first\r\n", b"key: first", b"# mine\n{key: first}", b"  key: first\n",
                    b"key: first\n...\n", b"\xef\xbb\xbfkey: first\n"):
            with self.subTest(old):
                (self.house / "secrets.yaml").write_bytes(old)
                self.assertEqual([self.add(each).json["name"] for each in (value, "first", value)],
                                 ["key_2", "key", "key_2"])
                self.assertTrue((self.house / "secrets.yaml").read_bytes().startswith(old))

    def test_a_new_file_is_private_and_kept_out_of_git_and_a_broken_one_is_left_alone(self):
        self.server = self.start("switches: {lamp: {}}")
        self.add("first")
        self.assertEqual(stat.S_IMODE((self.house / "secrets.yaml").stat().st_mode), 0o600)
        self.assertIn("secrets.yaml", (self.house / ".gitignore").read_text())
        self.write("key: [", "secrets.yaml")
        self.assert_error(self.add("second"), 409, "has an error")
        self.assertEqual((self.house / "secrets.yaml").read_text(), "key: [")

    @limit("A secret that a page adds; its name")
    def test_limits(self):
        self.server = self.start("switches: {lamp: {}}")
        self.assertEqual(self.add("x" * 4000, "n" * 100).status, 200)
        self.assert_error(self.add("x" * 4001), 400, "4,000")
        for name in ("n" * 101, "a: b\nc"):
            self.assert_error(self.add("x", name), 400, "100")


class Versions(Case):
    def setUp(self):
        super().setUp()
        self.server = self.start("switches: {lamp: {}}")

    def put(self, text):
        exists = (self.house / "a.test.yaml").exists()
        return self.server.request("PUT", "file?path=a.test.yaml", text.encode(),
                                   {"If-Match" if exists else "If-None-Match": "*"})

    def kept(self, path="a.test.yaml"):
        return [self.server.get(f"file/versions?path={path}&version={each['version']}").text
                for each in self.server.call(f"file/versions?path={path}")]

    def test_they_go_with_a_new_name_and_outlast_the_file(self):
        for text in ("# one", "# two", "# two"):
            self.put(text)
        self.server.request("POST", "file/move?path=a.test.yaml&to=b.test.yaml")
        self.server.request("DELETE", "file?path=b.test.yaml", headers={"If-Match": "*"})
        self.assertEqual((self.kept(), self.kept("b.test.yaml")), ([], ["# two", "# one"]))
        self.assert_error(self.server.get("file/versions?path=secrets.yaml"), 403)
        self.assert_error(self.server.get("file/versions?path=b.test.yaml&version=../../state.db"), 404)

    def test_a_file_is_not_replaced_if_its_version_cannot_be_kept(self):
        self.put("# one")
        (self.data / "versions").write_text("in the way")
        self.assert_error(self.put("# two"), 503, "cannot keep the previous version")
        self.assertEqual((self.house / "a.test.yaml").read_text(), "# one")

    @limit("Earlier versions of one file")
    def test_the_oldest_go(self):
        for number in range(32):
            self.put(f"# {number}")
        self.assertEqual(self.kept(), [f"# {number}" for number in range(30, 0, -1)])


class Forms(Case):
    def test_a_write_that_comes_after_its_time_is_not_carried_out(self):
        server = self.start("switches: {valve: {}}")
        now = int(time.time() * 1000)
        self.assert_error(server.get("entity/valve/perform/turn_on", {"X-Not-After": str(now - 1)}), 408)
        self.assert_error(server.get("entity/valve/perform/turn_on", {"X-Not-After": "soon"}), 400)
        self.assertFalse(server.state("valve"))
        server.get("entity/valve/perform/turn_on", {"X-Not-After": str(now + 600_000)})
        self.assertTrue(server.state("valve"))

    def test_a_preview_starts_from_the_present_and_changes_nothing(self):
        server = self.start("""
            switches: {guests: {}, brief: {persist: false}, lamp: {}}
            rules: {standing: {when: guests, then: [notify: Hello]}}
            """)
        for name in ("guests", "brief"):
            server.perform(name, "turn_on")
        draft = {"files": {"more.yaml": "rules: {fresh: {when: guests and brief, then: [turn_on: lamp]}}"}}
        self.assertEqual(server.call("preview", draft)["preview"],
                         ["fresh fired, with guests on and brief on", "lamp went on"])
        self.assertFalse(server.state("lamp"))

    def test_only_an_admin_sees_what_may_be_a_password(self):
        self.write("hook: a-secret-path", "secrets.yaml")
        server = self.start(f"""
            access: {{tokens: {{owner: {{token: {TOKEN}, scope: admin}}, guest: {{token: x{TOKEN}, scope: read}}}}}}
            variables: {{pin: {{private: true}}}}
            switches: {{lamp: {{kind: dimmer}}, keypad: {{kind: text}}}}
            rules:
              ring:
                on: {{event: ring}}
                then:
                  - http: {{url: "http://127.0.0.1:1/", password: written-out, body: !secret hook}}
                  - delay: 90s
                  - set: {{keypad: "4711", lamp: {{brightness: 40}}, pin: 4711}}
                  - script: pin = 4711
              hidden: {{private: true, on: start, then: [log: Here]}}
            """)
        [then] = server.get("rule/ring/actions", bearer(f"x{TOKEN}")).json
        self.assertEqual([(each["verb"], each["text"]) for each in then["actions"]],
                         [("http", ""), ("delay", "1m30s"), ("set", "keypad; lamp to brightness: 40; pin"),
                          ("script", "")])
        shown = server.get("rule/ring/actions", bearer(TOKEN)).text
        self.assertEqual(("written-out" in shown, "a-secret-path" in shown), (True, False))
        self.assert_error(server.get("rule/hidden/actions", bearer(f"x{TOKEN}")), 404)
        wait_until(lambda: "hidden" in server.get("runs", bearer(TOKEN)).json, "the run")
        self.assertEqual(server.get("runs", bearer(f"x{TOKEN}")).json, {})

    def test_a_key_without_its_colon_is_marked_on_its_own_line(self):
        server = self.start("switches: {a: {}}")
        for rest in ("    reset\n      - turn_off: a\n", "    reset  # later\n\n    mode: queue\n"):
            draft = {"files": {"more.yaml": "rules:\n  r:\n    when: a\n" + rest}}
            [found] = server.call("check", draft)["diagnostics"]
            self.assertEqual((found["line"], found["message"]), (4, "a key needs a colon after it"))
