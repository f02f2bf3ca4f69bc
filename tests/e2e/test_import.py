"""`lamplighter import` on folders: what it reads, what it writes, and what it leaves alone.

Whether the rules do what the automations do is tested against Home Assistant itself, in tests/interop.
"""

import json

from harness import ROOT, Case, write_file
from limits import heavy, limit


def automation(alias, action="{action: light.turn_on, entity_id: light.hall}"):
    return f"{{alias: {alias}, triggers: {{trigger: event, event_type: go}}, actions: {action}}}"


def contents(folder):
    return {str(each.relative_to(folder)): each.read_bytes() for each in folder.rglob("*") if each.is_file()}


class ImportCase(Case):
    def give(self, files):
        for name, text in files.items():
            write_file(self.folder / "source" / name, text)

    def run_import(self, files=None, source=None):
        """Gives the report's items by their names."""
        self.give(files or {})
        self.output = self.command("import", "home-assistant", source or self.folder / "source", "--into", self.house,
                                   "--report", self.folder / "report.json").stdout
        self.report = json.loads((self.folder / "report.json").read_text())
        self.assertNotIn("warning", (checked := self.command("check", self.house)).stdout + checked.stderr)
        return {each["name"]: each for each in self.report["items"]}

    def text(self, name="imported/automations.yaml"):
        return (self.house / name).read_text()


class Reading(ImportCase):
    def test_includes_packages_and_anchors(self):
        items = self.run_import({
            "configuration.yaml": """
                homeassistant: {packages: !include_dir_named packages}
                automation: !include automations.yaml
                automation one each: !include_dir_list single
                automation lists: !include_dir_merge_list lists
                script: !include_dir_merge_named scripts
                sensor: !include not_there_and_not_needed.yaml
                """,
            "automations.yaml": f"- &first {automation('First')}\n- {{<<: *first, alias: Second}}",
            "single/deep/third.yaml": automation("Third"),
            "lists/fourth.yaml": f"- {automation('Fourth', '!include ../action.yaml')}",
            "action.yaml": "{service: switch.toggle, entity_id: switch.pump}",
            "packages/fifth.yaml": f"automation: [{automation('Fifth')}]",
            "scripts/all.yaml": "sixth: {sequence: [delay: 1]}"})
        self.assertEqual({name: (each["kind"], each["result"], each["source"], each["file"])
                          for name, each in items.items()}, {
            "First": ("automation", "native", "automations.yaml:1", "imported/automations.yaml"),
            "Second": ("automation", "native", "automations.yaml:2", "imported/automations.yaml"),
            "Third": ("automation", "native", "single/deep/third.yaml:1", "imported/single/deep/third.yaml"),
            "Fourth": ("automation", "native", "lists/fourth.yaml:1", "imported/lists/fourth.yaml"),
            "Fifth": ("automation", "native", "packages/fifth.yaml:1", "imported/packages/fifth.yaml"),
            "sixth": ("script", "native", "scripts/all.yaml:1", "imported/scripts/all.yaml")})
        self.assertIn("hass>switch.pump", self.text("imported/lists/fourth.yaml"))

    def test_what_cannot_be_read_is_reported_and_the_rest_is_imported(self):
        items = self.run_import({
            "configuration.yaml": "automation: !include automations.yaml\nautomation more: !include gone.yaml\n"
                                  "automation bad: !include bad.yaml\nautomation loop: !include loop.yaml",
            "bad.yaml": "- alias: [", "loop.yaml": "!include loop.yaml",
            "automations.yaml": f"- {automation('Fine')}\n- {automation('Part', '!include lost.yaml')}\n"
                                f"- {automation('Odd', '{juggle: 3}')}\n- just words"})
        self.assertEqual([each["result"] for each in items.values()], ["native", "left", "left", "left"])
        self.assertIn("lost.yaml", items["Part"]["reason"])
        self.assertIn("juggle", items["Odd"]["reason"])
        for name in ("gone.yaml", "bad.yaml", "loop.yaml"):
            self.assertIn(name, " ".join(self.report["notes"]))
            self.assertIn(name, self.output)

    def test_the_ids_that_the_hubs_editor_writes(self):
        lamp, door = "a" * 32, "b" * 32
        registry = [{"id": lamp, "entity_id": "light.hall"}, {"id": door, "entity_id": "binary_sensor.door"},
                    {"id": "c", "entity_id": "automation.renamed", "platform": "automation", "unique_id": "17"}]
        items = self.run_import({
            ".storage/core.entity_registry": json.dumps({"data": {"entities": registry}}),
            "automations.yaml": f"""
                - id: "17"
                  alias: Door light
                  triggers: {{trigger: device, domain: binary_sensor, type: opened, device_id: d, entity_id: {door}}}
                  conditions: {{condition: device, domain: light, type: is_off, device_id: d, entity_id: {lamp}}}
                  actions: {{domain: light, type: turn_on, device_id: d, entity_id: {lamp}}}
                """})
        self.assertEqual((items["Door light"]["result"], items["Door light"]["entity_id"]),
                         ("native", "automation.renamed"))
        self.write("""
            scenarios:
              - name: the door turns the light on
                given: {hass>binary_sensor.door: off, hass>light.hall: off}
                steps:
                  - report: {hass>binary_sensor.door: on}
                  - sent: [call: {service: light.turn_on}]
            """, "door.test.yaml")
        self.command("test", self.house)

    def test_two_uses_of_a_blueprint_share_a_pack(self):
        items = self.run_import(source=ROOT / "tests/interop/differential/home")
        self.assertEqual([items[f"{room} from a blueprint"]["rule"] for room in ("Porch", "Cellar")],
                         ["porch_from_a_blueprint.automation", "cellar_from_a_blueprint.automation"])
        self.assertEqual(len(list(self.house.rglob("pack.yaml"))), 1)


