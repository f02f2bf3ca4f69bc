"""Who may do what: tokens, scopes, trusted networks, host names and foreign pages."""

import re

from harness import Case, basic, bearer, in_own_network
from token_holder import holding

READ, CONTROL, ADMIN = "read-0123456789abcdef", "control-0123456789abcdef", "admin-0123456789abcdef"

HOUSE = """
    switches:
      lamp: {}
    variables:
      note: {initial: hello}
      door_code: {initial: "4711", private: true}
    rules:
      bell:
        on: {request: /bell}
        then: [toggle: lamp]
"""
TOKENS = f"""
    access:
      tokens:
        panel: {{token: {READ}, scope: read}}
        phone: {{token: {CONTROL}, scope: control}}
        owner: {{token: {ADMIN}, scope: admin}}
"""
SWITCH_ON = "entity/lamp/perform/turn_on"
BROWSER = {"User-Agent": "Mozilla/5.0", "Accept-Language": "en"}


class Tokens(Case):
    def setUp(self):
        super().setUp()
        self.server = self.start(HOUSE + TOKENS)
        self.owner = holding(self.server, ADMIN)

    def test_each_route_needs_its_scope(self):
        needs = {READ: ["systime", "variables", "variable/note", "entities", "entity/lamp",
                        "entity/lamp/attribute/state", "rules", "rule/bell", "alerts"],
                 CONTROL: ["variable/note/set?value=1", SWITCH_ON, "event/ring", "rule/bell/run", "rule/bell/stop",
                           "/bell"],
                 ADMIN: ["rule/bell/disable", "rule/bell/enable", "reload"]}
        for needed, targets in enumerate(needs.values()):
            for held, token in enumerate(needs):
                for target in targets:
                    with self.subTest(target, token=token):
                        reply = self.server.get(target, bearer(token))
                        if held < needed:
                            self.assert_error(reply, 403, "scope")
                        else:
                            self.assertIn(reply.status, (200, 204), reply.text)
        self.assert_error(self.server.request("DELETE", "alerts", headers=bearer(READ)), 403, "control")

    def test_a_refused_request_changes_nothing(self):
        for target in (SWITCH_ON, "/bell", "rule/bell/run"):
            self.assert_error(self.server.get(target, bearer(READ)), 403)
            self.assertIs(self.owner.state("lamp"), False)

    def test_a_token_travels_as_bearer_basic_or_query(self):
        for query, headers in [("", bearer(CONTROL)), ("", basic("anyone", CONTROL)), ("", basic(CONTROL, "")),
                               (f"?token={CONTROL}", {})]:
            with self.subTest(query=query, headers=headers):
                self.assertEqual(self.server.get(SWITCH_ON + query, headers).status, 200)
                self.assert_error(self.server.get("reload" + query, headers), 403, "admin")

    def test_a_wrong_token_gives_401(self):
        for query, headers in [("", bearer(ADMIN[:-1])), ("", bearer(ADMIN * 2)), ("", bearer(ADMIN.upper())),
                               ("", bearer("")), ("", basic("owner", "wrong")), ("", {"Authorization": "Basic !"}),
                               ("?token=", {}), ("?token=wrong", {})]:
            with self.subTest(query=query, headers=headers):
                reply = self.server.get("variables" + query, headers)
                self.assert_error(reply, 401, "not known")
                self.assertIn("Basic", reply.headers["WWW-Authenticate"])

    def test_a_private_variable_exists_only_for_admins(self):
        self.assertEqual([each["name"] for each in self.server.get("variables", bearer(CONTROL)).json], ["note"])
        for target in ("variable/door_code", "variable/door_code/set?value=0", "entity/door_code/perform/set?value=0"):
            self.assert_error(self.server.get(target, bearer(CONTROL)), 404)
        self.assertNotIn("door_code", self.server.get("variable/door_cod", bearer(CONTROL)).text)
        self.assertEqual(self.server.get("variable/door_code", bearer(ADMIN)).json["value"], "4711")

    def test_only_admins_are_told_the_reason_for_a_failure_since_it_may_quote_a_private_value(self):
        house = """
    switches: {lamp: {}}
    variables:
      door_code: {initial: "(4711", private: true}
      pin: {initial: "", private: true}
    groups: {guard: {members: [lamp], never: "lamp and match('x', door_code) != null"}}
    rules:
      bell: {on: {event: bell}, then: [delay: "${{ door_code }}"]}
"""
        self.write(house + TOKENS)
        self.server.call(f"reload?token={ADMIN}")
        self.server.call(f"variable/pin/set?value=x4711&token={ADMIN}")
        self.write(house.replace('initial: "",', "initial: 0, type: number,") + TOKENS)
        self.server.call(f"reload?token={ADMIN}")
        self.assert_error(self.server.get(SWITCH_ON, bearer(CONTROL)), 409, "has failed")
        for target in (SWITCH_ON, "event/bell", "alerts", "why/lamp", "why/bell"):
            self.assertNotIn("4711", re.sub(r"\d{10,}", "", self.server.get(target, bearer(CONTROL)).text), target)
        self.assertEqual(len(self.server.get("alerts", bearer(CONTROL)).json), 3)
        self.assertEqual(["4711" in alert["message"] for alert in self.server.get("alerts", bearer(ADMIN)).json],
                         [True] * 3)

    def test_nor_the_error_of_a_house_that_was_not_loaded(self):
        self.write(HOUSE.replace('{initial: "4711",', '{initial: "4711x", type: number,') + TOKENS)
        self.assertEqual(self.server.get(f"reload?token={ADMIN}").status, 400)
        self.assertEqual([[("not loaded" in alert["message"], "4711x" in alert["message"])
                           for alert in self.server.get("alerts", bearer(token)).json] for token in (CONTROL, ADMIN)],
                         [[(True, False)], [(True, True)]])

    def test_a_reload_revokes_a_token_also_on_an_open_connection(self):
        with self.server.connect() as wire:
            wire.get(f"/api/v1/variables?token={READ}")
            self.assertEqual(wire.reply().status, 200)
            self.write(HOUSE + TOKENS.replace(READ, "another-0123456789abcdef"))
            self.owner.call("reload")
            wire.get(f"/api/v1/variables?token={READ}")
            self.assert_error(wire.reply(), 401)

    def test_no_reply_or_log_line_shows_a_token(self):
        self.write(HOUSE + TOKENS.replace("scope: admin", "scope: amdin"))
        reply = self.server.get(f"reload?token={ADMIN}")
        self.assert_error(reply, 400, "amdin")
        self.server.stop()
        self.assertNotIn(ADMIN, reply.text + self.server.log)

    def test_a_browser_that_names_no_page_needs_a_token_that_it_does_not_add_by_itself(self):
        self.assertEqual(self.server.get("variables", BROWSER | basic("phone", CONTROL)).status, 200)
        self.assert_error(self.server.get(SWITCH_ON, BROWSER | basic("phone", CONTROL)), 403, "?token=")
        self.assertIs(self.owner.state("lamp"), False)
        self.assertEqual(self.server.get(f"{SWITCH_ON}?token={CONTROL}", BROWSER).status, 200)


