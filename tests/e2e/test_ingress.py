"""`--trusted-proxy`, and the house behind a proxy that serves it under a prefix, as Home Assistant's ingress does."""

import re
import urllib.parse

from harness import Server, bearer, in_own_network, write_file
from ingress_proxy import ADDRESS, FROM_PAGE, HOST, PREFIX, Ingress
from live import LiveCase, Refusal

HOUSE = """
    switches: {lamp: {}}
    variables: {code: {initial: "4711", private: true}}
    rules:
      bell: {on: {request: /bell}, then: [respond: rung]}
"""
READER = "reader-0123456789abcdef"
TOKENS = f"    access: {{tokens: {{panel: {{token: {READER}, scope: read}}}}}}"
SWITCH_ON = "entity/lamp/perform/turn_on"
FORWARDED = {"X-Forwarded-For": "127.0.0.9"}


class TrustedProxy(LiveCase):
    def serve(self, house=HOUSE, listen="127.0.0.1:0", proxies=(ADDRESS,)):
        options = [word for proxy in proxies for word in ("--trusted-proxy", proxy)]
        return self.start(house, [*options, *self.run_arguments(listen)])

    def test_its_requests_are_an_admins_whatever_host_and_client_they_name(self):
        server = self.serve(HOUSE + TOKENS)
        for headers in (FORWARDED, {"Host": HOST}, {"Host": HOST, "Forwarded": "for=unknown", "X-Real-IP": "::1"}):
            for target in ("variable/code", "reload", "/bell", "/metrics", "/iss/devices"):
                self.assertEqual(server.get(target, headers, ADDRESS).status, 200, (target, headers))

    def test_one_with_the_address_of_a_local_browser_must_name_a_known_host(self):
        server = self.serve(HOUSE + f"    access: {{hosts: [{HOST.partition(':')[0]}]}}", proxies=("127.0.0.1",))
        self.assert_error(server.get("variable/code", FORWARDED | {"Host": "other.test"}), 403, "access: hosts")
        self.assertEqual(server.get("variable/code", FORWARDED | {"Host": HOST}).status, 200)

    def test_it_may_be_repeated_and_each_stands_for_one_address(self):
        server = self.serve(proxies=(ADDRESS, "127.0.0.4"))
        self.assertEqual([server.get("reload", FORWARDED, f"127.0.0.{last}").status for last in (1, 2, 3, 4, 20)],
                         [401, 200, 401, 200, 401])

    def test_no_header_makes_another_peer_the_proxy(self):
        server = self.serve()
        for headers in ({"X-Forwarded-For": ADDRESS}, {"X-Real-IP": ADDRESS}, {"Forwarded": f"for={ADDRESS}"}):
            self.assert_error(server.get(SWITCH_ON, headers), 401)
        for target in (SWITCH_ON, "/"):
            self.assert_error(server.get(target, {"Host": HOST}), 403, "access: hosts")
        self.assertIs(server.state("lamp"), False)

    def test_a_foreign_page_is_refused_through_it_too(self):
        server = self.serve()
        for headers in ({"Origin": "http://other.test"}, {"Referer": "http://other.test/"},
                        {"Origin": "http://hass.test:8124"}, {"Sec-Fetch-Site": "cross-site"}):
            self.assert_error(server.get(SWITCH_ON, FROM_PAGE | FORWARDED | headers, ADDRESS), 403, "access: origins")
        untraceable = {name: value for name, value in FROM_PAGE.items() if name != "Referer"}
        self.assert_error(server.get(SWITCH_ON, untraceable | FORWARDED, ADDRESS), 403, "?token=")
        self.assertIs(server.state("lamp"), False)

    def test_it_alone_may_say_under_which_name_the_page_was_opened(self):
        server = self.serve()
        renamed = {"X-Forwarded-Host": HOST, "Origin": f"http://{HOST}"}
        self.assertEqual(server.get("reload", renamed, ADDRESS).status, 200)
        self.assert_error(server.get("reload", renamed), 403, "access: origins")

    def test_a_token_sent_through_it_counts_as_anywhere(self):
        server = self.serve(HOUSE + TOKENS)
        self.assert_error(server.get(SWITCH_ON, FORWARDED | bearer(READER), ADDRESS), 403, "control")
        self.assert_error(server.get(SWITCH_ON, FORWARDED | bearer("wrong"), ADDRESS), 401)

    def test_what_is_no_address_is_wrong_usage(self):
        self.write(HOUSE)
        for text in ("proxy.test", "127.0.0.0/8", "127.0.0.2:80", ""):
            self.assertIn("--trusted-proxy",
                          self.command("run", *self.run_arguments(), "--trusted-proxy", text, status=2).stderr)

    @in_own_network
    def test_beyond_loopback_it_needs_no_tokens_and_everybody_else_gets_401(self):
        for listen in ("0.0.0.0:0", "[::]:0"):
            server = self.serve(listen=listen)
            self.assertEqual(server.get("reload", FORWARDED, ADDRESS).status, 200)
            for source in ("127.0.0.1", "127.0.0.3"):
                for headers in ({}, bearer(READER)):
                    for target in ("variables", SWITCH_ON, "/bell", "/metrics", "/iss/devices"):
                        self.assertEqual(server.get(target, headers, source).status, 401, (listen, source, target))
            self.assertEqual(self.connect(server).ask("hello")["status"], 401)
            self.assertIs(server.get("entity/lamp", source=ADDRESS).json["state"], False)
            server.stop()


