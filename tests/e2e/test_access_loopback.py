"""Once a house has tokens, being on its machine gives no rights, for a proxy or a tunnel there brings anybody."""

from harness import bearer, wait_until
from live import LiveCase
from token_holder import holding

ADMIN = "owner-0123456789abcdef"
HOUSE = """
    adapters: {app: {type: imperihome}}
    switches: {lamp: {}}
    variables: {note: {initial: hello}}
    rules:
      bell: {on: {request: /bell}, then: [turn_on: lamp]}
"""
TOKENS = f"""
    access:
      tokens: {{owner: {{token: {ADMIN}, scope: admin}}}}
"""
READS = ("variables", "entities", "alerts", "why/lamp", "history/lamp", "file?path=house.yaml", "/metrics",
         "/iss/devices")
WRITES = ("entity/lamp/perform/turn_on", "/bell", "/iss/devices/lamp/action/setStatus/1", "reload")


class Loopback(LiveCase):
    def assert_statuses(self, server, targets, status, headers=None):
        self.assertEqual({target: server.get(target, headers).status for target in targets},
                         dict.fromkeys(targets, status))

    def test_without_tokens_it_is_an_admins_unless_a_proxy_names_itself(self):
        server = self.start(HOUSE)
        self.assertEqual(self.watch(server).welcome["permission"], "admin")
        self.assertEqual(server.get("reload").status, 200)
        for header in ("Forwarded", "X-Forwarded-For", "X-Real-IP"):
            self.assert_statuses(server, READS + WRITES, 401, {header: "127.0.0.1"})

    def test_with_tokens_nothing_is_read_or_written_without_one(self):
        server = self.start(HOUSE + TOKENS)
        self.assert_statuses(server, READS + WRITES, 401)
        self.assertIs(holding(server, ADMIN).state("lamp"), False)
        self.assert_statuses(server, READS, 200, bearer(ADMIN))
        self.assertEqual(server.get("alive").status, 200)

    def test_the_dashboards_own_page_gets_nothing_without_one_either(self):
        server = self.start(HOUSE + TOKENS)
        page = {"Origin": f"http://localhost:{server.port}", "Host": f"localhost:{server.port}",
                "Sec-Fetch-Site": "same-origin", "User-Agent": "Mozilla/5.0", "Accept-Language": "en"}
        self.assert_statuses(server, READS + WRITES, 401, page)
        client = self.connect(server, headers=page)
        self.assertEqual(client.ask("hello")["status"], 401)
        client.wait_for_close()
        self.assertEqual(client.updates, [])

    def test_the_first_token_ends_its_rights_also_on_an_open_feed(self):
        server = self.start(HOUSE)
        client = self.watch(server, "variables")
        self.write(HOUSE + TOKENS)
        self.assertEqual(client.answer()["status"], 401)
        self.assert_statuses(server, READS + WRITES, 401)

    def test_a_file_of_tokens_that_is_empty_while_it_is_saved_lets_nobody_in(self):
        self.write(TOKENS, "access.yaml")
        server = self.start(HOUSE)
        self.write("", "access.yaml")
        server.wait_for_log("a slow save")
        self.assert_statuses(server, READS + WRITES, 401)
        self.write(TOKENS, "access.yaml")
        server.wait_for_log("reloaded the house")
        self.assert_statuses(server, READS + WRITES, 401)

    def test_a_house_may_still_trust_it_by_name(self):
        server = self.start(HOUSE + TOKENS + "      trusted_networks: [{network: 127.0.0.1, scope: read}]")
        self.assertEqual(self.watch(server).welcome["permission"], "read")
        self.assert_statuses(server, WRITES, 403)
        self.assert_error(server.get("variables", source="127.0.0.2"), 401)

    def test_the_command_line_needs_no_token(self):
        server = self.start(HOUSE + TOKENS)
        self.assertEqual(server.get("/bell", bearer(ADMIN)).status, 204)
        data = ("--data", self.data)
        wait_until(lambda: holding(server, ADMIN).call("why/lamp")["events"], "the journal")
        self.assertIn("bell", self.command("why", "lamp", self.house, *data).stdout)
        self.assertEqual(self.command("eval", "--house", self.house, "note").stdout, '"hello"\n')
        self.command("check", self.house)
        self.command("replay", self.house, *data)
        self.command("backup", self.house, self.folder / "copy.db", *data)
        self.assertTrue((self.folder / "copy.db").is_file())
