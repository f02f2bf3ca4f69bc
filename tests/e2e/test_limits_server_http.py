"""The sizes of what the server reads and serves, and of the editor's files. test_rest.py has those of HTTP itself."""

import json
import urllib.parse

from broker import BrokerCase
from harness import Case, http_reply
from limits import heavy, limit

MEBIBYTE = 1 << 20
NESTING = "Nesting of JSON in a body, reply or message"
NEW = {"If-None-Match": "*"}


def nested(depth):
    return "[" * depth + "]" * depth


class Nesting(BrokerCase):
    """A route of the API refuses what is too deep. A rule gets it as text, like anything else that is no JSON."""

    @limit(NESTING)
    def test_a_body(self):
        server = self.start("""
            variables: {note: {}}
            rules: {echo: {on: {request: /echo}, then: [respond: "${{ [trigger.body] }}"]}}
            """)
        self.assertEqual(server.request("PUT", "variable/note/set", nested(64).encode()).status, 200)
        self.assert_error(server.request("PUT", "variable/note/set", nested(65).encode()), 400, "more than 64 deep")
        self.assertEqual(server.value("note"), json.loads(nested(64)))
        self.assertEqual(server.call("/echo", nested(64).encode()), [json.loads(nested(64))])
        self.assertEqual(server.call("/echo", nested(65).encode()), [nested(65)])

    @limit(NESTING)
    def test_a_reply(self):
        mock = self.mock({f"/{depth}": http_reply(200, nested(depth).encode(), "application/json")
                          for depth in (64, 65)})
        server = self.start("""
            rules:
              fetch:
                on: {request: /fetch}
                then:
                  - {http: "URL/${{ trigger.body }}", result: outcome}
                  - respond: ${{ [outcome.value.body] }}
            """.replace("URL", mock.url))
        self.assertEqual(server.call("/fetch", 64), [json.loads(nested(64))])
        self.assertEqual(server.call("/fetch", 65), [nested(65)])

    @limit(NESTING)
    def test_a_message(self):
        self.serve(house="""
            variables: {heard: {initial: []}}
            rules: {hear: {on: {mqtt: in}, then: [script: 'push(heard, trigger.payload)']}}
            """)
        self.client.publish_all(("in", nested(depth)) for depth in (64, 65))
        self.assertEqual(self.take("heard"), [json.loads(nested(64)), nested(65)])


class Pages(Case):
    @limit("A page, or a file of a view")
    def test_a_file_of_a_view(self):
        self.write("variables: {turn: {initial: 0}}", "game/pack.yaml")
        self.write("", "game/view/view.js")
        for name, size in (("edge", 32 * MEBIBYTE), ("past", 32 * MEBIBYTE + 1)):
            with open(self.house / f"game/view/{name}.wav", "wb") as file:
                file.truncate(size)
        server = self.start("packs: {game: ./game}")
        self.assert_error(server.get("/ui/packs/game/past.wav"), 500, "32 MiB")
        reply = server.get("/ui/packs/game/edge.wav")
        self.assertEqual((reply.status, len(reply.body)), (200, 32 * MEBIBYTE))


class Editor(Case):
    def setUp(self):
        super().setUp()
        self.server = self.start("switches: {lamp: {}}")

    def save(self, path, body):
        return self.server.request("PUT", f"file?path={urllib.parse.quote(path, safe='')}", body, NEW)

    @limit("A saved file, or all drafts together")
    def test_a_saved_file(self):
        body = b"scenarios: []\n#".ljust(MEBIBYTE, b"x")
        self.assertEqual(self.save("edge.test.yaml", body).status, 200)
        self.assertTrue((self.house / "edge.test.yaml").read_bytes() == body)
        self.assert_error(self.save("past.test.yaml", body + b"x"), 413, "1024 KiB")
        self.assertFalse((self.house / "past.test.yaml").exists())

    @limit("A saved file, or all drafts together")
    def test_all_drafts_together(self):
        def drafts(size):
            bare = json.dumps({"files": {"a.yaml": "#%s\nfirst: 1", "b.yaml": "#%s\nsecond: 1"}})
            padding = "x" * (size - len(bare % ("", "")))
            return (bare % (padding[:size // 2], padding[size // 2:])).encode()

        found = self.server.call("check", drafts(MEBIBYTE))["diagnostics"]
        self.assertEqual([(each["file"], each["line"]) for each in found], [("a.yaml", 2), ("b.yaml", 2)])
        self.assert_error(self.server.request("POST", "check", drafts(MEBIBYTE + 1)), 413, "1024 KiB")

    @limit("A path")
    def test_a_path(self):
        def path(size):
            return ("f" * 199 + "/") * 4 + ".test.yaml".rjust(size - 800, "n")

        self.assertEqual(self.save(path(1000), b"scenarios: []").status, 200)
        self.assertIn(path(1000), [file["path"] for file in self.server.call("files")])
        self.assert_error(self.save(path(1001), b"scenarios: []"), 403, "1,000 bytes")
        self.assertFalse((self.house / path(1001)).exists())

    @heavy
    @limit("Their report")
    def test_the_report_on_drafts(self):
        def report(name_length):
            self.write(json.dumps({"scenarios": [{"name": "n" * name_length, "steps": [{"expect": "not lamp"}]}]}),
                       "house.test.yaml")
            return self.server.request("POST", "test", {})

        longest = 8 * MEBIBYTE - len(report(1).body) + 1
        self.assertEqual(len(report(longest).body), 8 * MEBIBYTE)
        self.assert_error(report(longest + 1), 500, "more than 8 MiB")
        # Well past the limit, the report is refused before it is written.
        for excess in (30_000, 500_000):
            with self.subTest(excess):
                self.assert_error(report(longest + excess), 400, "longer than 8 MiB")
        self.assertEqual(report(1).status, 200)
