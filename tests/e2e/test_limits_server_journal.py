"""The limits of the history and the journal. test_history.py and test_journal.py have some more."""

import json
import re

from bulk_case import BulkCase
from harness import wait_until
from limits import heavy, limit
from past import PastCase, told

MEBIBYTE = 1 << 20
MINUTE = 60_000
CHAIN = "A chain: links in one step, and in all; results; a line"
ANSWER = "An answer of `why`: the name's own events; rules that write it"
IN_A_SECOND = "Events recorded in one second"
ONE_STEP = "Events in one step; values that `why` shows for one test"


class JournalCase(PastCase):
    def serve_rules(self, rules, variables=(), **sections):
        self.server = self.start(json.dumps(
            {"variables": {name: {"initial": 0} for name in variables}, "rules": rules, **sections}, indent=1))

    def serve_counter(self):
        """The event `count` adds one to `n` as often as its data says, in one step."""
        repeat = {"times": "${{ trigger.data }}", "then": [{"script": "n += 1"}]}
        self.serve_rules({"count": {"on": {"event": "count"}, "then": [{"repeat": repeat}]}}, ["n"])

    def let_a_flood_end(self):
        end = self.server.call("systime")["time"] + 2001
        wait_until(lambda: self.server.call("systime")["time"] > end, "two seconds to pass")

    def counts(self, question):
        return [int(re.search(r"to (\d+)", event["text"])[1]) for event in self.events(question)]


