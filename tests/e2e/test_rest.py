"""The REST routes, the HTTP server beneath them, and the paths that rules serve."""

import concurrent.futures
import select
import socket
import time

from harness import Case, wait_until
from limits import limit

MEBIBYTE = 1 << 20

HOUSE = """
    home: {timezone: Asia/Kolkata}
    adapters:
      hub: {type: simulated}
    devices:
      lamp: {adapter: hub, id: hall/lamp, kind: dimmer, initial: off}
      lost: {adapter: hub}
    switches:
      guests: {name: Guests are here}
      season: {kind: select, options: [summer, winter], initial: summer}
      heaters: {count: 2}
      zones: {count: 3}
    groups:
      fuse: {members: heaters, at_most: 1}
      watering: {members: zones, at_most: 1, conflict: replace}
    variables:
      note: {initial: hello, description: Anything at all.}
      count: {initial: 1, type: number}
      double: {expr: count * 2}
      trail: {initial: []}
    rules:
      welcome:
        when: guests
        then: [script: "push(trail, 'then')", delay: 1h]
        reset: [script: "push(trail, 'reset')"]
      ring:
        on: {event: ring}
        then: [script: "push(trail, trigger.data)"]
      tell:
        on: {event: tell}
        then: [notify: "${{ trigger.data }}"]
"""


class OnHouse(Case):
    def setUp(self):
        super().setUp()
        self.server = self.start(HOUSE)


