"""The live feed: its protocol, its topics, who may see what, and clients that misbehave."""

import concurrent.futures
import json
import pathlib
import socket
import time

from harness import bearer, wait_until
from limits import limit
from live import LiveCase, Refusal
from token_holder import holding

HOUSE = """
    home: {timezone: Europe/Berlin}
    adapters: {hub: {type: simulated}}
    devices:
      lamp: {id: hub>7, name: <b>Lamp</b>, area: Hall, initial: {state: on, brightness: 40}}
      absent: hub>8
    switches:
      busy: {}
      dial: {kind: number, initial: 5, unit: K}
      status: {read_only: true}
    variables:
      mark: {initial: 0, persist: false}
      given: {initial: 0, persist: false}
      left: {initial: 100, persist: false}
    rules:
      begin: {on: {changed: given}, then: [turn_on: busy]}
      finish: {on: {changed: busy, to: on}, then: [script: left = 100 - given, turn_off: busy]}
      warn: {on: {event: warn}, then: [notify: Mind the step]}
"""
READER, CONTROLLER, ADMIN = "token-of-the-reader", "token-of-the-controller", "token-of-the-admin"
ACCESS = f"""
    access:
      tokens:
        reader: {{token: {READER}, scope: read}}
        controller: {{token: {CONTROLLER}, scope: control}}
        admin: {{token: {ADMIN}, scope: admin}}
      origins: ["http://panel.example"]
"""
CARDS = """
    description: A card that only its holder sees.
    journal: false
    variables:
      holder: {initial: null, private: true, persist: false}
      word: {initial: lantern, private: true, persist: false}
      turn: {initial: 0, persist: false}
    rules:
      take: {on: {request: /take}, then: [script: holder = trigger.viewer]}
      echo: {on: {request: /echo}, then: [respond: "${{ trigger }}"]}
    feeds:
      card: 'viewer == holder ? word : null'
      round: turn
      fragile: 'turn == 13 ? parseJSON(word) : "fine"'
"""


