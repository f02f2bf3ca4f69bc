"""The limits of the live feed. test_live.py has those on the number of clients and the size of a message."""

import contextlib
import itertools
import json
import socket

from harness import wait_until
from limits import heavy, limit
from live import LiveCase
from sockets import is_held_open, most_buffered

MEBIBYTE = 1 << 20
MARK = "variables: {mark: {initial: 0, persist: false}}"


class Places(LiveCase):
    @limit("Clients")
    def test_the_oldest_that_has_not_said_hello_gives_way(self):
        server = self.start(MARK)
        admitted = [self.watch(server) for _ in range(126)]
        older, newer = self.connect(server), self.connect(server)
        self.watch(server)
        self.assertEqual(newer.ask("hello")["type"], "welcome")
        self.assertFalse(is_held_open(older.connection))
        self.assertEqual(admitted[0].ask("ping")["type"], "pong")


class Messages(LiveCase):
    @limit("A client's message; the wait for its hello")
    def test_nesting(self):
        client = self.watch(self.start(MARK))
        self.assertIn("more than 8 deep", client.ask("ping", more=json.loads("[" * 8 + "]" * 8))["error"])
        self.assertEqual(client.ask("ping", more=json.loads("[" * 7 + "]" * 7))["type"], "pong")

    @limit("Topics of one client")
    def test_topics(self):
        server = self.start(MARK)
        topics = [*(f"rule:{number}" for number in range(63)), "variables"]
        client = self.watch(server, *topics)
        self.assertIn("at most 64", client.ask("subscribe", topics=[*topics, "alerts"])["error"])
        server.set("mark", 1)
        client.wait_for_value("mark", 1)
        self.assertCountEqual(client.topics, topics)


