"""What the journal keeps, for how long, and from whom."""

import json
import concurrent.futures
import random
import re
import urllib.parse

from disks import files_in
from harness import bearer, wait_until
from limits import limit
from packed_rows import age_journal
from past import PastCase, told

DAY = 86_400_000
ADMIN, READER = "the-admins-long-token", "the-readers-long-token"


class Caps(PastCase):
    def size_of(self, table):
        return self.query(f"SELECT coalesce(sum(size), 0) FROM {table}")[0][0]

    @limit("Events kept of one name and kind")
    def test_a_chatty_sensor_pushes_out_only_its_own_history(self):
        self.server = self.start("""
            switches: {door: {}, lamp: {}}
            variables: {watts: {initial: 0}}
            rules:
              porch: {when: door and watts < 1, then: [turn_on: lamp]}
              chatter:
                on: {event: chatter}
                then: [repeat: {times: 90, then: [script: watts += 1]}]
            """)
        self.server.perform("door", "turn_on")
        for burst in range(1, 8):
            self.server.call("event/chatter")
            self.assertRegex(self.events("watts?last=1")[0]["text"], f"to {burst * 90}$")
        self.assertEqual(self.why("watts", "--last", 1000).stdout.count("  watts changed from"), 500)
        self.assertEqual(told(self.event("lamp", "changed"))[-1], "door went on, from outside")

    def test_entries_that_are_written_ahead_of_their_commit_are_all_kept_in_order(self):
        self.server = self.start("""
            adapters: {hub: {type: simulated}}
            devices: {lamp: {adapter: hub, initial: off}}
            variables: {next: {initial: 0, persist: false}}
            rules:
              count:
                on: {event: page}
                if: trigger.data.number == next
                then: [script: next += 1, toggle: lamp]
            """)
        # Each page is more than the journal lets wait in memory. The reads of history end a transaction early.
        with concurrent.futures.ThreadPoolExecutor() as threads:
            for number in range(30):
                threads.submit(self.server.call, "history/lamp")
                self.server.call("event/page", {"number": number, "text": "x" * 260_000})
        self.server.kill()
        self.assert_no_difference(sent=30)

    def test_it_keeps_to_its_size_and_the_rest_can_be_replayed(self):
        self.server = self.start("journal: {megabytes: 1}\nswitches: {door: {}}\nvariables: {page: {}}")
        self.server.perform("door", "turn_on")
        for number in range(40):
            self.server.set("page", f"{number} " + random.Random(number).randbytes(40_000).hex())
        self.server.stop()
        self.assertLess(self.size_of("journal") + sum(map(self.size_of, ("stories", "fresh_stories"))), 1_000_000)
        inputs = int(re.match(r"(\d+) inputs .* no difference", self.replay().stdout)[1])
        self.assertIn(inputs, range(5, 40))
        self.assertIn("door went on", self.why("door").stdout)

    def test_what_is_older_than_its_days_is_dropped(self):
        self.write("journal: {days: 3}\nvariables: {old: {}, recent: {}}")
        for name in ("old", "recent"):
            self.server = self.start()
            self.server.set(name, f"{name} value")
            self.server.stop()
            # Two days pass.
            age_journal(self.data / "state.db", 2 * DAY)
        self.server = self.start()
        wait_until(lambda: not self.events("old"), "the old story to go")
        self.assertIn("recent value", self.event("recent", "changed")["text"])
        self.server.stop()
        inputs = "\n".join(line.partition("\t")[0] for page in self.entries() for line in page.split("\n"))
        self.assertIn("recent value", inputs)
        self.assertNotIn("old value", inputs)


class Secrets(PastCase):
    KEY = "sw0rd/fish+0123456789"

    def record(self, pin):
        """A pin is typed, which sends the key to a lock."""
        lock = self.mock()
        self.write(json.dumps({"key": self.KEY, "pin": pin}), "secrets.yaml")
        self.server = self.start("""
            constants: {pin: !secret pin, key: !secret key}
            rules:
              unlock:
                on: {request: /unlock}
                if: trigger.body.pin == pin
                then:
                  - http: {url: "URL/open?key=${{ urlencode(key) }}", headers: {X-Key: !secret key}}
            """.replace("URL", lock.url))
        self.server.request("POST", "/unlock", {"pin": pin}, {"Cookie": "visit=a-private-cookie"})
        self.assertEqual(lock.wait_for_requests(1)[0].headers["X-Key"], self.KEY)
        self.server.stop()

    def test_none_is_on_disk_or_printed_and_replay_is_still_right(self):
        self.record("open-sesame")
        self.assert_no_difference(sent=1)
        printed = self.why("unlock").stdout + self.replay("--export").stdout
        self.edit("== pin", "!= pin")
        printed += self.replay().stdout
        self.assertIn("would not be sent", printed)
        for secret in (self.KEY, urllib.parse.quote(self.KEY, safe=""), "open-sesame", "a-private-cookie"):
            with self.subTest(secret):
                self.assertNotIn(secret, printed)
                self.assertFalse(secret.encode() in self.on_disk())

    def test_a_pin_that_is_part_of_the_time_can_be_changed(self):
        self.server = self.start("switches: {door: {}}")
        pin = str(self.server.perform("door", "turn_on")["changed_at"])[:4]
        self.server.stop()
        self.record(pin)
        self.write(json.dumps({"key": self.KEY, "pin": "0000"}), "secrets.yaml")
        self.assert_no_difference(sent=1)


