"""The commands: what they print, and their exit statuses."""

import json
import re
import signal
import socket
import urllib.parse
import xml.etree.ElementTree as ElementTree

from harness import ROOT, Case, in_own_network

COMMANDS = ["run", "check", "entities", "test", "eval", "init", "backup", "schema"]

HOUSE = """
    switches:
      door: {}
      lamp: {}
    variables:
      visits: {initial: 3, description: For people to read.}
    rules:
      light:
        when: door
        then: [turn_on: lamp]
"""
SCENARIOS = """
    scenarios:
      - name: the door lights the lamp
        steps:
          - set: {door: on}
          - expect: lamp
      - name: wrong on <purpose> & "quoted"
        steps:
          - expect: visits < 2
"""


class Usage(Case):
    def test_help_names_every_command_and_each_has_its_own(self):
        overview = self.command("--help").stdout
        self.assertIn("Exit status", overview)
        for name in COMMANDS:
            with self.subTest(name):
                self.assertRegex(overview, rf"(?m)^ +{name} ")
                self.assertIn(f"lamplighter {name}", self.command(name, "--help").stdout)

    def test_version(self):
        self.assertRegex(self.command("--version").stdout, r"^lamplighter \d+\.\d+\.\d+\n$")

    def test_wrong_usage_gives_2_and_says_why_on_stderr(self):
        for line, reason in [("", "Usage"), ("fly", "fly"), ("check", "HOUSE"), ("test", "HOUSE"), ("run", "HOUSE"),
                             ("init", "DIR"), ("eval", "EXPR"), ("eval 1 --jsonl", "--jsonl"),
                             ("backup house", "FILE"), ("check house --fast", "--fast"),
                             ("run house --listen 127.0.0.1", "--listen"),
                             ("run house --listen 127.0.0.1:65536", "--listen")]:
            with self.subTest(line):
                done = self.command(*line.split(), status=2)
                self.assertIn(reason, done.stderr)
                self.assertEqual(done.stdout, "")

    def test_a_missing_house_gives_1_and_makes_nothing(self):
        for arguments in (["check"], ["test"], ["run", "--listen", "127.0.0.1:0"], ["eval", "1", "--house"]):
            with self.subTest(arguments[0]):
                self.assertIn("nowhere", self.command(*arguments, "nowhere", status=1).stderr)
        self.assertEqual(list(self.folder.iterdir()), [])


class Check(Case):
    def test_a_sound_house_as_a_folder_or_a_file(self):
        self.write(HOUSE)
        for path in ("house", "house/house.yaml"):
            done = self.command("check", path)
            self.assertEqual((done.stdout, done.stderr), (f"{path}: fine (1 rule, 2 entities, 1 variable)\n", ""))

    def test_every_error_is_shown_with_place_caret_and_suggestion(self):
        self.write(HOUSE.replace("when: door", "when: dor").replace("turn_on", "trun_on"))
        report = self.command("check", "house", status=1).stderr
        self.assertIn("house.yaml:8:11: error:", report)
        line, caret = re.search(r"(.*when: dor)\n(.*)", report).groups()
        self.assertEqual(caret.index("^"), line.index("dor"))
        for part in ('"door"', '"turn_on"', "2 errors"):
            self.assertIn(part, report)

    def test_one_faulty_house_among_several_gives_1(self):
        self.write("rules: [")
        self.assertIn("fine", self.command("check", "house", ROOT / "examples" / "lights-out", status=1).stdout)


class Scenarios(Case):
    def setUp(self):
        super().setUp()
        self.write(HOUSE)
        self.write(SCENARIOS, "house.test.yaml")

    def test_a_failure_gives_1_and_shows_its_step(self):
        output = self.command("test", "house", status=1).stdout
        for part in ("ok   the door lights the lamp", "FAIL wrong on", "house.test.yaml:8:", "visits < 2",
                     "1 passed, 1 failed"):
            self.assertIn(part, output)

    def test_show_prints_values_and_checks_nothing(self):
        self.write("scenarios: [{name: a look, steps: [show: lamp, set: {door: on}, show: [lamp, visits < 2]]}]",
                   "house.test.yaml")
        self.assertIn("  lamp: false\n  lamp: true\n  visits < 2: false\n", self.command("test", "house").stdout)

    def test_only_chooses_by_name_and_choosing_none_is_a_fault(self):
        self.assertIn("1 passed, 0 failed", self.command("test", "house", "--only", "lights").stdout)
        self.assertIn("no scenario", self.command("test", "house", "--only", "lihgts", status=1).stderr)

    def test_junit(self):
        self.command("test", "house", "--junit", "results.xml", status=1)
        cases = ElementTree.parse(self.folder / "results.xml").iter("testcase")
        failures = {case.get("name"): case.find("failure") for case in cases}
        self.assertIsNone(failures.pop("the door lights the lamp"))
        self.assertEqual(list(failures), ['wrong on <purpose> & "quoted"'])
        self.assertIn("visits < 2", failures.popitem()[1].text)

    def test_a_junit_file_that_cannot_be_written_is_a_fault(self):
        done = self.command("test", "house", "--only", "lights", "--junit", "nowhere/results.xml", status=1)
        self.assertIn("cannot write", done.stderr)

    def test_a_house_without_scenarios_does_not_pass(self):
        (self.house / "house.test.yaml").unlink()
        self.assertIn("no scenarios", self.command("test", "house", status=1).stderr)


