"""Every route and method, for every caller and every way to send a token. test_scopes_topics.py has the topics."""

import dataclasses
import urllib.parse

from harness import wait_until
from scoped_house import PRIVATE, PRIVATE_RULE, Caller, ScopedCase, callers, found_in_source

METHODS = ("GET", "HEAD", "PUT", "POST", "PATCH", "DELETE", "OPTIONS")
READ, WRITE = ("GET", "HEAD"), ("GET", "PUT", "POST")


@dataclasses.dataclass
class Route:
    """`target` is an example, by default the path itself. With `changes`, it shows in the state, after `first`."""

    path: str
    methods: tuple
    needs: str
    target: str = ""
    changes: bool = False
    first: str = ""
    body: object = None
    headers: dict = dataclasses.field(default_factory=dict)
    status: int = 200


def write(path, needs, target, first="", methods=WRITE, **rest):
    return Route(path, methods, needs, target, True, first, **rest)


API = [
    *(Route(path, READ, "none") for path in ("alive", "setup")),
    *(Route(path, READ, "read")
      for path in ("systime", "variables", "entities", "rules", "alerts", "runs", "viewer", "openapi.json")),
    Route("variable/{name}", READ, "read", "variable/note"),
    Route("entity/{id}", READ, "read", "entity/lamp"),
    Route("entity/{id}/attribute/{attribute}", READ, "read", "entity/lamp/attribute/state"),
    Route("rule/{name}", READ, "read", "rule/chime"),
    Route("rule/{name}/actions", READ, "read", "rule/chime/actions"),
    Route("history/{entity}", READ, "read", "history/dial"),
    Route("why/{name}", READ, "read", "why/gate"),
    write("variable/{name}/set", "control", "variable/note/set?value=busy", first="variable/note/set?value=idle"),
    write("entity/{id}/perform/{action}", "control", "entity/lamp/perform/toggle"),
    write("rule/{name}/run", "control", "rule/chime/run"),
    write("rule/{name}/reset", "control", "rule/chime/reset", first="rule/chime/run"),
    write("rule/{name}/stop", "control", "rule/chime/stop", first="rule/chime/run"),
    write("event/{name}", "control", "event/ring"),
    write("alerts", "control", "alerts", first="event/warn", methods=("DELETE",)),
    write("alert/{id}", "control", "alert/{alert}", first="event/warn", methods=("DELETE",)),
    write("rule/{name}/enable", "admin", "rule/open_gate/enable", first="rule/open_gate/disable"),
    write("rule/{name}/disable", "admin", "rule/open_gate/disable", first="rule/open_gate/enable"),
    # A file of scenarios, since saving any other would reload the house.
    write("file", "admin", "file?path=new.test.yaml", methods=("PUT",), body=b"scenarios: []",
          headers={"If-None-Match": "*"}),
    write("file", "admin", "file?path=old.test.yaml", methods=("DELETE",), headers={"If-Match": "*"}),
    write("file/move", "admin", "file/move?path=old.test.yaml&to=new.test.yaml", methods=("POST",)),
    Route("reload", WRITE, "admin"),
    *(Route(path, READ, "admin") for path in ("files", "schema", "names", "keys", "packs")),
    Route("file/versions", READ, "admin", "file/versions?path=house.yaml"),
    Route("file", READ, "admin", "file?path=house.yaml"),
    *(Route(path, ("POST",), "admin") for path in ("check", "test", "verify", "replay", "preview", "window")),
    *(Route(path, ("POST",), "admin", body={}, status=400) for path in ("secrets", "hub/test")),
    Route("eval", ("POST",), "admin", body={"expr": "password"}),
    *(Route(path, READ, "admin") for path in ("moving", "moving/report")),
    # An admin gets as far as hearing that this house has no Home Assistant.
    *(Route(path, ("POST",), "admin", status=400) for path in ("moving/import", "moving/backtest", "hindsight")),
    Route("hub/services", READ, "admin", status=400),
    *(Route(f"rule/{{name}}/{order}", ("POST",), "admin", f"rule/chime/{order}", status=409)
      for order in ("take_over", "hand_back")),
]
ISS = [
    *(Route(f"/iss/{name}", READ, "read") for name in ("system", "rooms", "devices")),
    Route("/iss/devices/dial/value/histo/0/1", READ, "read"),
    write("/iss/devices/lamp/action/setStatus/1", "control", "", first="entity/lamp/perform/turn_off",
          methods=("GET",)),
]
OTHERS = [
    Route("/metrics", READ, "read"),
    write("/bell", "control", "", methods=("GET", "PUT", "POST", "PATCH", "DELETE")),
    write("/cards/take", "control", "", methods=("POST",)),
]
PAGES = ["/", "/ui/app.js", "/ui/packs/game/view.js"]