class Writing(ImportCase):
    def test_a_secret_goes_only_into_secrets_yaml_and_a_missing_one_disables_its_rule(self):
        self.give({"secrets.yaml": "code: open-sesame\nunused: never-needed"})
        items = self.run_import({"automations.yaml": "\n".join([
            "- " + automation("Known", "{action: a.b, data: {code: !secret code}}"),
            "- " + automation("Read", "[variables: {c: !secret code}, {action: a.b, data: {d: '{{ c | upper }}'}}]"),
            "- " + automation("Missing", "{action: a.b, data: {code: !secret other}}")])})
        self.assertEqual([name for name, text in contents(self.house).items() if b"sesame" in text], ["secrets.yaml"])
        self.assertNotIn("sesame", self.output + json.dumps(self.report))
        self.assertNotIn("never-needed", self.text("secrets.yaml"))
        self.assertEqual((self.house / "secrets.yaml").stat().st_mode & 0o077, 0)
        self.assertIn("The secret other is missing", items["Missing"]["reason"])
        self.assertEqual(self.text().count("\n    enabled: false"), 1)

    def test_a_second_import_renews_only_what_nobody_has_edited(self):
        self.run_import({"configuration.yaml": "automation: !include_dir_list all",
                         "all/one.yaml": automation("One"), "all/two.yaml": automation("Two")})
        edited = self.text("imported/all/one.yaml") + "# Mine.\n"
        (self.house / "imported/all/one.yaml").write_text(edited)
        self.give({"all/one.yaml": automation("One", "{delay: 7}"), "all/two.yaml": automation("Two", "{delay: 7}")})
        source = contents(self.folder / "source")
        items = self.run_import()
        self.assertEqual(self.text("imported/all/one.yaml"), edited)
        self.assertIn("It has changed in Home Assistant since", items["One"]["reason"])
        self.assertIn("delay: 7s", self.text("imported/all/two.yaml"))
        self.assertEqual(contents(self.folder / "source"), source)

    def test_a_rule_keeps_its_name_when_its_automation_gets_another_alias(self):
        registry = [{"id": "a", "entity_id": "automation.hall", "platform": "automation", "unique_id": "1"}]
        self.give({".storage/core.entity_registry": json.dumps({"data": {"entities": registry}})})
        for alias in ("Hall", "Landing"):
            items = self.run_import({"automations.yaml": "- " + automation(f"{alias}, id: '1'")})
            self.assertEqual(items[alias]["rule"], "hall")

    def test_a_house_that_is_there_keeps_its_files_names_and_hub(self):
        own = {"house.yaml": "adapters: {ha: {type: home_assistant, url: 'http://x', token: t}}\n",
               "imported/automations.yaml": "rules: {hall: {on: {start: }, then: [log: mine]}}\n"}
        for name, text in own.items():
            self.write(text, name)
        item = self.run_import({"automations.yaml": "- " + automation("Hall")})["Hall"]
        self.assertEqual({name: self.text(name) for name in own}, own)
        self.assertEqual(item["rule"], "hall_2")
        self.assertIn("replaces: ha>automation.hall", self.text(item["file"]))

    def test_text_stays_text(self):
        odd = "${{ 1 / 0 }} \"quoted\" \\ # \x1b[31m\nnext: line"
        self.run_import({"automations.yaml": json.dumps([{
            "alias": odd, "triggers": {"trigger": "event", "event_type": "go"},
            "actions": {"action": "a.b", "data": {"message": "${name} on: 1"}}}])})
        self.assertNotIn("\x1b", self.output)
        self.write("scenarios: [{name: it is sent as it is, steps: [emit: hass>go, sent: [call: {service: a.b}]]}]",
                   "text.test.yaml")
        self.command("test", self.house)

    def test_the_house_may_not_be_inside_the_source(self):
        self.give({"automations.yaml": "- " + automation("Hall")})
        source = self.folder / "source"
        self.assertIn("cannot be inside",
                      self.command("import", "home-assistant", source, "--into", source / "new", status=1).stderr)
        self.assertEqual(list(contents(source)), ["automations.yaml"])