class Routes(OnHouse):
    def test_alive_and_systime(self):
        self.assertEqual(self.server.get("alive").text, "fbd4838c-5fdc-11eb-9093-3798dc850515 Hello 127.0.0.1")
        before = int(time.time() * 1000)
        clock = self.server.call("systime")
        self.assertTrue(before <= clock["time"] <= time.time() * 1000, clock)
        self.assertEqual((clock["timezone"], clock["tzoffset"]), ("Asia/Kolkata", 330))

    def test_reading_variables(self):
        listed = {variable["name"]: variable for variable in self.server.call("variables")}
        self.assertEqual({name: variable["value"] for name, variable in listed.items()},
                         {"note": "hello", "count": 1, "double": 2, "trail": []})
        self.assertEqual(self.server.call("variable/double"), listed["double"])
        self.assertEqual((listed["double"]["expr"], listed["double"]["writable"]), ("count * 2", False))
        self.assertEqual((listed["note"]["description"], listed["note"]["writable"]), ("Anything at all.", True))

    def test_a_query_value_is_text_unless_the_variable_has_a_type(self):
        self.assertEqual(self.server.call("variable/note/set?value=21")["value"], "21")
        self.assertEqual(self.server.call("variable/note/set?value=K%C3%BCche+%26%2B")["value"], "Küche &+")
        self.assertEqual(self.server.call("variable/note/set?value=")["value"], "")
        self.assertEqual(self.server.call("variable/count/set?value=21")["value"], 21)
        self.assertEqual(self.server.value("double"), 42)

    def test_a_body_is_json_or_a_form(self):
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        for method, body, headers, value in [("PUT", {"a": [1.5, None, True]}, {}, {"a": [1.5, None, True]}),
                                             ("POST", 7, {}, 7), ("PUT", b"null", {}, None),
                                             ("POST", b"value=a+b", form, "a b"),
                                             ("POST", b'{"value": "a=b"}', form, {"value": "a=b"})]:
            with self.subTest(body):
                self.assertEqual(self.server.request(method, "variable/note/set", body, headers).status, 200)
                self.assertEqual(self.server.value("note"), value)

    def test_an_entity_by_name_or_id(self):
        lamp = self.server.call("entity/lamp")
        self.assertEqual((lamp["canonical_id"], lamp["controller"]), ("hub>hall/lamp", "hub"))
        self.assertIn("dimming.set", lamp["actions"])
        self.assertIn(lamp, self.server.call("entities"))
        self.assertEqual(self.server.call("entity/hub>hall%2Flamp"), lamp)
        self.assertEqual(self.server.call("entity/virtual%3Eguests")["name"], "Guests are here")

    def test_an_unavailable_entity_is_null_and_takes_no_command(self):
        lost = self.server.call("entity/lost")
        self.assertEqual((lost["state"], lost["available"]), (None, False))
        self.assert_error(self.server.get("entity/lost/perform/turn_on"), 409, "unavailable")

    def test_actions_and_attributes(self):
        self.server.call("entity/lamp/perform/dimming.set?level=0.4")
        self.assertEqual(self.server.call("entity/lamp/attribute/brightness"), 40)
        self.server.call("entity/lamp/perform/set", {"brightness": 75})
        self.assertEqual(self.server.call("entity/lamp/attribute/dimming.level"), 0.75)
        self.assertIs(self.server.perform("lamp", "power_switch.off")["state"], False)
        self.assertEqual(self.server.call("entity/season/perform/set?value=winter")["state"], "winter")

    def test_a_broken_constraint_gives_409_and_changes_nothing(self):
        self.assert_error(self.server.get("entity/heaters/perform/turn_on"), 409, "fuse")
        self.assertEqual(self.server.states("heaters"), [False, False])
        self.server.perform("heaters.0", "turn_on")
        self.assert_error(self.server.get("entity/heaters.1/perform/turn_on"), 409, "fuse")
        self.assertEqual(self.server.states("fuse"), [True, False])
        self.server.call("entity/heaters/perform/set", [False, True])
        self.assertEqual(self.server.states("fuse"), [False, True])

    def test_clients_never_see_a_replacement_half_done(self):
        def switch(zone):
            seen = set()
            for _ in range(20):
                self.server.perform(f"zones.{zone}", "turn_on")
                seen.add(sum(self.server.states("zones")))
            return seen

        with concurrent.futures.ThreadPoolExecutor(3) as pool:
            self.assertEqual(list(pool.map(switch, range(3))), [{1}] * 3)

    def test_reading_rules(self):
        self.assertEqual(sorted(rule["name"] for rule in self.server.call("rules")), ["ring", "tell", "welcome"])
        rule = self.server.call("rule/welcome")
        self.assertEqual((rule["state"], rule["waiting"], rule["last_fired"]), (False, 0, None))
        self.server.perform("guests", "turn_on")
        rule = self.server.call("rule/welcome")
        self.assertEqual((rule["state"], rule["waiting"]), (True, 1))
        self.assertAlmostEqual(rule["next_timer"] - rule["last_fired"], 3_600_000, delta=1000)

    def test_running_stopping_and_resetting_a_rule(self):
        self.assertEqual(self.server.call("rule/welcome/run")["waiting"], 1)
        self.assertEqual(self.server.call("rule/welcome/stop")["waiting"], 0)
        self.server.call("rule/welcome/reset")
        self.assertEqual(self.server.value("trail"), ["then", "reset"])

    def test_a_disabled_rule_does_not_fire(self):
        self.assertIs(self.server.call("rule/ring/disable")["enabled"], False)
        self.server.call("event/ring", "unheard")
        self.assertIs(self.server.call("rule/ring/enable")["enabled"], True)
        self.server.call("event/ring", "heard")
        self.assertEqual(self.server.value("trail"), ["heard"])

    def test_an_event_takes_its_data_from_the_query_or_the_body(self):
        self.assertEqual(self.server.call("event/ring?door=front"), {"event": "ring"})
        self.server.call("event/ring", {"times": 2})
        self.assertEqual(self.server.value("trail"), [{"door": "front"}, {"times": 2}])

    def test_dismissing_alerts(self):
        for message in ("one", "two", "three"):
            self.server.call("event/tell", message)
        ids = {alert["message"]: alert["id"].replace(" ", "%20") for alert in self.server.call("alerts")}
        self.assertEqual(self.server.request("DELETE", f"alert/{ids['two']}").status, 200)
        self.assertCountEqual(self.server.alerts(), ["one", "three"])
        self.assert_error(self.server.request("DELETE", f"alert/{ids['two']}"), 404, "no alert")
        self.assertEqual(self.server.request("DELETE", "alerts").json, [])

    def test_400_says_what_is_wrong_and_changes_nothing(self):
        before = [self.server.call("variables"), self.server.call("entities")]
        for target, body, reason in [("variable/note/set", None, "?value="),
                                     ("variable/note/set?value=%zz", None, "escape"),
                                     ("variable/note/set?value=%ff", None, "UTF-8"),
                                     ("variable/note/set", b'{"open": ', "JSON"),
                                     ("variable/note/set", b'"\xff"', "body"),
                                     ("variable/note/set", b"[" * 50_000 + b"]" * 50_000, "body"),
                                     ("variable/count/set?value=many", None, "number"),
                                     ("variable/double/set?value=3", None, "double"),
                                     ("entity/guests/perform/fly", None, "power_switch.on"),
                                     ("entity/lamp/perform/dimming.set", None, "level"),
                                     ("entity/lamp/perform/dimming.set?level=40", None, "from 0 to 1"),
                                     ("entity/season/perform/set?value=spring", None, "summer"),
                                     ("entity/heaters/perform/set", [True], "2")]:
            with self.subTest(target, reason=reason):
                self.assert_error(self.server.request("POST", target, body), 400, reason)
        self.assertEqual([self.server.call("variables"), self.server.call("entities")], before)

    def test_404_suggests_a_name(self):
        for target, reason in [("variable/coutn", '"count"'), ("variable/coutn/set?value=1", '"count"'),
                               ("entity/guest", '"guests"'), ("entity/guest/perform/toggle", '"guests"'),
                               ("entity/lamp/attribute/flavour", "no attribute"), ("rule/welcom", '"welcome"'),
                               ("rule/welcom/run", '"welcome"'), ("rule/welcome/fly", "no such route"),
                               ("", "no such route"), ("/nothing", "/api/v1/")]:
            with self.subTest(target):
                self.assert_error(self.server.get(target), 404, reason)

    def test_405_lists_the_methods(self):
        for method, target, allowed in [("DELETE", "variable/note", "GET, HEAD"),
                                        ("PUT", "alerts", "GET, HEAD, DELETE"),
                                        ("PATCH", "variable/note/set?value=1", "GET, PUT, POST")]:
            with self.subTest(target):
                reply = self.server.request(method, target)
                self.assert_error(reply, 405)
                self.assertEqual(reply.headers["Allow"], allowed)

    def test_head_changes_nothing(self):
        self.assertEqual(self.server.request("HEAD", "entity/guests/perform/turn_on").status, 405)
        self.assertIs(self.server.state("guests"), False)