class Completeness(ScopedCase):
    """A route that is added to the program fails here until it is added above."""

    def test_the_table_has_every_operation_of_the_api_with_the_scope_that_it_states(self):
        described = {(path[1:], method.upper()): operation["description"]
                     for path, methods in self.owner.call("openapi.json")["paths"].items()
                     for method, operation in methods.items()}
        self.assertEqual(described, {
            (route.path, method): f"It needs the scope `{route.needs}`." if route.needs != "none"
            else "It needs no token."
            for route in API for method in route.methods if method != "HEAD"})

    def test_the_source_serves_no_other_path(self):
        paths = found_in_source(r'"(/(?!proc/)\w[\w/]*)"', "plugin/api/**/*.?pp", "plugin/host/host*.cpp")
        self.assertEqual(paths, {"/api/v1/", "/api/v1/live", "/metrics", "/ui/", "/ui/packs/"})
        self.assertEqual(found_in_source(r"void (serve)\(const Visit&.*override|kPath = \"(.*)\"", "adapters/*/*.?pp"),
                         {("serve", ""), ("", "/iss")})
        words = found_in_source(r'[=!]= "([a-z]+)"', "adapters/imperihome/imperihome.cpp")
        self.assertEqual(words, {"system", "rooms", "devices", "action", "histo"})


class Routes(ScopedCase):
    def state(self):
        """All that a request could change."""
        shown = {name: self.owner.call(name) for name in ("variables", "entities", "rules", "alerts")}
        return shown | {"files": {file: file.read_bytes() for file in self.house.rglob("*") if file.is_file()}}

    def prepare(self, route):
        """Puts the house where the route has something to change, and gives its target."""
        (self.house / "new.test.yaml").unlink(missing_ok=True)
        self.write("scenarios: []", "old.test.yaml")
        if route.first:
            self.owner.call(route.first)
        if "{alert}" in route.target:
            return route.target.format(alert=urllib.parse.quote(self.owner.call("alerts")[0]["id"], safe=""))
        return route.target or route.path

    def knock(self, caller, method, route, target):
        return caller.request(self.server, method, target, route.body, route.headers)

    def assert_turned_away(self, route, method, everybody):
        target = self.prepare(route)
        before = self.state()
        for caller in everybody:
            if status := caller.refusal(route.needs):
                reply = self.knock(caller, method, route, target)
                self.assertEqual(reply.status, status, caller)
                self.assertEqual("WWW-Authenticate" in reply.headers, status == 401, caller)
                if method != "HEAD":
                    self.assertEqual(set(reply.json), {"success", "errormsg"} if route in ISS else {"error"}, caller)
        self.assertEqual(self.state(), before)

    def assert_served(self, route, method, everybody):
        for caller in everybody:
            if not caller.refusal(route.needs):
                target = self.prepare(route)
                before = route.changes and self.state()
                reply = self.knock(caller, method, route, target)
                self.assertEqual(reply.status, route.status, (caller, reply.text))
                if route.changes:
                    self.assertNotEqual(self.state(), before, caller)

    def assert_scopes(self, routes, everybody):
        for route in routes:
            for method in route.methods:
                with self.subTest(f"{method} {route.path}"):
                    self.assert_turned_away(route, method, everybody)
                    self.assert_served(route, method, everybody)

    def test_the_api(self):
        self.assert_scopes(API, callers())
        self.server.stop()
        admins = [caller for caller in callers() if caller.holds == "admin"]
        self.assertEqual(self.server.log.count("reloaded the house"), len(admins) * len(WRITE))

    def test_imperihome(self):
        self.assert_scopes(ISS, callers("path"))

    def test_metrics_and_the_routes_of_the_house_and_its_packs(self):
        self.assert_scopes(OTHERS, callers())

    def test_no_other_method_does_anything_for_anybody(self):
        routes = API + ISS + OTHERS
        for route in routes:
            taken = {method for other in routes if other.path == route.path for method in other.methods}
            with self.subTest(route.path):
                target = self.prepare(route)
                before = self.state()
                for method in set(METHODS) - taken:
                    for caller in [each for each in callers() if each.way in ("", "bearer")]:
                        self.assertIn(self.knock(caller, method, route, target).status,
                                      (405, caller.refusal(route.needs)), (method, caller))
                self.assertEqual(self.state(), before)

    def test_pages_are_the_same_for_everybody_and_can_only_be_read(self):
        for path in PAGES:
            page = self.server.get(path).text
            for caller in callers():
                with self.subTest(path, caller=caller):
                    replies = {method: caller.request(self.server, method, path) for method in METHODS}
                    self.assertEqual({method: reply.status for method, reply in replies.items()},
                                     {method: 200 if method in READ else 405 for method in METHODS})
                    self.assertEqual(replies["GET"].text, page)

    def test_a_stranger_cannot_tell_which_names_exist(self):
        for known, unknown in [("variable/note", "variable/nothing"), ("entity/lamp", "entity/nothing"),
                               ("rule/chime", "rule/nothing"), ("why/lamp", "why/nothing"), ("/bell", "/nothing"),
                               ("file?path=house.yaml", "file?path=nothing.yaml"),
                               ("/iss/devices/lamp/action/setStatus/1", "/iss/devices/nothing/action/setStatus/1")]:
            first, second = (self.server.get(target) for target in (known, unknown))
            self.assertEqual((first.status, first.text), (401, second.text), known)


