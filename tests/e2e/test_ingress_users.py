"""`--admins-from`: behind Home Assistant's ingress, only its administrators are admins."""

from faulty_home_assistant import TOKEN, FaultyHomeAssistant
from harness import ROOT, bearer, wait_until
from ingress_proxy import ADDRESS, HOST, Ingress
from live import LiveCase

OWNER_TOKEN = "owner-0123456789abcdef"
HOUSE = """
    switches: {lamp: {}}
    variables: {code: {initial: "4711", private: true}}
"""
# One that needs each scope.
TARGETS = {"read": "entities", "control": "entity/lamp/perform/turn_on", "admin": "file?path=house.yaml"}


def user(name, *groups, is_owner=False, is_active=True):
    return {"id": name, "username": name, "name": name, "is_owner": is_owner, "is_active": is_active,
            "local_only": False, "system_generated": False, "group_ids": list(groups), "credentials": []}


class Administrators(LiveCase):
    def setUp(self):
        super().setUp()
        self.hub = FaultyHomeAssistant({})
        self.addCleanup(self.hub.close)
        self.hub.users = [user("owner", is_owner=True), user("deputy", "system-admin"), user("child", "system-users"),
                          user("panel", "system-read-only"), user("former", "system-admin", is_active=False)]
        self.options = ["--trusted-proxy", ADDRESS, "--admins-from", self.hub.url.replace("http", "ws")]

    def serve(self, house=HOUSE, token=TOKEN):
        self.server = self.start(house, [*self.run_arguments(), *self.options], environment={"SUPERVISOR_TOKEN": token})

    def ask(self, name, target, headers=None, source=ADDRESS):
        named = {} if name is None else {"X-Remote-User-Id": name}
        return self.server.get(target, {"X-Forwarded-For": "127.0.0.9", **named, **(headers or {})}, source)

    def statuses(self, name, **options):
        return [self.ask(name, target, **options).status for target in TARGETS.values()]

    def expect(self, name, statuses):
        wait_until(lambda: self.statuses(name) == statuses,
                   lambda: f"{statuses} for {name}, not {self.statuses(name)}:\n{self.server.log}")

    def feed_of(self, name):
        ingress = Ingress(self.server.port, name)
        self.addCleanup(ingress.close)
        return self.watch(ingress, "variables", headers={"Host": HOST, "Origin": f"http://{HOST}"})

    def test_each_user_has_the_rights_of_their_group(self):
        self.serve()
        self.expect("owner", [200, 200, 200])
        self.assertEqual({name: self.statuses(name) for name in ("deputy", "child", "panel", "former")},
                         {"deputy": [200, 200, 200], "child": [200, 200, 403], "panel": [200, 403, 403],
                          "former": [401, 401, 401]})
        self.assertEqual([list(self.feed_of(name).topics["variables"]) for name in ("deputy", "child")], [["code"], []])

    def test_a_request_that_names_no_known_user_gets_nothing(self):
        self.serve()
        self.expect("owner", [200, 200, 200])
        for name in (None, "", "stranger"):
            self.assertEqual(self.statuses(name), [401, 401, 401], name)

    def test_only_the_ingress_may_name_a_user(self):
        self.serve()
        self.expect("owner", [200, 200, 200])
        self.assertEqual(self.statuses("owner", source="127.0.0.3"), [401, 401, 401])

    def test_a_new_user_is_let_in_and_a_removed_one_is_not(self):
        self.serve()
        self.expect("owner", [200, 200, 200])
        self.hub.users.append(user("guest", "system-users"))
        self.hub.fire("user_added")
        self.expect("guest", [200, 200, 403])
        feed = self.feed_of("guest")
        self.hub.users.pop()
        self.hub.fire("user_removed")
        self.assertEqual(feed.answer()["status"], 401)
        self.assertEqual(self.statuses("guest"), [401, 401, 401])

    def test_a_demoted_administrator_loses_the_open_feed_too(self):
        self.serve()
        self.expect("deputy", [200, 200, 200])
        demoted, kept = self.feed_of("deputy"), self.feed_of("owner")
        self.hub.users[1] = user("deputy", "system-users")
        self.hub.fire("user_updated")
        demoted.wait_for_close()
        self.assertEqual(self.statuses("deputy"), [200, 200, 403])
        self.assertEqual(self.ask("owner", "variable/code/set?value=7").status, 200)
        kept.wait_for_value("code", "7")

    def test_nobody_is_an_admin_until_home_assistant_has_answered_but_a_token_works(self):
        self.hub.ignored.add("config/auth/list")
        self.serve(HOUSE + f"    access: {{tokens: {{owner: {{token: {OWNER_TOKEN}, scope: admin}}}}}}")
        wait_until(lambda: self.hub.commands("config/auth/list"), "the question")
        self.assert_error(self.ask("owner", "entities"), 503, "who its administrators are")
        self.assertEqual(self.statuses("child", headers=bearer(OWNER_TOKEN)), [200, 200, 200])
        self.hub.ignored.clear()
        self.hub.drop_clients()
        self.expect("owner", [200, 200, 200])

    def test_a_demotion_while_the_connection_was_lost_counts(self):
        self.serve()
        self.expect("deputy", [200, 200, 200])
        feed = self.feed_of("deputy")
        self.hub.http_reply = b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n"
        self.hub.drop_clients()
        self.expect("deputy", [503, 503, 503])
        self.hub.users[1] = user("deputy", "system-users")
        self.hub.http_reply = None
        self.expect("deputy", [200, 200, 403])
        feed.wait_for_close()

    def test_a_refused_token_is_logged_but_not_shown(self):
        self.serve(token="not-the-right-token")
        self.server.wait_for_log("who its administrators are: it refused the token")
        self.assertEqual(self.statuses("owner"), [503, 503, 503])
        self.assertNotIn("not-the-right-token", self.server.log)

    def test_a_refused_question_is_logged_and_asked_again(self):
        self.hub.answers["config/auth/list"] = {"success": False, "error": {"message": "Unauthorized"}}
        self.serve()
        self.server.wait_for_log("who its administrators are: Unauthorized")
        self.assertEqual(self.statuses("owner"), [503, 503, 503])
        self.hub.answers.clear()
        self.expect("owner", [200, 200, 200])

    def test_it_needs_a_proxy_and_a_token(self):
        self.write(HOUSE)
        self.assertIn("--trusted-proxy", self.command("run", *self.run_arguments(), *self.options[2:], status=2).stderr)
        self.assertIn("SUPERVISOR_TOKEN", self.command("run", *self.run_arguments(), *self.options, status=1).stderr)

    def test_the_add_on_asks_the_supervisor(self):
        self.assertIn('"--admins-from", "ws://supervisor/core/websocket"',
                      (ROOT / "plugin/packaging/addon/stage.Dockerfile").read_text())