class Protocol(OnHouse):
    PUT = "PUT /api/v1/variable/note/set HTTP/1.1\r\nHost: localhost\r\n"

    def assert_refused_and_closed(self, request, status, reason):
        with self.server.connect() as wire:
            wire.send(request)
            self.assert_error(wire.reply(), status, reason)
            self.assertEqual(wire.rest(), b"")
        self.assertEqual(self.server.value("note"), "hello")

    def test_a_connection_is_kept_alive_also_after_an_error(self):
        with self.server.connect() as wire:
            for target, status in [("alive", 200), ("variable/none", 404), ("variable/note/set?value=1", 200)] * 2:
                wire.get(f"/api/v1/{target}")
                self.assertEqual(wire.reply().status, status)

    def test_a_connection_is_closed_on_request_and_for_http_1_0(self):
        for ending in ("HTTP/1.1\r\nHost: localhost\r\nConnection: close", "HTTP/1.0"):
            with self.subTest(ending), self.server.connect() as wire:
                wire.send(f"GET /api/v1/alive {ending}\r\n\r\n")
                self.assertEqual(wire.reply().status, 200)
                self.assertEqual(wire.rest(), b"")

    def test_pipelined_requests_are_answered_in_order(self):
        with self.server.connect() as wire:
            targets = [target for n in range(25) for target in (f"count/set?value={n}", "double")]
            wire.get(*(f"/api/v1/variable/{target}" for target in targets))
            self.assertEqual([wire.reply().json["value"] for _ in range(50)],
                             [value for n in range(25) for value in (n, 2 * n)])

    def test_a_client_that_has_stopped_sending_still_gets_every_reply(self):
        with self.server.connect() as wire:
            wire.get("/api/v1/variable/count/set?value=4", "/api/v1/variable/double")
            wire.socket.shutdown(socket.SHUT_WR)
            self.assertEqual([wire.reply().json["value"] for _ in range(2)], [4, 8])
            self.assertEqual(wire.rest(), b"")

    def test_head_has_a_length_and_no_body(self):
        with self.server.connect() as wire:
            wire.send("HEAD /api/v1/variables HTTP/1.1\r\nHost: localhost\r\n\r\n")
            length = int(wire.reply(has_body=False).headers["Content-Length"])
            wire.get("/api/v1/variables")
            self.assertEqual(len(wire.reply().body), length)

    def test_a_chunked_request_in_single_bytes_holds_up_nobody(self):
        with self.server.connect() as wire:
            wire.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for character in self.PUT + "Transfer-Encoding: chunked\r\n\r\n3\r\n[1,\r\n2\r\n2]\r\n0\r\n\r\n":
                self.assertEqual(self.server.value("note"), "hello")
                wire.send(character)
            self.assertEqual(wire.reply().json["value"], [1, 2])

    def test_100_continue(self):
        with self.server.connect() as wire:
            wire.send(self.PUT + "Content-Length: 2\r\nExpect: 100-continue\r\n\r\n")
            self.assertEqual(wire.reply().status, 100)
            wire.send("42")
            self.assertEqual(wire.reply().json["value"], 42)

    def test_a_request_that_is_cut_off_writes_nothing(self):
        with self.server.connect() as wire:
            wire.send(self.PUT + "Content-Length: 4\r\n\r\n12")
            wire.socket.shutdown(socket.SHUT_WR)
            self.assertNotIn(b"200 OK", wire.rest())
        self.assertEqual(self.server.value("note"), "hello")

    @limit("A request's body")
    def test_a_body_is_at_most_a_mebibyte(self):
        body = "7".ljust(MEBIBYTE + 1)
        for rest in (f"Content-Length: {len(body)}\r\n\r\n{body}", f"Content-Length: {1 << 40}\r\n\r\n",
                     f"Transfer-Encoding: chunked\r\n\r\n{len(body):x}\r\n{body}\r\n0\r\n\r\n"):
            with self.subTest(rest[:24]):
                self.assert_refused_and_closed(self.PUT + rest, 413, "1024 KiB")
        self.assertEqual(self.server.request("PUT", "variable/note/set", body[:-1].encode()).json["value"], 7)

    @limit("A request's address and headers")
    def test_a_head_is_at_most_16_kib(self):
        def head(size, in_address, headers):
            bare = "GET /api/v1/alive?{} HTTP/1.1\r\nHost: localhost\r\n" + "More: a\r\n" * headers + "Pad: {}\r\n\r\n"
            padding = "a" * (size - len(bare.format("", "")))
            cut = int(len(padding) * in_address)
            return bare.format(padding[:cut], padding[cut:])

        for name, shape in {"address": (1, 0), "header": (0, 0), "both": (0.5, 0), "many headers": (0, 1800)}.items():
            with self.subTest(name), self.server.connect() as wire:
                wire.send(head(16_384, *shape))
                self.assertEqual(wire.reply().status, 200)
                for size in (16_385, 60_000):
                    self.assert_refused_and_closed(head(size, *shape), 413, "16 KiB")

    def test_malformed_requests(self):
        for request in ["hello\r\n\r\n", b"\x16\x03\x01\x02\x00\x01\x00\r\n\r\n", "GET /a b HTTP/1.1\r\n\r\n",
                        "GET / HTTP/9.9\r\n\r\n", self.PUT + "No colon\r\n\r\n",
                        self.PUT + "Content-Length: -1\r\n\r\n",
                        self.PUT + "Content-Length: 1\r\nContent-Length: 2\r\n\r\n12",
                        self.PUT + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n1\r\n0\r\n\r\n",
                        self.PUT + "Transfer-Encoding: chunked\r\n\r\nzz\r\n"]:
            with self.subTest(request):
                self.assert_refused_and_closed(request, 400, "not a valid HTTP request")

    def test_a_body_in_an_unknown_encoding_is_not_taken_for_the_next_request(self):
        body = "GET /api/v1/variable/note/set?value=1 HTTP/1.1\r\nHost: localhost\r\n\r\n"
        self.assert_refused_and_closed(f"{self.PUT}Transfer-Encoding: gzip\r\n\r\n{body}", 400, "not a valid HTTP")

    @limit("Connections")
    def test_too_many_connections_give_429_until_some_close(self):
        wires = [self.enterContext(self.server.connect()) for _ in range(512)]
        self.assert_error(self.server.get("alive"), 429, "too many connections")
        wires[-1].get("/api/v1/alive")
        self.assertEqual(wires[-1].reply().status, 200)
        for wire in wires:
            wire.close()
        wait_until(lambda: self.server.get("alive").status == 200, "room for a connection")

    @limit("Connections")
    def test_the_address_that_holds_them_all_gives_way_to_another(self):
        wires = [self.enterContext(self.server.connect()) for _ in range(512)]
        self.assert_error(self.server.get("alive"), 429, "too many connections")
        self.assertEqual(self.server.get("alive", source="127.0.0.2").status, 200)
        closed = select.poll()
        for wire in wires:
            closed.register(wire.socket, select.POLLIN)
        self.assertIn(len(closed.poll(0)), (1, 2), "the one that was turned away may still have had a place")