class HostsAndPages(Case):
    """The names here are only ever text in a header: every connection goes to the test's own server."""

    def setUp(self):
        super().setUp()
        self.server = self.start(HOUSE + "    access: {hosts: home.test, origins: 'http://panel.test:8123'}")

    def test_own_and_listed_host_names_are_served(self):
        for host in ("localhost", f"LOCALHOST:{self.server.port}", "127.0.0.1", "[::1]:8111", "home.test:8111"):
            with self.subTest(host):
                self.assertEqual(self.server.get("variables", {"Host": host}).status, 200)

    def test_a_foreign_host_name_is_refused(self):
        for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test:8111", "myhome.test"):
            for target in ("variables", SWITCH_ON, "/bell"):
                with self.subTest(host, target=target):
                    self.assert_error(self.server.get(target, {"Host": host}), 403, "access: hosts")
        self.assertIs(self.server.state("lamp"), False)

    def test_a_foreign_page_is_refused(self):
        for headers in [{"Origin": "http://other.test"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1"},
                        {"Origin": "http://panel.test:8124"}, {"Referer": "http://other.test/page"},
                        {"Referer": "http://panel.test:8123.other.test/"}, {"Sec-Fetch-Site": "cross-site"},
                        {"Sec-Fetch-Site": "same-site"}]:
            for method, target in [("GET", "variables"), ("GET", SWITCH_ON), ("POST", "/bell"), ("OPTIONS", "rules")]:
                with self.subTest(headers, target=target):
                    reply = self.server.request(method, target, headers=headers)
                    self.assert_error(reply, 403, "access: origins")
                    self.assertNotIn("Access-Control-Allow-Origin", reply.headers)
        self.assertIs(self.server.state("lamp"), False)

    def test_a_browser_that_names_no_page_may_only_read(self):
        self.assertEqual(self.server.get("variables", BROWSER).status, 200)
        self.assert_error(self.server.get(SWITCH_ON, BROWSER), 403, "?token=")
        self.assertIs(self.server.state("lamp"), False)

    def test_an_own_page_and_a_typed_address_are_served(self):
        own = f"http://127.0.0.1:{self.server.port}"
        for headers in [{"Origin": own}, {"Referer": f"{own}/page"}, {"Sec-Fetch-Site": "same-origin"},
                        {"Sec-Fetch-Site": "none"}]:
            with self.subTest(headers):
                self.assertEqual(self.server.get(SWITCH_ON, BROWSER | headers).status, 200)

    def test_a_listed_page_gets_its_preflight_and_may_read_the_reply(self):
        page = BROWSER | {"Origin": "http://panel.test:8123", "Sec-Fetch-Site": "cross-site"}
        preflight = self.server.request("OPTIONS", SWITCH_ON, headers=page)
        self.assertEqual(preflight.status, 204)
        self.assertIn("Authorization", preflight.headers["Access-Control-Allow-Headers"])
        self.assertIs(self.server.state("lamp"), False)
        reply = self.server.request("POST", SWITCH_ON, headers=page)
        self.assertIs(reply.json["state"], True)
        for each in (preflight, reply):
            self.assertEqual(each.headers["Access-Control-Allow-Origin"], "http://panel.test:8123")


class BeyondLoopback(Case):
    def start_on_every_address(self, text):
        return self.start(text, self.run_arguments("0.0.0.0:0"))

    @in_own_network
    def test_it_does_not_start_without_tokens_or_trusted_networks(self):
        self.write(HOUSE)
        for address in ("0.0.0.0:0", "[::]:0"):
            done = self.command("run", *self.run_arguments(address), status=1)
            self.assertIn("needs tokens or trusted_networks", done.stderr)

    @in_own_network
    def test_all_but_alive_needs_a_token(self):
        server = self.start_on_every_address(HOUSE + TOKENS)
        self.assertEqual(server.get("alive").status, 200)
        for target in ("variables", "variable/none", SWITCH_ON, "/bell", "/nothing", "reload"):
            self.assert_error(server.get(target), 401, "needs a token")
        self.assertIs(server.get("entity/lamp", bearer(READ)).json["state"], False)

    @in_own_network
    def test_a_trusted_network_gives_its_scope_to_its_addresses_alone(self):
        server = self.start_on_every_address(HOUSE + """
    access:
      trusted_networks: [127.0.1.8/30, {network: 127.0.2.0/24, scope: read}, {network: 127.0.2.7, scope: admin}]
        """)
        for source, statuses in [("127.0.1.7", [401, 401, 401]), ("127.0.1.8", [200, 200, 403]),
                                 ("127.0.1.11", [200, 200, 403]), ("127.0.1.12", [401, 401, 401]),
                                 ("127.0.2.6", [200, 403, 403]), ("127.0.2.7", [200, 200, 200])]:
            self.assertEqual([server.get(target, source=source).status for target in ("rules", SWITCH_ON, "reload")],
                             statuses, source)
        self.assert_error(server.get("rules", {"X-Forwarded-For": "127.0.2.7"}, "127.0.1.7"), 401)
        self.assert_error(server.get("rules", {"X-Forwarded-For": "127.0.1.7"}, "127.0.2.7"), 401)

    @in_own_network
    def test_a_reload_cannot_remove_the_last_token(self):
        server = self.start_on_every_address(HOUSE + TOKENS)
        self.write(HOUSE)
        self.assert_error(server.get("reload", bearer(ADMIN)), 400, "needs tokens")
        self.assert_error(server.get("variables"), 401)
        self.assertEqual(server.get("variables", bearer(READ)).status, 200)