class ClientsThatDoNotRead(LiveCase):
    """Of two, the first stops at the edge. It has sent all before the second begins, so it would be dropped first."""

    def serve_ballast(self, sizes):
        variables = {f"ballast{at}": {"expr": f"pad('', {size})", "persist": False} for at, size in enumerate(sizes)}
        self.write(json.dumps({"journal": False, "variables": variables}))
        return self.start()

    def stalled_client(self, server):
        """It has been sent an update of which the kernel holds only a part."""
        client = self.watch(server, receive_buffer=16_384)
        client.send({"type": "subscribe", "topics": ["variables"]})
        client.connection.recv(1, socket.MSG_PEEK)
        return client

    def assert_only_the_second_is_dropped(self, server, first, second):
        wait_until(lambda: not is_held_open(second.connection), "the second client to be dropped")
        wait_until(lambda: "lamplighter_live_clients 1\n" in server.get("/metrics").text, "one client to be left")
        self.assertTrue(is_held_open(first.connection))

    @limit("Messages in a row from a client that reads no answers")
    def test_messages_in_a_row(self):
        server = self.serve_ballast([MEBIBYTE] * (most_buffered() // MEBIBYTE + 1))
        first, second = self.stalled_client(server), self.stalled_client(server)
        for client, count in ((first, 1000), (second, 1001)):
            for _ in range(count):
                client.send({"type": "ping"})
        self.assert_only_the_second_is_dropped(server, first, second)
        self.assertEqual({first.answer()["type"] for _ in range(1000)}, {"pong"})
        self.assertEqual(first.ask("ping")["type"], "pong")

    @heavy
    @limit("Silence, pings unanswered; unsent messages")
    def test_unsent_messages(self):
        server = self.serve_ballast([MEBIBYTE] * 63 + [MEBIBYTE - 20_000])
        with contextlib.closing(self.watch(server)) as other:
            error = len(json.dumps(other.ask("x"), separators=(",", ":")))
        first, second = self.stalled_client(server), self.stalled_client(server)
        update = int.from_bytes(first.connection.recv(10, socket.MSG_PEEK)[2:])
        # The error that answers a bad type quotes it, which fills the room that the update leaves to the byte.
        count, rest = divmod(64 * MEBIBYTE - update, error)
        for client, longer in ((first, rest), (second, rest + 1)):
            for number in range(count):
                client.send({"type": "xx" if number < longer else "x"})
        self.assert_only_the_second_is_dropped(server, first, second)
        self.assertEqual({first.answer()["type"] for _ in range(count)}, {"error"})


class Pauses(LiveCase):
    """Times are the server's own, from its messages."""

    @limit("The pause between a client's updates")
    def test_the_shortest(self):
        client = self.watch(self.start(MARK + "\nrules: {count: {on: {every: 10ms}, then: [script: mark += 1]}}"),
                            "variables")
        client.until(lambda: len(client.updates) > 8)
        times = [update["time"] for update in client.updates]
        self.assertGreaterEqual(min(later - earlier for earlier, later in itertools.pairwise(times)), 30)

    @heavy
    @limit("The pause between a client's updates")
    def test_the_longest(self):
        feeds = {f"feed{number}": "sum(each i in 1..passes: len(each j in 1..2000: j))" for number in range(40)}
        self.write(json.dumps({"variables": {"passes": {"initial": 1}}, "feeds": feeds}), "game/pack.yaml")
        server = self.start("packs: {game: ./game}")
        # The pause is ten times the cost of the last update, so it would be 4 s or more here.
        for passes in (2 ** power for power in itertools.count()):
            server.set("game.passes", passes)
            client = self.watch(server, "feeds:game")
            if (cost := client.updates[0]["time"] - client.welcome["time"]) >= 400:
                break
            client.close()
        client.send({"type": "subscribe", "topics": ["alerts"]})
        self.assertIn(client.take()["time"] - client.updates[0]["time"], range(1000, 10 * cost - 500))


class RuleViews(LiveCase):
    @limit("Instances shown of one rule, and runs of each")
    def test_instances(self):
        server = self.start("""
            switches: {edge: {count: 100}, past: {count: 101}}
            rules:
              all: {for_each: edge, as: it, when: it, then: [log: on]}
              some: {for_each: past, as: it, when: it, then: [log: on]}
            """)
        topics = self.watch(server, "rule:all", "rule:some").topics
        self.assertCountEqual(topics["rule:all"], [f"edge.{index}" for index in range(100)])
        self.assertEqual(len(topics["rule:some"]), 100)

    @limit("Instances shown of one rule, and runs of each")
    def test_runs(self):
        server = self.start("""
            rules:
              wait: {on: {event: one}, mode: parallel, then: [delay: 1h]}
              many: {on: {event: many}, then: [repeat: {times: 99, then: [emit: one]}]}
            """)
        for event, waiting, shown in (("many", 99, 99), ("one", 100, 100), ("one", 101, 100)):
            server.call(f"event/{event}")
            topics = self.watch(server, "rules", "rule:wait").topics
            self.assertEqual((topics["rules"]["wait"]["waiting"], len(topics["rule:wait"][""]["runs"])),
                             (waiting, shown))

    def tree_of(self, server, rule):
        return self.watch(server, f"rule:{rule}").topics[f"rule:{rule}"][""]["parts"][0]["tree"]

    @limit("Values shown for one test; a quoted line")
    def test_values(self):
        names = [f"v{number}" for number in range(257)]
        server = self.start(json.dumps({
            "variables": {name: {"initial": 1} for name in names},
            "rules": {f"of{count}": {"when": f"sum([{', '.join(names[:count])}]) == {count}",
                                     "then": [{"log": "on"}]} for count in (256, 257)}}))
        for rule in ("of256", "of257"):
            tree = self.tree_of(server, rule)
            self.assertEqual((tree["verdict"], tree["values"]), (True, dict.fromkeys(names[:256], 1)))

    @limit("Values shown for one test; a quoted line")
    def test_a_quoted_line(self):
        lines = {length: "event: ".ljust(length, "é") for length in (199, 200, 201)}
        server = self.start("rules:\n" + "".join(f"  of{length}:\n    then: [log: on]\n    on:\n      {line}\n"
                                                 for length, line in lines.items()))
        self.assertEqual([self.tree_of(server, f"of{length}")["text"] for length in lines],
                         [lines[199], lines[200], lines[200]])