class History(PastCase):
    @limit("Samples of each")
    def test_a_new_sample_takes_the_place_of_the_oldest_in_each_ring(self):
        self.server = self.start("switches: {dial: {kind: number, initial: 0}}")
        now = self.server.call("systime")["time"]
        self.server.stop()
        self.query("DELETE FROM fresh_samples")
        self.query("INSERT OR IGNORE INTO series (entity, key) VALUES ('virtual>dial', 'state')")
        self.query("DELETE FROM history")
        rings = {"minutes": (0, 1440, MINUTE), "quarters": (1440, 2976, 15 * MINUTE)}
        # Both are full, up to the slot before the present one. The layout is that of docs/storage.md.
        rows = [f"((SELECT id FROM series), {first + beat % size}, {beat * length}, 5)"
                for first, size, length in rings.values() for beat in range(now // length - size, now // length)]
        self.query(f"INSERT INTO history (series, slot, at, value) VALUES {', '.join(rows)}")
        self.server = self.start("switches: {dial: {kind: number, initial: 0}, other: {kind: number, initial: 0}}")
        changed_at = self.server.perform("dial", "set?value=7")["changed_at"]
        # A series is filed with one of every 72 batches.
        for turn in range(72):
            self.server.perform("other", f"set?value={turn + 1}")
            self.save_all()
        self.server.stop()

        samples = self.query("SELECT slot, at FROM history JOIN series ON series = id WHERE entity = 'virtual>dial'")
        self.assertEqual(len(samples), 1440 + 2976)
        for name, (first, size, length) in rings.items():
            with self.subTest(name):
                times = {at for slot, at in samples if slot in range(first, first + size)}
                self.assertIn(changed_at, times)
                self.assertNotIn((changed_at // length - size) * length, times)
                self.assertIn((changed_at // length - size + 1) * length, times)


class Settings(JournalCase):
    @limit("`days`; `megabytes`")
    def test_days_and_megabytes(self):
        for setting, reason in (("days: 3651", "3,650 days"), ("megabytes: 2001", "2,?000")):
            self.write(f"journal: {{{setting}}}")
            self.assertRegex(self.command("check", self.house, status=1).stderr, reason)
        self.serve_rules({}, ["n"], journal={"days": 3650, "megabytes": 2000})
        self.server.set("n", 1)
        self.assertEqual(self.counts("n"), [1])

    @limit("`--last`; `last` over REST")
    def test_last(self):
        self.serve_counter()
        for _ in range(3):
            self.server.call("event/count", 70)
            self.events("n")
        self.assertEqual(self.counts("n?last=200"), list(range(11, 211)))
        self.assert_error(self.server.get("why/n?last=201"), 400, "200")
        self.assertEqual(self.why("n", "--last", 10_000).stdout.count("  n changed from"), 210)
        self.assertRegex(self.why("n", "--last", 10_001, status=2).stderr, "10,?000")


class Recording(JournalCase):
    """Asking `why` has what is recorded written."""

    @limit("Events kept of one name and kind")
    def test_events_kept(self):
        self.serve_counter()
        for added, oldest in (*[(100, 0)] * 5, (1, 1)):
            self.server.call("event/count", added)
            self.events("n")
            lines = [line for line in self.why("n", "--last", 1000).stdout.splitlines() if line[0] != " "]
            self.assertIn(f"n changed from {oldest} to", lines[0])
        self.assertEqual(len(lines), 500)

    @limit("Events kept of one name and kind")
    def test_events_kept_of_a_burst(self):
        self.serve_counter()
        self.server.call("event/count", 1201)
        lines = [line for line in self.why("n", "--last", 2000).stdout.splitlines() if line[0] != " "]
        self.assertEqual([int(re.search(r"to (\d+)", line)[1]) for line in lines], list(range(702, 1202)))

    @limit(IN_A_SECOND)
    def test_events_in_all(self):
        # The echo of the lamp's command is a step of its own, which follows at once.
        self.server = self.start("""
            adapters: {hub: {type: simulated}}
            devices: {lamp: {adapter: hub, initial: off}}
            switches: {dials: {kind: number, initial: 0, count: 2000}}
            rules:
              turn:
                on: {event: turn}
                then:
                  - repeat:
                      times: ${{ trigger.data }}
                      as: i
                      then: [set: {"${{ dials[i] }}": "${{ trigger.data }}"}]
                  - toggle: lamp
            """)
        # The firing and the command are two more, so the echo is number 2,000, then 2,001, and then 4.
        for dials, echoes in ((1997, 1), (1998, 1), (1, 2)):
            self.let_a_flood_end()
            self.server.call("event/turn", dials)
            self.assertEqual(sum("lamp went" in event["text"] for event in self.events("lamp?last=20")), echoes, dials)
        self.assertIs(self.server.state("lamp"), True)

    @heavy
    @limit(ONE_STEP)
    def test_events_in_one_step(self):
        self.serve_counter()
        # The event and the firing are the first two.
        self.server.call("event/count", 19_998)
        self.assertEqual(self.counts("n?last=1"), [19_998])
        self.let_a_flood_end()
        self.server.call("event/count", 19_999)
        self.assertEqual((self.counts("n?last=1"), self.server.value("n")), ([2 * 19_998], 2 * 19_998 + 1))

    @limit(ONE_STEP)
    def test_values_told(self):
        names = [f"v{number}" for number in range(9)]
        self.serve_rules({f"of{count}": {"on": {"event": "go"}, "if": " + ".join(names[:count]) + " == 0",
                                         "then": [{"log": "fired"}]} for count in (8, 9)}, names)
        self.server.call("event/go")
        for rule in ("of8", "of9"):
            self.assertRegex(self.event(rule, "fired")["text"], r"\(v0 0, v1 0, .*, v6 0 and v7 0\)$")


class Stories(JournalCase):
    def serve_relay(self, length, pause=()):
        """Each of v0 to v`length` passes its value to the next."""
        self.serve_rules({f"r{at}": {"on": {"changed": f"v{at}"}, "then": [*pause, {"script": f"v{at + 1} = v{at}"}]}
                          for at in range(length)}, [f"v{at}" for at in range(length + 1)])
        self.server.set("v0", 1)
        self.server.wait_for_value(f"v{length}", 1)

    @limit(CHAIN)
    def test_links_in_one_step(self):
        self.serve_relay(12)
        edge, past = told(self.event("r11", "fired")), told(self.event("v12", "changed"))
        self.assertEqual((len(edge), edge[-1]), (24, "v0 changed from 0 to 1, from outside"))
        self.assertEqual(past[1:], edge[:23])

    @limit(CHAIN)
    def test_links_in_all(self):
        # Each pause adds a link, so there are three for each rule. The links of one step stay together.
        self.serve_relay(20, [{"delay": "1ms"}])
        edge, past = told(self.event("r15", "fired")), told(self.event("v20", "changed"))
        self.assertEqual((len(edge), edge[-1]), (47, "v0 changed from 0 to 1, from outside"))
        self.assertIn(len(past), range(48, 51))

    @limit(CHAIN)
    def test_results(self):
        names = [f"v{number}" for number in range(13)]
        self.serve_rules({f"of{count}": {"on": {"event": f"of{count}"},
                                         "then": [{"script": f"{name} += 1"} for name in names[:count]]}
                          for count in (12, 13)}, names)
        for rule in ("of12", "of13"):
            self.server.call(f"event/{rule}")
            self.assertEqual([line["text"].split()[0] for line in self.event(rule, "fired")["so"]], names[:12])

    @limit(CHAIN)
    def test_a_line(self):
        refusal = {"refuse": "${{ pad('', trigger.value, 'é') }}"}
        self.serve_rules({"guard": {"on": {"written": "n"}, "then": [refusal]}}, ["n"])

        def line(reason_length):
            self.assertEqual(self.server.request("PUT", "variable/n/set", reason_length).status, 400)
            return self.events("n?last=1")[0]["text"]

        longest = 1000 - len(line(100)) + 100
        edge, past = line(longest), line(longest + 1)
        self.assertEqual((len(edge), edge.count("é"), len(past)), (1000, longest, 1000))

    @limit(ANSWER)
    def test_own_events(self):
        self.serve_counter()
        for added, wanted in ((10, range(1, 11)), (11, range(12, 22))):
            self.server.call("event/count", added)
            moment = self.events("n?last=1")[0]["at"]
            self.assertEqual(self.counts(f"n?at={moment}"), list(wanted))

    @limit(ANSWER)
    def test_rules_that_write_it(self):
        blocked = {"on": {"event": "go"}, "if": "open > 0"}
        self.serve_rules({f"{name}{number}": {**blocked, "then": [{"script": f"{name} = 1"}]}
                          for name, count in (("edge", 20), ("past", 21)) for number in range(count)},
                         ["open", "edge", "past"])
        self.server.call("event/go")
        for name in ("edge", "past"):
            self.assertEqual([event["kind"] for event in self.events(name)], ["blocked"] * 20)


class Replay(JournalCase):
    @limit("Differences that `replay` lists; the rest are counted")
    def test_differences(self):
        house = """
            adapters: {hub: {type: simulated}}
            rules: {say: {on: {event: go}, then: [repeat: {times: %d, as: n, then: [publish: {topic: "t/${{ n }}"}]}]}}
            """
        self.server = self.start(house % 1)
        self.server.call("event/go")
        self.server.stop()
        for count, rest in ((200, []), (201, ["and 1 more"])):
            self.write(house % (count + 1))
            lines = [line for line in self.replay().stdout.splitlines() if line[0] != " "]
            self.assertEqual([line[0] for line in lines[:200]], ["+"] * 200)
            self.assertEqual(lines[200:-1], rest)
            self.assertIn(f"sent: {count} differences", lines[-1])


class Entries(PastCase):
    @heavy
    @limit("Entries waiting to be written")
    def test_an_entry_that_finds_more_waiting_is_dropped_and_a_snapshot_ends_the_gap(self):
        # An entry holds what its step sent. No write can come between that step and the echo of a lamp on another hub.
        self.server = self.start("""
            journal: {megabytes: 2000}
            adapters: {hub: {type: simulated}, bus: {type: simulated}}
            devices: {lamp: {adapter: hub, initial: on}}
            rules:
              send:
                on: {event: send}
                then:
                  - repeat: {times: 33, then: [publish: {adapter: bus, topic: out, payload: "${{ pad('', 1e6) }}"}]}
                  - publish: {adapter: bus, topic: out, payload: "${{ pad('', trigger.data) }}"}
                  - {turn_on: lamp, force: true}
            """)

        def entries_of(event, data):
            """The size and the kind of each. Asking `why` has them written."""
            self.events("lamp")
            [(pages,)] = self.query("SELECT count(*) FROM journal")
            self.server.call(f"event/{event}", data)
            self.events("lamp")
            lines = "".join(self.entries()[pages:])
            entries = [(len(line), json.loads(line.partition("\t")[0])) for line in lines.split("\n") if line]
            return [(size, entry.get("kind") or entry["in"][0]) for size, entry in entries]

        edge = 100_000 + 32 * MEBIBYTE - entries_of("send", 100_000)[0][0]
        large, echo = entries_of("send", edge)
        self.assertEqual((large, echo[1]), ((32 * MEBIBYTE, "emit"), "report"))
        self.assertEqual(entries_of("send", edge + 1), [(32 * MEBIBYTE + 1, "emit")])
        self.assertEqual([kind for number in range(2) for _, kind in entries_of("other", number)], ["snapshot", "emit"])


class Export(PastCase, BulkCase):
    def steps(self):
        return int(re.search(r"(?m)^lamplighter_steps_total (\d+)", self.server.get("/metrics").text)[1])

    def send(self, count):
        """Returns when they are handled. Unlike `settle`, it adds no input of its own."""
        steps = self.steps() + count
        self.client.publish_all([("in", "x")] * count)
        wait_until(lambda: self.steps() >= steps, "the messages to be handled")

    def moment_between_inputs(self):
        def time():
            return self.server.call("systime")["time"]

        moment = time() + 1
        wait_until(lambda: time() > moment, "the clock to move on")
        return moment

    @heavy
    @limit("Inputs in an `--export`")
    def test_export(self):
        self.serve(house="""
            journal: {megabytes: 2000}
            rules: {idle: {enabled: false, on: {mqtt: in}, then: [log: heard]}}
            """)
        since = self.moment_between_inputs()
        for _ in range(20):
            self.send(5000)
        until = self.moment_between_inputs()
        self.send(1)
        self.server.stop()
        self.assertEqual(self.replay("--export", "--since", since, "--until", until).stdout.count("- mqtt:"), 100_000)
        self.assertIn("over 100,000 inputs", self.replay("--export", "--since", since, status=1).stderr)
