"""What the server says of itself: openapi.json and /metrics."""

import re
import textwrap

from faulty_home_assistant import TOKEN, FaultyHomeAssistant
from harness import ROOT, Case, bearer, wait_until
from token_holder import holding

ADMIN = "token-with-scope-admin"
HOUSE = """
    access:
      tokens:
        reader: {token: token-with-scope-read, scope: read}
        controller: {token: token-with-scope-control, scope: control}
        owner: {token: token-with-scope-admin, scope: admin}
    adapters: {hub: {type: simulated}}
    devices:
      lamp: {adapter: hub, initial: off, area: Hall}
      absent: hub>8
    switches: {dial: {kind: number, initial: 2.5}, mood: {kind: text}}
    variables:
      visits: {initial: 3, description: How many came.}
      label: {initial: text}
      code: {initial: 4711, private: true}
    rules:
      warn: {on: {event: warn}, then: [notify: Mind the step, delay: 1h]}
      trial: {shadow: true, on: {event: warn}, then: [notify: Mind the gap]}
"""
# With their refusals here. tests/interop/moving_page.mjs gets them through.
NEEDING_HOME_ASSISTANT = {"/rule/{name}/take_over": 409, "/rule/{name}/hand_back": 409, "/moving/import": 400,
                          "/moving/backtest": 400, "/hindsight": 400, "/hub/services": 400}
JSON_TYPES = {"null": [type(None)], "boolean": [bool], "integer": [int], "number": [int, float], "string": [str],
              "array": [list], "object": [dict]}


class OpenApi(Case):
    def setUp(self):
        super().setUp()
        self.stranger = self.start(HOUSE)
        self.server = holding(self.stranger, ADMIN)
        self.document = self.server.call("openapi.json")
        self.operations = [(method.upper(), path, operation) for path, methods in self.document["paths"].items()
                           for method, operation in methods.items()]

    def assert_fits(self, value, schema):
        """Knows the part of JSON Schema that the document uses, and fails on any other."""
        self.assertLessEqual(set(schema), {"$ref", "type", "enum", "required", "properties", "additionalProperties",
                                           "items", "description"})
        if "$ref" in schema:
            self.assert_fits(value, self.document["components"]["schemas"][schema["$ref"].split("/")[-1]])
        if "type" in schema:
            names = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
            self.assertIn(type(value), [kind for name in names for kind in JSON_TYPES[name]], value)
        self.assertIn(value, schema.get("enum", [value]))
        if isinstance(value, dict):
            self.assertLessEqual(set(schema.get("required", [])), set(value))
            for name, member in value.items():
                self.assert_fits(member, schema.get("properties", {}).get(name, schema.get("additionalProperties", {})))
        for item in value if isinstance(value, list) else []:
            self.assert_fits(item, schema.get("items", {}))

    def assert_described(self, reply, response):
        (kind, content), = response["content"].items()
        if kind != "*/*":
            self.assertEqual(reply.headers["Content-Type"].partition(";")[0], kind)
            self.assert_fits(reply.json if kind == "application/json" else reply.text, content["schema"])

    def try_out(self, method, path, client):
        """Makes a request that an admin gets through."""
        first = path.split("/")[1]
        self.server.call("rule/warn/enable")
        if first.startswith("alert"):
            self.server.call("event/warn")
        target = path[1:].format(
            name="visits" if first == "variable" else "warn", entity="dial", attribute="state", action="toggle",
            id=self.server.call("alerts")[0]["id"].replace(" ", "%20").replace("/", "%2F") if first == "alert"
            else "lamp")
        for name in ("new", "moved"):
            (self.house / f"{name}.test.yaml").unlink(missing_ok=True)
        self.write("scenarios: [{name: quiet, steps: [expect: visits == 3]}]", "house.test.yaml")
        query = {"variable": "?value=1", "why": "?last=9",
                 "file": "?path=new.test.yaml" if method == "PUT" else "?path=house.test.yaml&to=moved.test.yaml"}
        body = {"eval": {"expr": "1"}, "file": b"{}" if method == "PUT" else None,
                "check": {"files": {"more.yaml": "rulez: {}"}}, "secrets": {"name": "key", "value": "a value"},
                "hub": {"house": "adapters: {hub: {type: simulated}}"} if method == "POST" else None,
                "replay": {"files": {"house.yaml": textwrap.dedent(HOUSE).replace("Mind", "Watch")}}}.get(first)
        return client.request(method, target + query.get(first, ""), body,
                              {"If-None-Match" if method == "PUT" else "If-Match": "*"})

    def test_every_operation_exists_and_answers_as_described(self):
        self.assertGreater(len(self.operations), 40)
        for method, path, operation in self.operations:
            with self.subTest(f"{method} {path}"):
                self.assertEqual([each["name"] for each in operation["parameters"] if each["in"] == "path"],
                                 re.findall(r"{(\w+)}", path))
                reply = self.try_out(method, path, self.server)
                status = NEEDING_HOME_ASSISTANT.get(path, 200)
                self.assertEqual(reply.status, status, reply.text)
                self.assert_described(reply, operation["responses"]["200" if status == 200 else "default"])

    def test_only_replies_that_can_be_any_value_have_no_schema(self):
        self.assertEqual({path for _, path, operation in self.operations
                          if operation["responses"]["200"]["content"].get("application/json") == {"schema": {}}},
                         {"/entity/{id}/attribute/{attribute}"})

    def test_every_operation_refuses_the_scope_below_the_one_it_names(self):
        below = {"read": (self.stranger, 401), "control": (holding(self.stranger, "token-with-scope-read"), 403),
                 "admin": (holding(self.stranger, "token-with-scope-control"), 403)}
        open_to_all = []
        for method, path, operation in self.operations:
            if not (scope := re.search(r"scope `(\w+)`", operation["description"])):
                open_to_all.append(path)
                continue
            with self.subTest(f"{method} {path}"):
                client, status = below[scope[1]]
                reply = self.try_out(method, path, client)
                self.assertEqual(reply.status, status)
                self.assert_described(reply, operation["responses"]["default"])
        self.assertEqual(open_to_all, ["/alive", "/setup"])

    def test_the_manual_has_the_same_routes(self):
        table = (ROOT / "docs/rest.md").read_text(encoding="utf-8").split("## Routes\n")[1].split("\n## ")[0]
        routes = {"/" + re.sub(r"[A-Z]+", "*", route.replace("...", "rule/NAME"))
                  for row in re.findall(r"(?m)^\| (`.*?) \|", table) for route in re.findall(r"`(.*?)`", row)}
        self.assertEqual(routes - {"/live"}, {re.sub(r"{\w+}", "*", path) for path in self.document["paths"]})