class BelowPrefix(LiveCase):
    """tests/browser has the dashboard itself below a prefix."""

    def setUp(self):
        super().setUp()
        write_file(self.folder / "pages/index.html", "the front page")
        self.server = self.start(HOUSE + "    packs: {game: {use: lights_out}}",
                                 [*self.run_arguments(), "--trusted-proxy", ADDRESS],
                                 environment={"LAMPLIGHTER_PAGES": str(self.folder / "pages")})
        self.ingress = Ingress(self.server.port)
        self.addCleanup(self.ingress.close)

    def browse(self, address, method="GET", body=None, headers=None):
        """`address` is relative to the dashboard's page."""
        return Server.request(self.ingress, method, urllib.parse.urljoin(f"{PREFIX}/", address), body,
                              FROM_PAGE | (headers or {}))

    def open_feed(self, *topics, origin=f"http://{HOST}"):
        feed = self.watch(self.ingress, *topics, headers={"Host": HOST, "Origin": origin})
        self.assertEqual(feed.welcome["permission"], "admin")
        return feed

    def test_the_page_may_be_framed_and_the_addresses_that_the_server_gives_stay_below_the_prefix(self):
        page = self.browse("")
        self.assertEqual(page.text, "the front page")
        self.assertIn("frame-ancestors 'self'", page.headers["Content-Security-Policy"])
        game = self.open_feed("packs").topics["packs"]["game"]
        self.assertEqual([self.browse(game[part]).status for part in ("view", "style")], [200, 200])

    def test_a_write_shows_in_the_feed(self):
        feed = self.open_feed("variables")
        for value in ("load:100101010", "0,1,2,3,4,7,8"):
            self.assertEqual(self.browse("api/v1/variable/LightsOutGame/set", "POST", value).status, 200)
        feed.wait_for_value("game.status", "won")

    def test_the_editor_saves_and_the_feed_stays_an_admins_through_the_reload(self):
        feed = self.open_feed("variables")
        file = self.browse("api/v1/file?path=house.yaml")
        saved = self.browse("api/v1/file?path=house.yaml", "PUT", re.sub(rb"\bcode\b", b"pin", file.body),
                            {"If-Match": file.headers["ETag"]})
        self.assertEqual(saved.status, 200, saved.text)
        feed.until(lambda: "pin" in feed.topics["variables"])

    def test_a_foreign_page_gets_no_feed(self):
        self.assertRaisesRegex(Refusal, "403", self.open_feed, origin="http://other.test")
