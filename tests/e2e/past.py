"""What the tests of `why`, `replay` and the journal share."""

import contextlib
import re
import sqlite3

from broker import BrokerCase
from harness import Case, wait_until
from packed_rows import texts_of

DIFFERENCE = re.compile(r"(?m)^([+-]) \S+ \S+  (.*) would (?:not )?be sent\n((?: .*\n)*)")


def told(event):
    """An event of `why` and its causes, the nearest first, as the command line words them."""
    return [f"{line['text']} ({line['source']})" if line["source"] else line["text"]
            for line in [event, *event["because"]]]


class PastCase(Case):
    """Expects the running program in `server`."""

    def events(self, question):
        return self.server.call(f"why/{question}")["events"]

    def event(self, name, kind):
        """The latest event of that kind, in the answer to why `name` is as it is."""
        def found():
            return [event for event in self.events(name) if event["kind"] == kind]
        return wait_until(found, lambda: f"{kind} among {self.events(name)}")[-1]

    def place(self, text):
        """A pattern for the `(file:line)` of the one line of the house that holds `text`."""
        [number] = [number for number, line in enumerate((self.house / "house.yaml").read_text().splitlines(), 1)
                    if text in line]
        return rf"\(house\.yaml:{number}\)"

    def assert_chain(self, event, *patterns):
        """The chain has a link for each pattern, and no other."""
        chain = told(event)
        self.assertEqual(len(chain), len(patterns), "\n".join(chain))
        for link, pattern in zip(chain, patterns):
            self.assertRegex(link, f"^{pattern}$", "\n".join(chain))

    def why(self, name, *options, status=0):
        return self.command("why", name, self.house, "--data", self.data, *options, status=status)

    def replay(self, *options, status=0):
        return self.command("replay", self.house, "--data", self.data, *options, status=status)

    def differences(self, *options):
        """Each as (`+ lamp on`, its why)."""
        report = self.replay(*options).stdout
        found = [(f"{sign} {what}", why) for sign, what, why in DIFFERENCE.findall(report)]
        self.assertIn(f"sent: {len(found) or 'no'} difference", report)
        return found

    def assert_no_difference(self, sent):
        self.assertRegex(self.replay().stdout, rf"\A\d+ inputs from .*, {sent} things? sent: no difference\n\Z")

    def edit(self, old, new):
        text = (self.house / "house.yaml").read_text()
        self.assertEqual(text.count(old), 1, old)
        self.write(text.replace(old, new))

    def query(self, statement):
        with contextlib.closing(sqlite3.connect(self.data / "state.db")) as database, database:
            return database.execute(statement).fetchall()

    def texts_in(self, table, column):
        return texts_of([cell for cell, in self.query(f"SELECT {column} FROM {table} ORDER BY rowid")])

    def entries(self):
        """The text of each page of the journal."""
        return self.texts_in("journal", "lines")

    def on_disk(self):
        """All that the data folder holds, with the compressed rows as text too."""
        files = [file.read_bytes() for file in self.data.rglob("*") if file.is_file()]
        packed = {"journal": "lines", "stories": "body", "fresh_stories": "body", "recent": "records"}
        return b"".join(files) + "".join(text for each in packed.items() for text in self.texts_in(*each)).encode()

    def save_all(self):
        """Asks the server to save, as the commands that read its folder do."""
        (request := self.data / ".save-test").touch()
        wait_until(lambda: not request.exists(), "the server to save")


class DevicesCase(PastCase, BrokerCase):
    """A house on a real broker. Each device reports on the topic of its name, and all but `deaf` obey."""

    def serve_devices(self, house, sensors, actors):
        """`sensors` maps names to their first payloads. The `actors` start off."""
        def obey(topic, payload):
            return [] if topic == "deaf/set" else [(topic.removesuffix("/set"), payload, True)]

        self.devices = self.broker.client("+/set", answer=obey)
        for name, payload in {**sensors, **dict.fromkeys(actors, "OFF")}.items():
            if payload is not None:
                self.devices.publish(name, payload, retain=True)
        keys = {name: {"topic": name} for name in sensors}
        keys |= {name: {"topic": name, "command_topic": f"{name}/set"} for name in actors}
        keys.get("deaf", {})["confirm_within"] = "50ms"
        self.write_hub(keys)
        self.write(house)
        self.start_again()

    def start_again(self):
        self.server = self.start()
        self.server.wait_for_log("hub: connected to")
        self.expect("health", state=True)

    def report(self, name, payload, **outcome):
        """A device reports a change, and the others end up in the states of `outcome`."""
        self.devices.publish(name, payload, retain=True)
        for each, state in {name: {"ON": True, "OFF": False}.get(payload, payload), **outcome}.items():
            self.expect(each, state=state)
