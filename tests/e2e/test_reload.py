"""Reloading a running house: on a save, on SIGHUP and over REST."""

import signal

from harness import Case, wait_until, write_file

HOUSE = """
    adapters:
      hub: {type: simulated}
    devices:
      lamp: {adapter: hub, initial: off}
    switches:
      armed: {}
      released: {}
    variables:
      edition: {expr: "1"}
      trail: {initial: []}
    rules:
      guard:
        when: armed
        then:
          - script: push(trail, "began")
          - wait: released
          - script: push(trail, "ended")
        finally: [script: "push(trail, 'finally')"]
      poll:
        on: {request: /poll}
        then: [wait: released, respond: answered]
"""
SECOND = HOUSE.replace('"1"', '"2"')
EXTRA = "variables: {extra: {expr: '%d'}}"


class Unedited(Case):
    def test_a_reload_keeps_when_a_rule_last_fired(self):
        server = self.start(HOUSE)
        server.perform("armed", "turn_on")
        fired = server.get("rule/guard").json["last_fired"]
        self.assertIsNotNone(fired)
        server.call("reload")
        self.assertEqual(server.get("rule/guard").json["last_fired"], fired)


class Triggers(Case):
    def wait_for_extra(self, server, value):
        """None stands for no such variable."""
        wait_until(lambda: server.get("variable/extra").json.get("value") == value,
                   lambda: f"extra to be {value}:\n{server.log}")

    def start_unwatched(self):
        """Edits the house through a hard link in another folder, which the server cannot notice."""
        source = self.folder / "elsewhere" / "house.yaml"
        write_file(source, HOUSE)
        self.house.mkdir()
        (self.house / "house.yaml").hardlink_to(source)
        server = self.start()
        source.write_text(SECOND)
        return server

    def test_saving_by_renaming_and_in_place(self):
        server = self.start(HOUSE)
        self.write(SECOND)
        server.wait_for_value("edition", 2)
        (self.house / "house.yaml").write_text(HOUSE)
        server.wait_for_value("edition", 1)

    def test_a_file_in_a_new_folder_is_added_edited_and_removed(self):
        server = self.start(HOUSE)
        for value in (1, 2):
            self.write(EXTRA % value, "rooms/hall/extra.yml")
            self.wait_for_extra(server, value)
        (self.house / "rooms/hall/extra.yml").unlink()
        self.wait_for_extra(server, None)

    def test_a_house_that_is_one_file(self):
        self.write(HOUSE)
        server = self.start(arguments=[self.house / "house.yaml", *self.run_arguments()[1:]])
        self.write(SECOND)
        server.wait_for_value("edition", 2)

    def test_a_house_that_is_one_file_in_the_working_folder(self):
        self.write(HOUSE)
        server = self.start(arguments=["house.yaml", *self.run_arguments()[1:]], cwd=self.house)
        self.write(SECOND)
        server.wait_for_value("edition", 2)

    def test_the_file_of_a_pack(self):
        self.write("variables: {edition: {expr: '1'}}", "../pack/pack.yaml")
        server = self.start("packs: {own: {use: ../pack}}")
        self.write("variables: {edition: {expr: '2'}}", "../pack/pack.yaml")
        server.wait_for_value("own.edition", 2)

    def test_sighup(self):
        server = self.start_unwatched()
        self.assertEqual(server.value("edition"), 1)
        server.process.send_signal(signal.SIGHUP)
        server.wait_for_value("edition", 2)

    def test_rest_answers_once_the_new_house_runs(self):
        server = self.start_unwatched()
        self.assertEqual(server.value("edition"), 1)
        self.assertEqual(server.call("reload"), {"reloaded": True})
        self.assertEqual(server.value("edition"), 2)


class WhileRunning(Case):
    def setUp(self):
        super().setUp()
        self.server = self.start(HOUSE)
        self.server.perform("armed", "turn_on")

    def reload(self, text):
        self.write(text)
        self.server.call("reload")

    def release(self):
        self.server.perform("released", "turn_on")
        return self.server.value("trail")

    def test_an_error_in_one_file_keeps_the_whole_old_house_until_it_is_mended(self):
        self.write("rules: {broken: {when: amred, then: [turn_on: lamp]}}", "more.yaml")
        self.write(SECOND)
        self.server.wait_for_alert("more.yaml:1:24")
        self.assert_error(self.server.get("reload"), 400, '"armed"')
        self.assertEqual(self.server.value("edition"), 1)
        self.assert_error(self.server.get("rule/broken"), 404)

        self.write("rules: {mended: {when: armed, then: [turn_on: lamp]}}", "more.yaml")
        self.server.wait_for_value("edition", 2)
        self.assertEqual((self.server.state("lamp"), self.server.alerts()), (True, []))
        self.assertEqual(self.release(), ["began", "ended", "finally"])

    def test_a_house_whose_files_are_gone_runs_on(self):
        (self.house / "house.yaml").unlink()
        self.assert_error(self.server.get("reload"), 400)
        self.assertEqual(self.release(), ["began", "ended", "finally"])
        self.server.stop()
        self.assertEqual(self.server.log.count("there is no YAML file"), 1)
        self.assertIn("the old one runs on: there is no YAML file", self.server.log)

    def test_unchanged_rules_run_on_among_new_names_and_comments(self):
        self.server.perform("lamp", "turn_on")
        self.reload(SECOND.replace("  armed: {}", "  added: {}\n      armed: {}")
                    .replace("  guard:", "  alarm: {when: added, then: [turn_off: lamp]}\n      guard:  # a comment"))
        self.assertEqual((self.server.value("edition"), self.server.state("lamp")), (2, True))
        self.assertEqual(self.release(), ["began", "ended", "finally"])
        self.assertEqual(self.server.alerts(), [])

    def test_a_waiting_run_follows_the_edit_of_its_rule(self):
        self.reload(HOUSE.replace('"ended"', '"edited"'))
        self.assertEqual((self.release(), self.server.alerts()), (["began", "edited", "finally"], []))

    def test_it_follows_an_edit_made_while_the_server_was_down_likewise(self):
        self.server.kill()
        self.server = self.start(HOUSE.replace('"ended"', '"edited"'))
        self.assertEqual((self.release(), self.server.alerts()), (["began", "edited", "finally"], []))

    def test_a_run_whose_wait_is_edited_away_is_cancelled_with_an_alert_and_its_finally(self):
        self.reload(HOUSE.replace("          - wait: released\n", ""))
        self.server.wait_for_alert("a run of guard was cancelled")
        self.assertEqual(self.release(), ["began", "finally"])

    def test_a_waiting_request_outlives_a_reload(self):
        with self.server.connect() as wire:
            wire.get("/poll")
            self.server.wait_for_runs("poll", 1)
            self.reload(SECOND)
            self.release()
            self.assertEqual(wire.reply().text, "answered")

    def test_a_waiting_request_whose_rule_is_removed_gets_an_error(self):
        with self.server.connect() as wire:
            wire.get("/poll")
            self.server.wait_for_runs("poll", 1)
            self.reload(HOUSE[:HOUSE.index("      poll:")])
            self.assert_error(wire.reply(), 503)
        self.assert_error(self.server.get("/poll"), 404)