class Protocol(LiveCase):
    def test_a_welcome_then_a_snapshot_then_only_what_changed(self):
        server = self.start(HOUSE)
        client = self.watch(server, "entities", "variables")
        self.assertEqual((client.welcome["permission"], client.welcome["timezone"]), ("admin", "Europe/Berlin"))
        self.assertAlmostEqual(client.welcome["time"] / 1000, time.time(), delta=60)
        self.assertEqual(set(client.topics["entities"]),
                         {"hub>7", "hub>8", "virtual>busy", "virtual>dial", "virtual>status"})
        self.assertEqual(list(client.topics["variables"].values()), server.call("variables"))

        server.perform("lamp", "set?brightness=70")
        update = client.take()
        self.assertEqual((update["snapshot"], list(update["changes"])), ({}, ["entities"]))
        self.assertEqual(list(update["changes"]["entities"]), ["hub>7"])
        self.assertEqual(client.entity("hub>7")["attributes"]["brightness"], 70)

    def test_an_entity_says_how_to_show_it(self):
        client = self.watch(self.start(HOUSE), "entities")
        for entity, wanted in {
            "hub>7": {"ref": "lamp", "name": "<b>Lamp</b>", "area": "Hall", "state": True, "writable": True},
            "hub>8": {"state": None, "available": False},
            "virtual>dial": {"kind": "number", "state": 5, "unit": "K", "history": ["state"]},
            "virtual>status": {"kind": "binary", "writable": False, "history": []},
        }.items():
            self.assertEqual({key: client.entity(entity)[key] for key in wanted}, wanted)

    def test_no_update_shows_half_a_step(self):
        server = self.start(HOUSE)
        client = self.watch(server, "entities", "variables")
        with concurrent.futures.ThreadPoolExecutor(3) as writers:
            for batch in range(5):
                amounts = range(batch * 10 + 1, batch * 10 + 11)
                writes = [writers.submit(server.set, "given", amount) for amount in amounts]
                while client.value("given") not in amounts:
                    client.take()
                    self.assertEqual(client.value("given") + client.value("left"), 100)
                    self.assertIs(client.entity("virtual>busy")["state"], False)
                for write in writes:
                    write.result()

    def test_subscribing_replaces_the_set(self):
        server = self.start(HOUSE)
        client = self.watch(server, "entities", "variables")
        client.subscribe("variables", "alerts")
        self.assertEqual(list(client.updates[-1]["snapshot"]), ["alerts"])
        server.perform("lamp", "turn_off")
        server.set("mark", 1)
        self.assertEqual(list(client.take()["changes"]), ["variables"])
        client.subscribe("entities")
        self.assertIs(client.entity("hub>7")["state"], False)

    def test_alerts_come_and_go(self):
        server = self.start(HOUSE)
        client = self.watch(server, "alerts")
        server.call("event/warn")
        self.assertEqual(list(client.until(lambda: client.topics["alerts"]).values()), server.call("alerts"))
        server.request("DELETE", "alerts")
        client.until(lambda: not client.topics["alerts"])

    def test_a_reload_brings_new_snapshots(self):
        server = self.start(HOUSE)
        client = self.watch(server, "entities", "variables", "rules", "rule:warn")
        server.set("mark", 1)
        self.write("{switches: {porch: {}}, variables: {mark: {initial: 0}, fresh: {initial: 2}}}")
        server.call("reload")
        client.until(lambda: "fresh" in client.topics["variables"])
        self.assertEqual({topic: sorted(members) for topic, members in client.updates[-1]["snapshot"].items()},
                         {"entities": ["virtual>porch"], "variables": ["fresh", "mark"], "rules": [], "rule:warn": []})
        server.set("fresh", 3)
        client.wait_for_value("fresh", 3)

    def test_a_bad_message_gets_an_error_and_harms_nothing(self):
        server = self.start(HOUSE)
        early = self.connect(server)
        self.assertIn("hello", early.ask("subscribe", topics=["variables"])["error"])
        self.assertIn("hex digits", early.ask("hello", viewer_key="short")["error"])
        self.assertEqual(early.ask("hello")["type"], "welcome")

        client = self.watch(server, "variables")
        for message, reason in [
            ({"type": "hello"}, "only that"), ({"type": "shout"}, "shout"), ([], "type"), (7, "type"),
            ({"type": "subscribe"}, "list"), ({"type": "subscribe", "topics": ["weather"]}, "weather"),
            ({"type": "subscribe", "topics": [1]}, "no topic"),
            ({"type": "subscribe", "topics": [f"rule:{number}" for number in range(65)]}, "64"),
        ]:
            with self.subTest(reason):
                client.send(message)
                self.assertIn(reason, client.answer()["error"])
        for text in (b"{", b"[" * 1000):
            client.send_frame(text)
            self.assertEqual(client.answer()["type"], "error")
        self.assertEqual(client.ask("ping")["type"], "pong")
        server.set("mark", 1)
        client.wait_for_value("mark", 1)

    def test_the_route_is_only_a_websocket(self):
        self.assert_error(self.start(HOUSE).get("live"), 400, "WebSocket")


