"""Readings, history and the journal wait in memory for a batch, and nobody who asks for them notices."""

from disks import DiskCase, limit_file_size, read_closed
from harness import wait_until
from past import DevicesCase

HOUSE = """
    variables: {note: {}}
    rules: {high: {when: {test: meter > 3000, for: 1h}, then: [notify: high]}}
"""


class Batches(DevicesCase, DiskCase):
    def setUp(self):
        super().setUp()
        self.serve_devices(HOUSE, {"meter": 50, "door": "OFF"}, [])
        self.save_all()
        self.report("meter", 61)

    def saved(self, key):
        return str(self.query(f"SELECT value FROM state WHERE key = '{key}'"))

    def test_a_clean_stop_loses_none(self):
        self.assertIn('"value":50', self.saved("entity/hub>meter"))
        self.server.stop()
        self.assertIn('"value":61', self.saved("entity/hub>meter"))
        self.assertIn("61", self.entries()[-1])
        self.start_again()
        self.assertEqual(self.server.call("history/meter")["values"][-1][1], 61)
        answer = self.why("meter").stdout
        self.assertIn("from 50 to 61", answer)
        self.assertNotIn("crash", answer)

    def test_why_says_that_a_crash_may_have_lost_some(self):
        self.server.kill()
        self.devices.publish("meter", 50, retain=True)
        self.start_again()
        answer = self.why("meter").stdout
        self.assertNotIn("to 61", answer)
        self.assertIn("a crash or power cut may have lost the five minutes before that", answer)

    def test_a_timer_and_a_switching_do_not_wait(self):
        self.report("meter", 3500)
        wait_until(lambda: '"value":3500' in self.saved("entity/hub>meter"), "the reading that began the timer")
        self.assertIn('"since"', self.saved("instance/high/"))
        self.report("door", "ON")
        wait_until(lambda: '"value":true' in self.saved("entity/hub>door"), "the door to be saved")

    def test_a_write_takes_the_readings_and_their_entries_with_it(self):
        self.server.set("note", "written")
        self.server.kill()
        self.assertIn('"value":61', self.saved("entity/hub>meter"))
        self.assertIn('"hub>meter","live",61', "".join(self.entries()))

    def test_the_commands_that_read_the_folder_have_the_server_save_first(self):
        done = self.why("meter")
        self.assertEqual(("from 50 to 61" in done.stdout, done.stderr), (True, ""))
        self.report("meter", 62)
        self.command("backup", self.house, "copy.db", "--data", self.data)
        self.assertIn('"value":62', str(read_closed(self.folder / "copy.db", "SELECT value FROM state")))
        self.assertEqual(read_closed(self.folder / "copy.db", "SELECT count(*) FROM fresh_samples"), [(3,)])
        self.assertEqual(list(self.data.glob(".save-*")), [])

    def test_they_warn_if_it_cannot(self):
        limit_file_size(self.server, 0)
        self.assertIn("its last five minutes may be missing", self.why("meter").stderr)
        self.assertEqual(list(self.data.glob(".save-*")), [])
        limit_file_size(self.server, None)
        self.server.stop()