class Private(ScopedCase):
    NAMES = ("password", "pin", "game.face_down")

    def setUp(self):
        super().setUp()
        self.set_private_values()

    def ask(self, holds, target):
        return Caller(holds, "" if holds == "none" else "bearer").request(self.server, "GET", target)

    def test_nothing_that_can_be_read_shows_it_below_admin(self):
        targets = {route.target or route.path for route in API + ISS + OTHERS if route.needs == "read"}
        targets |= {f"why/{name}{query}" for name in ("gate", "siren", "open_gate") for query in ("", "?last=50")}
        targets |= {f"variable/{name}" for name in self.NAMES}
        # A name that is nearly right gets a suggestion.
        targets |= {f"{kind}/{PRIVATE_RULE[:-1]}" for kind in ("rule", "why")}
        wait_until(lambda: PRIVATE.search(self.ask("admin", "why/gate").text), "the journal")
        showing = {holds: {target for target in targets if PRIVATE.search(self.ask(holds, target).text)}
                   for holds in ("none", "wrong", "read", "control", "admin")}
        self.assertLessEqual({"variables", "rules", "variable/game.face_down", "why/gate", "why/siren",
                              f"rule/{PRIVATE_RULE[:-1]}"}, showing.pop("admin"))
        self.assertEqual(showing, dict.fromkeys(showing, set()))

    def test_below_admin_it_answers_as_if_it_did_not_exist_and_takes_no_write(self):
        before = [self.owner.call(name) for name in ("variables", "rules")]
        for name in (*self.NAMES, PRIVATE_RULE):
            for route in ("variable/{}", "variable/{}/set?value=1", "entity/{}", "entity/{}/attribute/state",
                          "entity/{}/perform/set?value=1", "history/{}", "why/{}", "rule/{}", "rule/{}/run",
                          "rule/{}/reset", "rule/{}/stop", "/iss/devices/{}/action/setStatus/1",
                          "/iss/devices/{}/value/histo/0/1"):
                with self.subTest(route.format(name)):
                    hidden, missing = (self.ask("control", route.format(each)) for each in (name, "qqqqqqqq"))
                    self.assertEqual((hidden.status, hidden.text.replace(name, "qqqqqqqq")),
                                     (missing.status, missing.text))
        self.assertEqual([self.owner.call(name) for name in ("variables", "rules")], before)

    def test_the_message_of_a_failed_rule_does_not_quote_it(self):
        self.write("""
            variables: {level: {initial: 0, type: number}}
            rules:
              slip: {on: {request: /slip}, then: [script: level = password]}
        """, "slip.yaml")
        self.owner.call("reload")
        failure = self.ask("control", "/slip")
        self.assertEqual(failure.status, 500)
        with self.subTest("the reply"):
            self.assertNotRegex(failure.text, PRIVATE)
        for target in ("alerts", "why/level?last=9", "why/slip?last=9"):
            with self.subTest(target):
                wait_until(lambda: PRIVATE.search(self.ask("admin", target).text), "an admin to see it")
                self.assertNotRegex(self.ask("control", target).text, PRIVATE)
        with self.subTest("the live feed"):
            alerts = self.watch(self.server, "alerts", token=Caller("read").token).topics["alerts"]
            self.assertNotRegex(str(alerts), PRIVATE)