class Limits(LiveCase):
    def test_a_client_that_does_not_read_holds_nobody_up_and_gets_merged_updates(self):
        size = 500_000
        kernel_holds = int(pathlib.Path("/proc/sys/net/ipv4/tcp_wmem").read_text().split()[-1])
        writes = kernel_holds // size + 6
        server = self.start(f"""
            variables:
              mark: {{initial: 0, persist: false}}
              early: {{initial: 0, persist: false}}
              ballast: {{expr: 'pad(str(mark), {size})', persist: false}}
        """)
        slow = self.watch(server, "variables", receive_buffer=4096)
        quick = self.watch(server, "variables")
        for mark in range(1, writes + 1):
            if mark == writes - 1:
                server.set("early", 1)
            server.set("mark", mark)
            quick.wait_for_value("mark", mark)
        slow.updates.clear()
        slow.wait_for_value("mark", writes)
        self.assertLess(len(slow.updates), writes - 1)
        self.assertEqual(slow.topics, quick.topics)

    @limit("A client's message; the wait for its hello")
    def test_a_message_of_more_than_64_kib_ends_the_connection(self):
        server = self.start(HOUSE)
        client = self.watch(server)
        ping = b'{"type": "ping"}'
        client.send_frame(ping.ljust(65536))
        self.assertEqual(client.answer()["type"], "pong")
        client.send_frame(ping.ljust(65537))
        self.assertRaises(ConnectionError, client.answer)
        self.watch(server, "variables")

    @limit("Clients")
    def test_there_are_128_places_and_one_that_is_left_is_free_again(self):
        server = self.start(HOUSE)
        clients = [self.watch(server) for _ in range(128)]
        with self.assertRaises(Refusal) as refusal:
            self.connect(server)
        self.assertEqual(refusal.exception.status, 429)
        clients[0].close()
        wait_until(lambda: "lamplighter_live_clients 127\n" in server.get("/metrics").text, "a free place")
        self.watch(server, "variables")

    def test_stopping_the_server_closes_its_clients(self):
        server = self.start(HOUSE)
        clients = [self.watch(server, "entities"), self.connect(server)]
        server.stop()
        for client in clients:
            self.assertRaises(ConnectionError, client.answer)