class Limits(ImportCase):
    @limit("An automation's YAML")
    def test_nesting(self):
        # The file's list, the automation, its action and the data are four.
        def nested(depth):
            return "- " + automation("Deep", f"{{action: a.b, data: {{x: {'[' * (depth - 4)}{']' * (depth - 4)}}}}}")

        self.assertEqual(list(self.run_import({"automations.yaml": nested(100)})), ["Deep"])
        self.assertEqual(list(self.run_import({"automations.yaml": nested(101)})), [])
        self.assertIn("nested more than 100 deep", self.output)

    @heavy
    @limit("An automation's YAML")
    def test_aliases(self):
        def with_values(millions):
            rows = ["a0: &a0 [" + "0, " * 10 + "]", *(f"a{at}: &a{at} [{f'*a{at - 1}, ' * 10}]" for at in range(1, 6))]
            return "\n".join([*rows, f"more: [{'*a5, ' * (millions - 1)}]", f"automation: [{automation('Fine')}]"])

        self.give({"package.yaml": with_values(4)})
        self.assertEqual(list(self.run_import(source=self.folder / "source/package.yaml")), ["Fine"])
        self.give({"package.yaml": with_values(5)})
        self.run_import(source=self.folder / "source/package.yaml")
        self.assertIn("more than 5,000,000 values", self.output)

    @limit("A template that is translated")
    def test_template(self):
        def of_size(alias, size):
            return "- " + automation(alias, f"{{action: a.b, data: {{x: '{{{{ 1 }}}}{'x' * (size - 7)}'}}}}")

        items = self.run_import({"automations.yaml": of_size("At", 16_384) + "\n" + of_size("Past", 16_385)})
        self.assertEqual([each["result"] for each in items.values()], ["native", "assisted"])

    @limit("The start of a back-test")
    def test_backtest(self):
        self.write("adapters: {hass: {type: home_assistant, url: 'http://127.0.0.1:1', token: t}}")
        self.assertIn("cannot talk to", self.command("backtest", self.house, "--since", "90d", status=1).stderr)
        self.assertIn("at most 90 days", self.command("backtest", self.house, "--since", "90d1m", status=1).stderr)
