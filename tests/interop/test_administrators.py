"""`--admins-from`, with the users of a real Home Assistant. The test plays the ingress, which is the Supervisor's."""

from home_assistant_case import HomeAssistantCase
from harness import wait_until

INGRESS = "127.0.0.2"
# One that needs each scope.
TARGETS = {"read": "entities", "control": "entity/lamp/perform/turn_on", "admin": "file?path=house.yaml"}


class AdministratorsTest(HomeAssistantCase):
    def serve_add_on(self, token=None):
        options = ["--trusted-proxy", INGRESS, "--admins-from", f"ws://127.0.0.1:{self.hass.port}/api/websocket"]
        self.server = self.start("switches: {lamp: {}}", [*self.run_arguments(), *options],
                                 environment={"SUPERVISOR_TOKEN": token or self.hass.token})
        self.owner = self.hass.command("auth/current_user")["id"]

    def make_user(self, name, group):
        return self.hass.command("config/auth/create", name=name, group_ids=[group])["user"]["id"]

    def scopes(self, user):
        headers = {"X-Forwarded-For": "127.0.0.9", "X-Remote-User-Id": user}
        return [scope for scope, target in TARGETS.items() if self.server.get(target, headers, INGRESS).status == 200]

    def expect_scopes(self, user, *scopes):
        wait_until(lambda: self.scopes(user) == list(scopes),
                   lambda: f"{scopes}, not {self.scopes(user)}:\n{self.server.log}")

    def test_only_its_administrators_are_admins(self):
        deputy, panel = self.make_user("deputy", "system-admin"), self.make_user("panel", "system-read-only")
        child, _ = self.hass.add_user("child")
        self.serve_add_on()
        self.expect_scopes(self.owner, "read", "control", "admin")
        self.assertEqual([self.scopes(user) for user in (deputy, child, panel, "0" * 32)],
                         [["read", "control", "admin"], ["read", "control"], ["read"], []])

    def test_each_change_of_a_user_counts_at_once(self):
        self.serve_add_on()
        self.expect_scopes(self.owner, "read", "control", "admin")
        user = self.make_user("lodger", "system-users")
        self.expect_scopes(user, "read", "control")
        for change, scopes in [({"group_ids": ["system-admin"]}, ("read", "control", "admin")),
                               ({"is_active": False}, ()), ({"is_active": True}, ("read", "control", "admin")),
                               ({"group_ids": ["system-users"]}, ("read", "control"))]:
            self.hass.command("config/auth/update", user_id=user, **change)
            self.expect_scopes(user, *scopes)
        self.hass.command("config/auth/delete", user_id=user)
        self.expect_scopes(user)

    def test_nobody_is_let_in_while_it_is_down_and_they_are_again_when_it_is_back(self):
        self.serve_add_on()
        self.expect_scopes(self.owner, "read", "control", "admin")
        self.hass.stop()
        self.expect_scopes(self.owner)
        self.hass.start()
        self.expect_scopes(self.owner, "read", "control", "admin")

    def test_with_an_ordinary_users_token_it_says_why_nobody_is_let_in(self):
        user, token = self.hass.add_user("visitor")
        self.serve_add_on(token)
        self.server.wait_for_log("who its administrators are: Unauthorized")
        self.assertEqual([self.scopes(user), self.scopes(self.owner)], [[], []])