class Access(LiveCase):
    def setUp(self):
        super().setUp()
        self.write(ACCESS, "access.yaml")

    def serve(self, house):
        return holding(self.start(house), ADMIN)

    def test_a_token_gives_its_scope(self):
        server = self.serve(HOUSE)
        for token, scope in ((READER, "read"), (CONTROLLER, "control"), (ADMIN, "admin")):
            self.assertEqual(self.watch(server, token=token).welcome["permission"], scope)
        self.assertEqual(self.watch(server, headers=bearer(READER)).welcome["permission"], "read")

    def test_a_token_in_the_address_counts_as_on_any_route(self):
        client = self.watch(self.start(HOUSE), query=f"?token={READER}")
        self.assertEqual(client.welcome["permission"], "read")

    def test_a_missing_or_wrong_token_is_refused_and_shown_nothing(self):
        server = self.serve(HOUSE)
        for token in (None, "", "not-the-token-at-all"):
            client = self.connect(server)
            client.send({"type": "hello", "token": token})
            client.send({"type": "subscribe", "topics": ["variables"]})
            refusal = client.take()
            self.assertEqual((refusal["type"], refusal["status"]), ("refused", 401))
            self.assertRaises(ConnectionError, client.take)

    def test_a_reload_ends_the_feeds_of_tokens_that_were_revoked_or_lowered(self):
        server = self.serve(HOUSE)
        kept, revoked, lowered = (self.watch(server, "variables", token=token) for token in (READER, CONTROLLER, ADMIN))
        self.write(ACCESS.replace(CONTROLLER, "a-new-token-instead").replace("scope: admin", "scope: control"),
                   "access.yaml")
        server.wait_for_log("reloaded the house")
        server.set("mark", 1)
        kept.wait_for_value("mark", 1)
        self.assertEqual(revoked.answer()["status"], 401)
        for client in (revoked, lowered):
            client.wait_for_close()
            self.assertEqual(client.value("mark"), 0)

    def test_foreign_pages_and_host_names_get_no_socket(self):
        server = self.serve(HOUSE)
        for headers in ({"Origin": "http://foreign.example"}, {"Origin": "null"}, {"Origin": "http://localhost:1"},
                        {"Host": "foreign.example", "Origin": "http://foreign.example"}):
            with self.subTest(headers), self.assertRaises(Refusal) as refusal:
                self.connect(server, headers=headers)
            self.assertEqual(refusal.exception.status, 403)
        self.watch(server, token=READER, headers={"Origin": f"http://localhost:{server.port}"})
        panel = self.watch(server, token=READER, headers={"Origin": "http://panel.example"})
        self.write(ACCESS.replace("panel", "other"), "access.yaml")
        server.call("reload")
        self.assertEqual(panel.answer()["status"], 403)

    def test_only_admins_see_private_variables_and_rules(self):
        server = self.serve("""
            switches: {armed: {}}
            variables:
              code: {initial: 471108, private: true}
              mark: {initial: 0}
            rules:
              hidden: {private: true, when: armed, then: [delay: 1h]}
              open: {when: {all: [armed, code > 5]}, then: [log: open]}
        """)
        topics = "variables", "rules", "rule:hidden", "rule:open"
        admin, other = self.watch(server, *topics, token=ADMIN), self.watch(server, *topics, token=CONTROLLER)
        server.set("code", 920815)
        server.perform("armed", "turn_on")
        server.set("mark", 1)
        for client in (admin, other):
            client.wait_for_value("mark", 1)

        self.assertEqual(admin.value("code"), 920815)
        self.assertEqual(admin.topics["rules"]["hidden"]["waiting"], 1)
        self.assertEqual([list(other.topics[topic]) for topic in topics], [["mark"], ["open"], [], [""]])
        for client, values, verdict in ((admin, {"code": 920815}, True), (other, {}, None)):
            public, private = client.topics["rule:open"][""]["parts"][0]["tree"]["parts"]
            self.assertEqual((public["values"], private["values"], private["verdict"]),
                             ({"armed": True}, values, verdict))
        self.assertNotRegex(json.dumps(other.updates), r"\b(471108|920815)\b")

        self.assertEqual([rule["name"] for rule in server.get("rules", bearer(CONTROLLER)).json], ["open"])
        for route in ("rule/hidden", "rule/hidden/run", "rule/hidden/stop", "rule/hiden"):
            reply = server.get(route, bearer(CONTROLLER))
            self.assert_error(reply, 404)
            self.assertNotIn("did you mean", reply.text)

    def test_a_duration_made_from_a_private_variable_is_private(self):
        server = self.serve("""
            switches: {armed: {}}
            variables: {grace: {initial: 47, private: true}}
            rules: {late: {when: {test: armed, for: "${{ grace }}s"}, then: [log: late]}}
        """)
        texts = [self.watch(server, "rule:late", token=token).topics["rule:late"][""]["parts"][0]["tree"]["text"]
                 for token in (ADMIN, READER)]
        self.assertEqual(["47" in text for text in texts], [True, False])

    def test_secrets_are_masked_even_for_admins(self):
        self.write("password: swordfish-77", "secrets.yaml")
        server = self.serve("""
            variables: {copy: {initial: !secret password}}
            rules: {peek: {when: copy != "", then: [notify: "It is ${{ copy }}"]}}
        """)
        server.wait_for_alert("It is")
        client = self.watch(server, "variables", "alerts", "rule:peek", token=ADMIN)
        self.assertTrue(client.value("copy"))
        self.assertNotIn("swordfish", json.dumps(client.updates))