class Metrics(Case):
    def scrape(self, server):
        """The samples, each of which must follow the HELP and TYPE of its family."""
        reply = server.get("/metrics")
        self.assertEqual(reply.headers["Content-Type"], "text/plain; version=0.0.4; charset=utf-8")
        self.assertRegex(reply.text, r'\A(# HELP (\w+) .+\n# TYPE \2 (counter|gauge)\n(\2({\w+=".*"})? \S+\n)*)+\Z')
        pairs = re.findall(r"(?m)^([^#\n].*) (\S+)$", reply.text)
        self.assertEqual(len(pairs), len(dict(pairs)))
        return {name.removeprefix("lamplighter_"): float(value) for name, value in pairs}

    def test_numbers_and_truths_are_shown_but_nothing_private_or_unknown(self):
        found = self.scrape(holding(self.start(HOUSE), ADMIN))
        self.assertEqual({name: value for name, value in found.items() if "{" in name}, {
            'entity_state{entity="lamp"}': 0, 'entity_state{entity="dial"}': 2.5,
            'variable_value{variable="visits"}': 3})
        self.assertEqual([found[name] for name in ("entities", "entities_unavailable", "rules", "store_up")],
                         [4, 1, 2, 1])
        self.assertGreater(found["process_resident_memory_bytes"], 1e6)

    def test_they_follow_what_happens(self):
        server = holding(self.start(HOUSE), ADMIN)
        before = self.scrape(server)
        server.perform("lamp", "turn_on")
        server.call("event/warn")
        after = self.scrape(server)
        for name in ("commands_total", "runs_waiting", "alerts", 'entity_state{entity="lamp"}'):
            self.assertEqual(after[name] - before[name], 1, name)
        self.assertGreaterEqual(after["steps_total"] - before["steps_total"], 2)

    def test_an_adapter_is_up_while_it_has_its_hub(self):
        hub = FaultyHomeAssistant({})
        self.addCleanup(hub.close)
        server = self.start(f'adapters: {{hass: {{type: home_assistant, url: "{hub.url}", token: {TOKEN}}}}}')
        wait_until(lambda: self.scrape(server)['adapter_up{adapter="hass"}'] == 1, "the adapter to be up")
        hub.http_reply = b""
        hub.drop_clients()
        wait_until(lambda: self.scrape(server)['adapter_up{adapter="hass"}'] == 0, "the adapter to be down")

    def test_they_need_the_scope_read(self):
        server = self.start(HOUSE)
        self.assert_error(server.get("/metrics"), 401)
        self.assertEqual(server.get("/metrics", bearer("token-with-scope-read")).status, 200)