class RequestRules(Case):
    def setUp(self):
        super().setUp()
        self.server = self.start("""
            variables:
              visits: {initial: 0}
              ended: {initial: 0}
              news: {initial: ""}
            rules:
              echo:
                on: {request: /echo}
                then:
                  - respond: >-
                      ${{ {method: trigger.method, query: trigger.query, body: trigger.body,
                           headers: trigger.headers, address: trigger.address} }}
              page:
                on: {request: /page, method: GET}
                then: [respond: {body: <p>Made</p>, status: 201, content_type: text/html}]
              visit:
                on: {request: /visit}
                then: [script: visits += 1]
              picky:
                on: {request: /picky}
                then: [refuse: Not today.]
              poll:
                on: {request: /poll}
                then:
                  - wait: {changed: news}
                  - script: visits += 1
                  - respond: ${{ trigger.query.name }} hears ${{ news }}
                finally: [script: ended += 1]
        """)

    def poll(self, name):
        runs = self.server.waiting("poll")
        wire = self.enterContext(self.server.connect())
        wire.get(f"/poll?name={name}")
        self.server.wait_for_runs("poll", runs + 1)
        return wire

    def test_a_rule_sees_the_request_without_its_credentials(self):
        seen = self.server.request("POST", "/echo?a=b+c&token=private", {"n": 1},
                                   {"X-Room": "hall", "Authorization": "Bearer private", "Cookie": "id=private"})
        self.assertNotIn("private", seen.text)
        fields = seen.json
        self.assertEqual(fields.pop("headers")["x-room"], "hall")
        self.assertEqual(fields, {"method": "POST", "query": {"a": "b c"}, "body": {"n": 1}, "address": "127.0.0.1"})
        self.assertEqual(self.server.request("PUT", "/echo", b"just words").json["body"], "just words")

    def test_respond_chooses_status_and_type_and_its_page_is_sandboxed(self):
        reply = self.server.get("/page")
        self.assertEqual((reply.status, reply.headers["Content-Type"], reply.text), (201, "text/html", "<p>Made</p>"))
        self.assertIn("sandbox", reply.headers["Content-Security-Policy"])

    def test_another_method_gives_405_and_the_allowed_ones(self):
        reply = self.server.request("POST", "/page")
        self.assert_error(reply, 405, "POST")
        self.assertEqual(reply.headers["Allow"], "GET")

    def test_no_respond_gives_204_once_the_write_is_on_disk(self):
        reply = self.server.get("/visit")
        self.server.kill()
        self.assertEqual((reply.status, reply.body), (204, b""))
        self.assertEqual(self.start().value("visits"), 1)

    def test_refuse_gives_400(self):
        self.assert_error(self.server.get("/picky"), 400, "Not today.")

    def test_waiting_requests_each_get_their_own_answer(self):
        first, second = self.poll("first"), self.poll("second")
        first.get("/page")
        self.server.set("news", "rain")
        self.assertEqual([first.reply().text, first.reply().text, second.reply().text],
                         ["first hears rain", "<p>Made</p>", "second hears rain"])

    def test_hanging_up_ends_that_run_alone_and_runs_its_finally(self):
        leaving, staying = self.poll("leaving"), self.poll("staying")
        leaving.close()
        self.server.wait_for_value("ended", 1)
        self.server.set("news", "rain")
        self.assertEqual(staying.reply().text, "staying hears rain")
        self.assertEqual((self.server.value("visits"), self.server.value("ended")), (1, 2))

    def test_a_waiting_request_does_not_outlive_the_process(self):
        self.poll("cut")
        self.server.set("visits", 5)
        self.server.kill()
        self.assertEqual(self.start().waiting("poll"), 0)


