"""Every topic and message of the live feed for every caller, and what MQTT, which has no tokens, keeps back."""

import json

from broker import BrokerCase
from live import Refusal
from scoped_house import PRIVATE, PRIVATE_NUMBER, PRIVATE_RULE, PRIVATE_TEXT, ScopedCase, callers, found_in_source

TOPICS = ["entities", "variables", "rules", "alerts", "packs", "feeds:game", "rule:open_gate"]
MESSAGES = {"subscribe": {"topics": TOPICS}, "ping": {}}


class LiveFeed(ScopedCase):
    def open(self, caller):
        return self.connect(self.server, headers=caller.headers, query=caller.address(""))

    @staticmethod
    def greet(client, caller):
        return client.ask("hello", token=caller.token if caller.way == "hello" else None)

    def admitted(self):
        """Each caller who may read, and their client."""
        for caller in callers("hello"):
            if not caller.refusal("read"):
                client = self.open(caller)
                self.assertEqual(self.greet(client, caller).get("permission"), caller.holds, caller)
                yield caller, client

    def test_the_source_has_no_other_topic_or_message(self):
        source = "plugin/api/live/subscriptions.cpp"
        plain = {word for words in found_in_source(r'words_of\("([a-z ]+)"\)', source) for word in words.split()}
        self.assertEqual(plain | found_in_source(r'= "(\w+):"', source), {topic.split(":")[0] for topic in TOPICS})
        self.assertEqual(found_in_source(r'\btype [=!]= "(\w+)"', "plugin/api/live/live.cpp"), {"hello", *MESSAGES})

    def test_without_a_right_token_no_message_gets_anything_but_a_refusal(self):
        for caller in callers("hello"):
            if not caller.refusal("read"):
                continue
            with self.subTest(caller):
                if caller.way not in ("", "hello"):
                    with self.assertRaises(Refusal) as refused:
                        self.open(caller)
                    self.assertEqual(refused.exception.status, 401)
                    continue
                client = self.open(caller)
                for kind, members in MESSAGES.items():
                    self.assertEqual(client.ask(kind, **members)["type"], "error")
                answer = self.greet(client, caller)
                self.assertEqual((answer["type"], answer["status"]), ("refused", 401))
                client.wait_for_close()
                self.assertEqual(client.updates, [])

    def test_each_scope_gets_every_topic_and_its_changes(self):
        self.owner.call("event/warn")
        for caller, client in self.admitted():
            with self.subTest(caller):
                self.assertEqual(client.ask("ping")["type"], "pong")
                client.subscribe(*TOPICS)
                self.assertEqual([topic for topic in TOPICS if not client.topics[topic]], [])
                self.owner.request("POST", "/cards/take")
                taken = self.owner.value("game.taken")
                client.until(lambda: client.topics["feeds:game"]["round"] == client.value("game.taken") == taken)
                client.close()

    def test_no_message_writes_or_raises_a_scope(self):
        for caller, client in self.admitted():
            with self.subTest(caller):
                self.assertEqual(client.ask("set", name="note", value="busy")["type"], "error")
                self.assertEqual(client.ask("hello", token=callers()[-1].token)["type"], "error")
                client.subscribe("variables")
                self.assertEqual(client.value("note"), "idle")
                self.assertEqual("password" in client.topics["variables"], caller.holds == "admin")

    def test_only_admins_get_what_is_private_as_a_change_or_in_a_snapshot(self):
        topics = [*TOPICS, f"rule:{PRIVATE_RULE}"]
        for_admins = ["variables", "rules", "rule:open_gate", topics[-1]]
        early = list(self.admitted())
        for _, client in early:
            client.subscribe(*topics)
        self.set_private_values()
        self.owner.set("note", "done")
        late = list(self.admitted())
        for caller, client in early + late:
            with self.subTest(caller):
                client.subscribe(*topics)
                client.wait_for_value("note", "done")
                heard = [json.dumps([update[part].get(topic) for update in client.updates
                                     for part in ("snapshot", "changes")]) for topic in topics]
                self.assertEqual([topic for topic, text in zip(topics, heard) if PRIVATE.search(text)],
                                 for_admins if caller.holds == "admin" else [])
                self.assertEqual(bool(client.topics[topics[-1]]), caller.holds == "admin")