class Feeds(LiveCase):
    def setUp(self):
        super().setUp()
        self.write(ACCESS, "access.yaml")
        self.write(CARDS, "cards/pack.yaml")
        self.server = holding(self.start("packs: {game: ./cards}"), ADMIN)

    def test_each_viewer_gets_their_own_values_and_only_those_that_differ(self):
        holder, other = (self.watch(self.server, "feeds:game", token=CONTROLLER) for _ in range(2))
        self.assertEqual(other.topics["feeds:game"], {"card": None, "round": 0, "fragile": "fine"})
        self.server.get("/take", {"X-Viewer-Key": holder.welcome["viewer_key"]})
        self.assertEqual(holder.take()["changes"], {"feeds:game": {"card": "lantern"}})
        self.server.set("game.turn", 1)
        for client in (holder, other):
            self.assertEqual(client.take()["changes"], {"feeds:game": {"round": 1}})
        self.server.get(f"/take?viewer_key={other.welcome['viewer_key']}")
        self.assertEqual(holder.take()["changes"], {"feeds:game": {"card": None}})
        self.assertEqual(other.take()["changes"], {"feeds:game": {"card": "lantern"}})

    def test_a_key_stands_for_the_same_viewer_after_a_restart(self):
        first, second = self.server.call("viewer"), self.server.call("viewer")
        self.assertNotEqual(first["viewer"], second["viewer"])
        self.server.stop()
        server = holding(self.start(), ADMIN)
        self.assertEqual(self.watch(server, token=READER, viewer_key=first["viewer_key"]).welcome["viewer"],
                         first["viewer"])
        for reply in (server.get("/echo", {"X-Viewer-Key": first["viewer_key"]}),
                      server.get(f"/echo?viewer_key={first['viewer_key']}")):
            self.assertEqual(reply.json["viewer"], first["viewer"])
            self.assertNotIn(first["viewer_key"], reply.text)
        self.assertIsNone(server.call("/echo")["viewer"])

    def test_a_viewers_public_id_is_no_key(self):
        for key in (self.server.call("viewer")["viewer"], "a" * 31, "a" * 65, "g" * 32, ""):
            self.assert_error(self.server.get(f"/echo?viewer_key={key}"), 400, "hex digits")

    def test_a_feed_that_fails_is_null_until_it_mends_and_only_admins_learn_why(self):
        admin, reader = (self.watch(self.server, "feeds:game", token=token) for token in (ADMIN, READER))
        self.server.set("game.turn", 13)
        self.assertEqual(reader.answer()["error"], "the feed game.fragile failed")
        self.assertRegex(admin.answer()["error"], r"the feed game.fragile failed at cards/pack.yaml:13")
        self.assertEqual(reader.topics["feeds:game"], {"card": None, "round": 13, "fragile": None})
        self.server.set("game.turn", 14)
        reader.until(lambda: reader.topics["feeds:game"]["fragile"] == "fine")

    def test_packs_are_listed_with_their_feeds(self):
        client = self.watch(self.server, "packs", "feeds:nobody", token=READER)
        self.assertEqual(client.topics, {"feeds:nobody": {}, "packs": {"game": {
            "pack": "cards", "description": "A card that only its holder sees.", "view": None, "style": None,
            "feeds": ["card", "fragile", "round"]}}})