class Privacy(PastCase):
    def test_private_values_are_for_admins_only(self):
        self.server = self.start(f"""
            access:
              tokens:
                admin: {{token: {ADMIN}, scope: admin}}
                reader: {{token: {READER}, scope: read}}
            switches: {{lamp: {{}}, siren: {{}}, bell: {{}}}}
            variables: {{code: {{initial: 0, private: true}}}}
            rules:
              greet: {{on: {{changed: code}}, then: [turn_on: lamp]}}
              warn: {{on: {{changed: lamp}}, if: code < 100, then: [turn_on: siren]}}
              hidden: {{private: true, when: lamp, then: [turn_on: bell]}}
            """)
        self.assertEqual(self.server.request("POST", "variable/code/set", 47.11, bearer(ADMIN)).status, 200)
        for name in ("lamp", "siren", "bell", "greet", "warn", "lamp?last=9"):
            with self.subTest(name):
                self.assertIn("47.11", self.server.get(f"why/{name}", bearer(ADMIN)).text)
                answer = self.server.get(f"why/{name}", bearer(READER))
                self.assertEqual(answer.status, 200)
                self.assertNotRegex(answer.text, r"47\.11|code|hidden")
        self.assertIn("something private", self.server.get("why/lamp", bearer(READER)).text)
        for name in ("code", "hidden", "cod", "hiden"):
            self.assert_error(reply := self.server.get(f"why/{name}", bearer(READER)), 404)
            self.assertNotRegex(reply.json["error"], "did you mean .(code|hidden)")
        self.assert_error(self.server.request("POST", "replay", {}, bearer(READER)), 403, "admin")


class SwitchedOff(PastCase):
    def test_for_a_house_nothing_is_kept_and_what_there_was_is_dropped(self):
        self.server = self.start("switches: {door: {}}")
        self.server.perform("door", "turn_on")
        self.assertTrue(self.events("door"))
        self.server.stop()
        self.server = self.start("journal: false\nswitches: {door: {}}")
        self.assertIs(self.server.state("door"), True)
        self.server.perform("door", "turn_off")
        self.server.stop()
        self.assertEqual([self.query(f"SELECT size FROM {table}") for table in ("journal", "stories", "fresh_stories")],
                         [[], [], []])
        self.assertNotIn("went", self.why("door").stdout)
        self.assertIn("journal", self.replay(status=1).stderr)

    def test_what_there_was_is_wiped_from_the_disk(self):
        house = "variables: {note: {persist: false}}"
        self.server = self.start(house)
        for number in range(40):
            self.server.set("note", f"an indiscretion, {number} " * 20)
        self.server.stop()
        self.assertIn(b"indiscretion", self.on_disk())
        rows = self.query("SELECT lines FROM journal UNION ALL SELECT CAST(body AS BLOB) FROM fresh_stories")
        self.start(f"journal: false\n{house}").stop()
        left = b"".join(files_in(self.data).values())
        self.assertEqual([each for each in (b"indiscretion", *(row[:100] for row, in rows)) if each in left], [])

    def test_for_a_pack_its_moves_stay_off_the_disk_and_the_house_is_recorded(self):
        self.write("""
            journal: false
            variables: {move: {initial: "", persist: false}}
            rules:
              play: {on: {request: /play}, then: [script: move = trigger.body]}
              hear: {on: {event: whisper}, then: [script: move = trigger.data]}
            """, "game/pack.yaml")
        self.server = self.start("packs: {game: {use: ./game}}\nvariables: {note: {}}")
        for target, move in (("/play", "move by request"), ("variable/game.move/set", "move by write"),
                             ("event/game.whisper", "move by event")):
            self.server.request("POST", target, move)
            self.assertEqual(self.server.value("game.move"), move)
        self.server.set("note", "of the house")
        self.assertEqual(self.events("game.move") + self.events("game.play"), [])
        self.assertIn("of the house", self.event("note", "changed")["text"])
        self.server.stop()
        self.assertEqual(re.findall(rb"move by \w+", self.on_disk()), [])
        self.assert_no_difference(sent=0)