class Mqtt(BrokerCase):
    """Each kind of topic is there as `open`, `watched` (listed as read only), `unlisted`, and where it can be, more."""

    HOUSE = f"""
        switches: {{open_switch: {{}}, watched_switch: {{}}, unlisted_switch: {{}}, open_fixed: {{read_only: true}}}}
        variables:
          open_value: {{initial: 0}}
          watched_value: {{initial: 0}}
          unlisted_value: {{initial: "0"}}
          open_frozen: {{initial: 0, read_only: true}}
          open_derived: {{expr: open_frozen + 7}}
          open_private: {{initial: "{PRIVATE_NUMBER}", private: true}}
          watched_private: {{initial: {PRIVATE_TEXT}, private: true}}
          runs: {{initial: []}}
        rules:
          open_rule: {{on: {{event: never}}, then: [script: 'push(runs, "open_rule")']}}
          watched_rule: {{on: {{event: never}}, then: [script: 'push(runs, "watched_rule")']}}
          unlisted_rule: {{on: {{event: never}}, then: [script: 'push(runs, "unlisted_rule")']}}
          open_{PRIVATE_RULE}: {{private: true, on: {{event: never}}, then: [script: 'push(runs, "private")']}}
          open_route: {{on: {{request: /open}}, then: [script: 'push(runs, "open_route")']}}
          watched_route: {{on: {{request: /watched}}, then: [script: 'push(runs, "watched_route")']}}
          unlisted_route: {{on: {{request: /unlisted}}, then: [script: 'push(runs, "unlisted_route")']}}
        """
    SHOWN = {"switch/open_switch", "switch/open_fixed", "switch/watched_switch", "variable/open_value",
             "variable/open_frozen", "variable/open_derived", "variable/watched_value", "rule/open_rule",
             "rule/watched_rule"}
    COMMANDS = {"switch": ["ON"], "variable": ["1"], "rule": ["run", "disable"]}

    def setUp(self):
        super().setUp()
        self.serve({"open_device": {"topic": "hall/lamp", "command_topic": "hall/lamp/set"}}, self.HOUSE,
                   expose="open_*", read_only="watched_*", discovery=True)
        self.say("hall/lamp", "OFF")

    def test_the_source_has_no_other_kind_of_topic(self):
        levels, = found_in_source(r"kLevels = .*\(\{(.*)\}\)", "adapters/mqtt/mirror.cpp")
        self.assertEqual(json.loads(f"[{levels}]"), list(self.COMMANDS))

    def test_only_what_is_listed_and_not_private_can_be_read(self):
        for name in ("open_private", "watched_private", "unlisted_value"):
            self.server.set(name, f"{PRIVATE_TEXT} again")
        self.server.perform("unlisted_switch", "toggle")
        self.say("homeassistant/status", "online")
        self.assertEqual({each.topic.removeprefix("lamplighter/") for each in self.client.heard
                          if each.topic.startswith("lamplighter/")}, {"status", *self.SHOWN})
        self.assertEqual(len(self.broker.retained("homeassistant/#")), len(self.SHOWN))
        self.assertNotRegex(str(self.client.heard), f"{PRIVATE.pattern}|_private|unlisted|open_device")

    def test_only_what_is_exposed_and_writable_can_be_set(self):
        def state():
            return {**{each["name"]: each["value"] for each in self.server.call("variables")},
                    **{each["ref"]: each["state"] for each in self.server.call("entities")},
                    **{each["name"]: each["enabled"] for each in self.server.call("rules")}}

        before = state()
        self.client.publish_all((f"lamplighter/{level}/{name}/set", payload) for name in before
                                for level, payloads in self.COMMANDS.items() for payload in payloads)
        self.settle()
        self.assertEqual({name: value for name, value in state().items() if value != before[name]},
                         {"open_switch": True, "open_value": 1, "open_rule": False, "runs": ["open_rule"]})
        self.assertEqual(self.sent("hall/lamp/set"), [])
        self.assertNotRegex(str(self.client.heard), f"{PRIVATE_TEXT}|{PRIVATE_NUMBER}")

    def test_only_an_exposed_rule_takes_requests(self):
        statuses = {"open": 204, "watched": 404, "unlisted": 404, "api/v1/variables": 404, "api/v1/reload": 404,
                    "metrics": 404, "iss/devices": 404}
        for number, (path, status) in enumerate(statuses.items()):
            self.client.publish(f"lamplighter/request/{path}", {"id": str(number)})
            self.assertEqual(json.loads(self.client.wait_for(f"lamplighter/reply/{number}")[0])["status"], status, path)
        self.assertEqual(self.server.value("runs"), ["open_route"])