class Rules(LiveCase):
    HOUR = 3_600_000

    def setUp(self):
        super().setUp()
        self.server = self.start("""
            adapters: {hub: {type: simulated}}
            devices: {absent: hub>8}
            switches: {door: {}, fan: {}, lux: {kind: number, initial: 50}, zones: {count: 2}}
            rules:
              porch:
                when: {all: [lux < 30, {test: door, for: 1h}]}
                if: absent > 3
                then: [log: dark]
              chime:
                on: [event: ring, every: 1h]
                then:
                  - wait: door
                  - delay: 2h
              water: {for_each: zones, as: zone, when: zone, then: [log: wet]}
            keep:
              fan: [{when: door, state: on}, {state: off}]
        """)

    def follow(self, rule):
        """A client, and a function that gives its copy of the rule's only instance."""
        client = self.watch(self.server, "rules", f"rule:{rule}")
        return client, lambda: next(iter(client.topics[f"rule:{rule}"].values()))

    def test_a_tree_shows_values_verdicts_and_countdowns(self):
        client, porch = self.follow("porch")

        def branch(index):
            return porch()["parts"][0]["tree"]["parts"][index]

        self.assertEqual([(part["label"], part["tree"]["kind"], part["tree"]["verdict"]) for part in porch()["parts"]],
                         [("when", "all", False), ("if", "expression", None)])
        self.assertEqual(branch(0), {"kind": "expression", "text": "lux < 30", "source": "house.yaml:6", "parts": [],
                                     "private": False,
                                     "verdict": False, "values": {"lux": 50}, "deadline": None})
        self.server.perform("lux", "set?value=10")
        client.until(lambda: branch(0)["verdict"])
        self.assertEqual(branch(0)["values"], {"lux": 10})

        opened = self.server.perform("door", "turn_on")["changed_at"]
        deadline = client.until(lambda: branch(1)["deadline"])
        self.assertAlmostEqual(deadline, opened + self.HOUR, delta=1000)
        self.assertEqual([branch(1)[key] for key in ("kind", "text", "verdict")], ["for", "1h", False])
        self.assertIs(branch(1)["parts"][0]["verdict"], True)
        self.assertEqual([porch()["next_timer"], client.topics["rules"]["porch"]["next_timer"]], [deadline] * 2)
        self.server.perform("door", "turn_off")
        client.until(lambda: branch(1)["deadline"] is None)
        self.assertIsNone(client.topics["rules"]["porch"]["next_timer"])

    def test_a_run_shows_what_it_waits_for(self):
        client, chime = self.follow("chime")
        self.assertEqual([part["tree"]["deadline"] for part in chime()["parts"]], [None, chime()["next_timer"]])
        self.server.call("event/ring")
        run, = client.until(lambda: chime()["runs"])
        self.assertEqual((run["part"], run["waits"]),
                         ("then", [{"for": "goal", "text": "wait: door", "source": "house.yaml:12", "deadline": None}]))
        self.assertEqual(client.topics["rules"]["chime"], {**self.server.call("rule/chime"), "source": "house.yaml:9"})

        opened = self.server.perform("door", "turn_on")["changed_at"]
        deadline = client.until(lambda: chime()["runs"][0]["waits"][0]["deadline"])
        self.assertAlmostEqual(deadline, opened + 2 * self.HOUR, delta=1000)
        self.server.call("rule/chime/stop")
        client.until(lambda: not chime()["runs"])
        self.assertEqual(client.topics["rules"]["chime"]["waiting"], 0)

    def test_each_member_has_a_tree_and_the_list_follows_the_state(self):
        client, _ = self.follow("water")
        self.server.perform("zones.1", "turn_on")
        client.until(lambda: client.topics["rules"]["water"]["state"])
        self.assertEqual({key: each["set"] for key, each in client.topics["rule:water"].items()},
                         {"zones.0": False, "zones.1": True})
        self.server.perform("zones.1", "turn_off")
        client.until(lambda: client.topics["rules"]["water"]["state"] is False)
        self.server.call("rule/water/disable")
        client.until(lambda: not client.topics["rules"]["water"]["enabled"])

    def test_a_keep_shows_its_lines(self):
        client, fan = self.follow("keep:fan")
        self.assertEqual([(part["label"], part["tree"]["verdict"]) for part in fan()["parts"]],
                         [("line 1", False), ("line 2", True)])
        self.server.perform("door", "turn_on")
        client.until(lambda: fan()["parts"][0]["tree"]["verdict"])


class SharedSnapshot(LiveCase):
    def test_a_client_gets_the_present_while_another_has_yet_to_take_the_past(self):
        server = self.start("switches: {dials: {kind: number, initial: 0, count: 10000, name: %s}}" % ("x" * 500))
        stalled = self.connect(server, receive_buffer=4096)
        stalled.ask("hello")
        stalled.send({"type": "subscribe", "topics": ["entities"]})
        stalled.connection.recv(1, socket.MSG_PEEK)
        server.perform("dials.9999", "set?value=7")
        client = self.watch(server, "entities", "variables")
        self.assertEqual((len(client.updates), len(client.topics["entities"])), (1, 10_000))
        self.assertEqual(client.entity("virtual>dials.9999")["state"], 7)
        self.assertEqual(stalled.take()["snapshot"]["entities"]["virtual>dials.9999"]["state"], 0)
        stalled.until(lambda: stalled.entity("virtual>dials.9999")["state"] == 7)