class Eval(Case):
    def test_values_are_printed_as_json(self):
        for expression, value in [("each x in 1..3: x * x", [1, 4, 9]), ("-2 + 5", 3),
                                  ("{room: upper('küche')}", {"room": "KÜCHE"})]:
            with self.subTest(expression):
                self.assertEqual(json.loads(self.command("eval", expression).stdout), value)

    def test_an_error_gives_1_with_its_place(self):
        done = self.command("eval", "1 + flor(2.5)", status=1)
        self.assertIn("expression:1:5", done.stderr)
        self.assertIn('"floor"', done.stderr)
        self.assertEqual(done.stdout, "")

    def test_the_names_of_a_house(self):
        self.write(HOUSE)
        self.assertEqual(self.command("eval", "door ? 0 : visits * 2", "--house", "house").stdout, "6\n")

    def test_jsonl_answers_every_line_and_goes_on_after_errors(self):
        lines = ['{"expr": "a + b", "vars": {"a": 1, "b": 2}}', '{"expr": "a +"}', "", "not JSON", "[]",
                 '{"expr": "1", "vars": 2}', '{"expr": "while true: 1"}', '{"expr": "[null, \'last\']"}']
        output = self.command("eval", "--jsonl", stdin="\n".join(lines)).stdout
        first, *errors, last = map(json.loads, output.splitlines())
        self.assertEqual((first, last), ({"value": 3}, {"value": [None, "last"]}))
        self.assertEqual([list(error) for error in errors], [["error"]] * 5)


class Tools(Case):
    def test_init_gives_a_house_that_checks_passes_and_runs(self):
        self.command("init", "house")
        self.assertEqual(self.command("check", "house").stderr, "")
        self.assertIn("2 passed, 0 failed", self.command("test", "house").stdout)
        server = self.start()
        server.perform("motion", "turn_on")
        self.assertEqual(server.call("entity/lamp")["brightness"], 40)

    def test_init_overwrites_nothing(self):
        self.write("description: mine")
        self.assertIn("nothing was written", self.command("init", "house", status=1).stderr)
        self.assertEqual([path.read_text() for path in self.house.iterdir()], ["description: mine"])

    def test_the_schema_is_json_whose_references_resolve(self):
        text = self.command("schema").stdout
        schema = json.loads(text)
        self.assertIn("json-schema.org", schema["$schema"])
        references = set(re.findall(r'"\$ref": *"#/([^/"]+)/([^"]+)"', urllib.parse.unquote(text)))
        self.assertIn("rule", {name for _, name in references})
        self.assertEqual([name for section, name in references if name not in schema[section]], [])

    def test_the_page_of_keys_is_what_the_program_prints(self):
        self.assertEqual(self.command("schema", "--markdown").stdout, (ROOT / "docs" / "keys.md").read_text("utf-8"))


class Run(Case):
    def setUp(self):
        super().setUp()
        self.write(HOUSE)

    def test_a_faulty_house_gives_1_and_no_data_folder(self):
        self.write(HOUSE.replace("when: door", "when: dor"))
        self.assertIn("house.yaml:8:11", self.command("run", *self.run_arguments(), status=1).stderr)
        self.assertFalse(self.data.exists())

    def test_a_busy_port_gives_1_and_says_what_to_do(self):
        with socket.create_server(("127.0.0.1", 0)) as occupant:
            address = f"127.0.0.1:{occupant.getsockname()[1]}"
            report = self.command("run", *self.run_arguments(address), status=1).stderr
        for part in (address, "in use", "--listen"):
            self.assertIn(part, report)

    def test_sigterm_and_sigint_stop_it_cleanly_with_clients_connected(self):
        for how in (signal.SIGTERM, signal.SIGINT):
            server = self.start()
            with self.subTest(how.name), server.connect() as idle, server.connect() as halfway:
                halfway.send("GET /api/v1/ali")
                idle.get("/api/v1/alive")
                idle.reply()
                server.stop(how)
                self.assertRegex(server.log, r"info stopped\n$")
                self.assertEqual(idle.rest(), b"")

    def test_debug_lines_need_verbose(self):
        self.write("rules: {chatter: {on: {event: chat}, then: [log: {message: a detail, level: debug}]}}")
        for flags in ([], ["--verbose"]):
            server = self.start(arguments=self.run_arguments() + flags)
            server.call("event/chat")
            server.stop()
            self.assertEqual("a detail" in server.log, bool(flags))

    @in_own_network
    def test_by_default_it_takes_port_8111_on_loopback_and_saves_in_the_house(self):
        server = self.start(arguments=[self.house])
        self.assertIn("listening on http://127.0.0.1:8111", server.log)
        with server.connect() as wire:
            wire.get("/api/v1/variable/visits/set?value=4")
            wire.reply()
            server.kill()
        self.assertTrue((self.house / ".lamplighter" / "state.db").is_file())
        # The connection that was just cut must not keep the port from being taken again.
        self.assertEqual(self.start(arguments=[self.house]).value("visits"), 4)