class Secrets(Case):
    SECRET = 'opal-7Qx"mW/9 kestrel'

    def setUp(self):
        super().setUp()
        self.hook = self.mock()
        self.write(f"key: '{self.SECRET}'", "secrets.yaml")
        self.server = self.start("""
            switches:
              label: {kind: text, initial: !secret key}
            variables:
              key: {initial: !secret key}
              nested: {expr: "{list: ['<' + key + '>']}"}
              index: {initial: {}}
              guarded: {initial: 0}
            rules:
              use:
                on: {request: /use}
                then: [http: {url: URL, headers: {X-Key: !secret key}}]
              as_text:
                on: {request: /text}
                then: [respond: "it is ${{ key }}"]
              as_json:
                on: {request: /json}
                then: [respond: "${{ nested }}"]
              as_key:
                on: {event: index}
                then: [script: "index[key] = 1"]
              guard:
                on: {written: guarded}
                then: [refuse: "it is not ${{ key }}"]
              tell:
                on: {event: tell}
                then:
                  - log: logged ${{ key }}
                  - notify: notified ${{ key }}
              dump:
                on: {event: dump}
                then: [log: "dumped ${{ toJSON(nested) }}"]
        """.replace("URL", self.hook.url))

    def assert_hidden(self, text):
        for part in ("opal-7Qx", "kestrel"):
            self.assertNotIn(part, text)

    def test_a_secret_reaches_the_server_it_is_meant_for(self):
        self.server.get("/use")
        self.assertEqual(self.hook.wait_for_requests(1)[0].headers["X-Key"], self.SECRET)

    def test_no_reply_shows_a_secret(self):
        for target, status in [("variable/key", 200), ("variable/nested", 200), ("variables", 200), ("entities", 200),
                               ("entity/label/attribute/state", 200), ("/text", 200), ("/json", 200),
                               ("variable/guarded/set?value=1", 400)]:
            with self.subTest(target):
                reply = self.server.get(target)
                self.assertEqual(reply.status, status, reply.text)
                self.assert_hidden(reply.text)

    def test_no_reply_shows_a_secret_that_is_the_key_of_an_object(self):
        self.server.call("event/index")
        index = self.server.value("index")
        self.assertEqual(list(index.values()), [1])
        self.assert_hidden(str(index))

    def test_no_log_line_or_alert_shows_a_secret(self):
        self.server.call("event/tell")
        self.server.call("event/dump")
        self.assert_hidden(self.server.wait_for_alert("notified"))
        self.server.wait_for_log("logged")
        self.server.wait_for_log("dumped")
        self.assert_hidden(self.server.log)

    def test_a_mistake_in_the_secrets_file_is_reported_without_its_line(self):
        self.write(f"key: '{self.SECRET}", "secrets.yaml")
        reply = self.server.get("reload")
        self.assert_error(reply, 400, "secrets.yaml")
        self.server.wait_for_log("secrets.yaml")
        self.assert_hidden(reply.text + self.server.log + str(self.server.alerts()))
