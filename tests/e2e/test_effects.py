"""What leaves the process: HTTP requests, notifications and programs. Every server here is the test's own."""

import json
import pathlib
import socket
import ssl
import subprocess
import sys
import urllib.parse

from harness import Case, basic, http_reply, in_own_network, wait_until
from limits import limit

MEBIBYTE = 1 << 20


class EffectCase(Case):
    def serve(self, actions, sections=None, **options):
        """Starts a house in which /NAME does that one of `actions`, and answers with its result."""
        rules = {name: {"on": {"request": f"/{name}"},
                        "then": [{**action, "result": "outcome"}, {"respond": "${{ outcome }}"}]}
                 for name, action in actions.items()}
        self.server = self.start(json.dumps({"rules": rules, **(sections or {})}, indent=1), **options)

    def result(self, name, body=None):
        return self.server.call(f"/{name}", body)

    def value(self, name, body=None):
        result = self.result(name, body)
        self.assertTrue(result["ok"], result)
        return result["value"]

    def assert_fails(self, name, reason, body=None):
        result = self.result(name, body)
        self.assertIs(result["ok"], False, result)
        self.assertIn(reason, result["error"])
        return result


class Http(EffectCase):
    def serve_replies(self, replies, **fields):
        """For each name in `replies`, /NAME fetches that reply."""
        mock = self.mock({f"/{name}": reply for name, reply in replies.items()})
        self.serve({name: {"http": {"url": f"{mock.url}/{name}", **fields}} for name in replies})
        return mock

    def test_what_is_sent(self):
        mock = self.mock()
        self.serve({"plain": {"http": mock.url},
                    "json": {"http": {"url": mock.url, "body": {"room": "Küche"}, "user": "me", "password": "p:w"}},
                    "text": {"http": {"url": mock.url, "method": "PUT", "body": "on", "headers": {"X-Room": "hall"}}}})
        for name in ("plain", "json", "text"):
            self.value(name)
        plain, as_json, text = mock.requests
        self.assertEqual((plain.method, plain.target, plain.body), ("GET", "/", b""))
        self.assertEqual((as_json.method, as_json.headers["Content-Type"], as_json.json),
                         ("POST", "application/json", {"room": "Küche"}))
        self.assertEqual(as_json.headers["Authorization"], basic("me", "p:w")["Authorization"])
        self.assertEqual((text.method, text.headers["X-Room"], text.text), ("PUT", "hall", "on"))

    def test_a_substituted_value_stays_in_its_place(self):
        mock = self.mock()
        self.serve({"address": {"http": mock.url + "/say/${{ trigger.body }}?text=${{ trigger.body }}"},
                    "header": {"http": {"url": mock.url, "headers": {"X-Text": "${{ trigger.body }}"}}}})
        self.value("address", "a/b &c=ü#")
        self.assert_fails("header", "line break", "one\r\nX-Other: two")
        encoded = urllib.parse.quote("a/b &c=ü#", safe="")
        self.assertEqual([request.target for request in mock.requests], [f"/say/{encoded}?text={encoded}"])

    def test_the_reply_is_the_result_however_it_is_framed(self):
        self.serve_replies({
            "json": http_reply(201, b'{"degrees": 21.5}', "application/json"),
            "not_json": http_reply(200, b"{whole", "application/json"),
            "chunked": b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nwh\r\n3\r\nole\r\n0\r\n\r\n",
            "until_close": b"HTTP/1.0 200 OK\r\n\r\nwhole",
            "interim": b"HTTP/1.1 100 Continue\r\n\r\n" + http_reply(200, b"whole")})
        reply = self.value("json")
        self.assertEqual((reply["status"], reply["headers"]["content-type"], reply["body"]),
                         (201, "application/json", {"degrees": 21.5}))
        self.assertEqual([self.value(name)["body"] for name in ("not_json", "chunked", "until_close", "interim")],
                         ["{whole", "whole", "whole", "whole"])

    def test_an_error_status_fails_and_keeps_the_reply_and_a_redirect_is_not_followed(self):
        mock = self.serve_replies({"broken": http_reply(500, b"sorry"),
                                   "moved": b"HTTP/1.1 302 Found\r\nLocation: /new\r\nContent-Length: 0\r\n\r\n"})
        self.assertEqual(self.assert_fails("broken", "answered 500")["value"]["body"], "sorry")
        self.assert_fails("moved", "answered 302")
        self.assertEqual([request.target for request in mock.requests], ["/broken", "/moved"])

    def test_broken_replies(self):
        self.serve_replies({"empty": b"", "cut": http_reply(200, b"whole")[:-1], "other": b"220 mail ready\r\n\r\n"})
        self.assert_fails("empty", "closed the connection")
        self.assert_fails("cut", "closed the connection")
        self.assert_fails("other", "not HTTP")

    @limit("The reply to `http`")
    def test_a_reply_over_a_mebibyte_fails(self):
        self.serve_replies({"large": http_reply(200, b"x" * MEBIBYTE),
                            "large_undeclared": b"HTTP/1.0 200 OK\r\n\r\n" + b"x" * MEBIBYTE,
                            "declared": http_reply(200, b"x" * (MEBIBYTE + 1)),
                            "undeclared": b"HTTP/1.0 200 OK\r\n\r\n" + b"x" * (MEBIBYTE + 1)})
        self.assertEqual([len(self.value(name)["body"]) for name in ("large", "large_undeclared")], [MEBIBYTE] * 2)
        self.assert_fails("declared", "larger than 1024 KiB")
        self.assert_fails("undeclared", "larger than 1024 KiB")

    def test_a_silent_server_times_out(self):
        self.serve_replies({"silent": None}, timeout="200ms")
        self.assert_fails("silent", "no reply within 200ms")

    def test_a_pending_request_holds_up_neither_the_house_nor_its_stop(self):
        mock = self.serve_replies({"silent": None, "quick": http_reply()}, timeout="1h")
        with self.server.connect() as wire:
            wire.get("/silent")
            mock.wait_for_requests(1)
            self.assertEqual(self.value("quick")["status"], 200)
            self.server.stop()

    def test_without_result_a_failure_raises_an_alert_and_the_reaction_goes_on(self):
        with socket.socket() as not_listening:
            not_listening.bind(("127.0.0.1", 0))
            server = self.start(f"""
                rules:
                  call:
                    on: {{request: /call}}
                    then:
                      - http: http://127.0.0.1:{not_listening.getsockname()[1]}/
                      - respond: went on
            """)
            self.assertEqual(server.get("/call").text, "went on")
            self.assertIn("house.yaml:5", server.wait_for_alert("cannot connect"))

    def test_a_burst_is_sent_whole(self):
        mock = self.mock()
        self.start("""
            rules:
              burst:
                on: {event: burst}
                then: [repeat: {times: 100, as: n, then: [http: {url: URL, body: "${{ n }}"}]}]
        """.replace("URL", mock.url)).call("event/burst")
        self.assertEqual(sorted(request.json for request in mock.wait_for_requests(100)), list(range(100)))

    def test_a_request_cut_off_by_a_crash_fails_and_is_not_sent_again(self):
        mock = self.mock({"/": None})
        server = self.start("""
            variables:
              succeeded: {}
            rules:
              ask:
                on: {event: ask}
                then:
                  - {http: {url: URL, timeout: 1h}, result: outcome}
                  - script: succeeded = outcome.ok
        """.replace("URL", mock.url))
        server.call("event/ask")
        mock.wait_for_requests(1)
        server.kill()
        self.start().wait_for_value("succeeded", False)
        self.assertEqual(len(mock.requests), 1)


class Tls(EffectCase):
    def secure_mock(self, label, name):
        """A server with a new self-signed certificate for `name`, and that certificate's path."""
        certificate, key = str(self.folder / f"{label}.pem"), str(self.folder / f"{label}.key")
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                        "-days", "2", "-subj", f"/CN={label}", "-addext", f"subjectAltName={name}",
                        "-out", certificate, "-keyout", key], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        return self.mock({"/": http_reply(200, b"secure")}, context), certificate

    def test_a_certificate_is_verified_unless_the_rule_says_otherwise(self):
        mock, certificate = self.secure_mock("own", "IP:127.0.0.1")
        _, other = self.secure_mock("other", "IP:127.0.0.1")
        self.serve({"usual": {"http": mock.url},
                    "own_file": {"http": {"url": mock.url, "ca_file": certificate}},
                    "other_file": {"http": {"url": mock.url, "ca_file": other}},
                    "no_file": {"http": {"url": mock.url, "ca_file": str(self.folder / "missing.pem")}},
                    "unverified": {"http": {"url": mock.url, "verify": False}}})
        self.assertEqual([self.value(name)["body"] for name in ("own_file", "unverified")], ["secure"] * 2)
        self.assert_fails("usual", "not trusted")
        self.assert_fails("other_file", "not trusted")
        self.assert_fails("no_file", "cannot read the certificate")
        self.assertEqual(len(mock.requests), 2)

    def test_the_system_certificates_count_unless_there_is_a_ca_file(self):
        mock, certificate = self.secure_mock("own", "IP:127.0.0.1")
        _, other = self.secure_mock("other", "IP:127.0.0.1")
        self.serve({"usual": {"http": mock.url}, "other_file": {"http": {"url": mock.url, "ca_file": other}}},
                   environment={"SSL_CERT_FILE": certificate})
        self.assertEqual(self.value("usual")["body"], "secure")
        self.assert_fails("other_file", "not trusted")

    def test_a_trusted_certificate_for_another_address_is_refused(self):
        mock, certificate = self.secure_mock("own", "IP:127.0.0.2")
        self.serve({"fetch": {"http": {"url": mock.url, "ca_file": certificate}}})
        self.assert_fails("fetch", "mismatch")
        self.assertEqual(mock.requests, [])

    @in_own_network
    def test_the_certificate_must_have_the_host_name(self):
        actions = {}
        for label, name in [("right", "DNS:localhost"), ("wrong", "DNS:other.test")]:
            mock, certificate = self.secure_mock(label, name)
            actions[label] = {"http": {"url": f"https://localhost:{mock.server_port}", "ca_file": certificate}}
        self.serve(actions)
        self.assertEqual(self.value("right")["body"], "secure")
        self.assert_fails("wrong", "mismatch")


class Notifiers(EffectCase):
    def setUp(self):
        super().setUp()
        self.hook, self.ntfy = self.mock(), self.mock()
        self.serve({"all": {"notify": {"message": "Tür offen", "title": "Küche & Flur", "data": {"priority": 5}}},
                    "one": {"notify": {"message": "Only here", "to": "phone"}}},
                   {"notifiers": {"hook": {"type": "webhook", "url": f"{self.hook.url}/hook"},
                                  "phone": {"type": "ntfy", "url": f"{self.ntfy.url}/home", "token": "tk_phone"}}})

    def test_a_message_goes_to_the_alert_list_and_every_notifier(self):
        self.value("all")
        self.assertEqual(self.server.alerts(), ["Tür offen"])
        [hook], [ntfy] = self.hook.requests, self.ntfy.requests
        self.assertEqual((hook.method, hook.target, hook.headers["Authorization"]), ("POST", "/hook", None))
        self.assertEqual(hook.json, {"message": "Tür offen", "title": "Küche & Flur", "data": {"priority": 5}})
        path, _, query = ntfy.target.partition("?")
        self.assertEqual((ntfy.method, path, ntfy.text), ("POST", "/home", "Tür offen"))
        self.assertEqual(urllib.parse.parse_qs(query), {"title": ["Küche & Flur"], "priority": ["5"]})
        self.assertEqual(ntfy.headers["Authorization"], "Bearer tk_phone")

    def test_to_chooses_the_notifier(self):
        self.value("one")
        self.assertEqual(([request.text for request in self.ntfy.requests], self.hook.requests), (["Only here"], []))

    def test_a_failing_notifier_is_named_and_the_others_still_hear(self):
        self.hook.replies["/hook"] = http_reply(500)
        self.assert_fails("all", "hook: the server answered 500")
        self.assertEqual(len(self.ntfy.requests), 1)


class Ntfy(EffectCase):
    def notify(self, data, replies=None):
        """With no `result`, since a rule that asks for one does its own retrying."""
        self.ntfy = self.mock(replies)
        self.server = self.start(json.dumps({
            "notifiers": {"phone": {"type": "ntfy", "url": f"{self.ntfy.url}/home"}},
            "rules": {"tell": {"on": {"request": "/tell"},
                               "then": [{"notify": {"message": "Garage open", "data": data}}]}}}))
        self.server.get("/tell")
        return self.ntfy.wait_for_requests(1)[0]

    def test_actions_arrive_as_json_and_tags_with_commas(self):
        actions = [{"action": "view", "label": "Tür, außen; links", "url": "https://example.org/?a=1&b", "clear": True},
                   {"action": "http", "label": "Close", "url": "https://example.org/close", "body": '{"a": 1}'}]
        request = self.notify({"actions": actions, "tags": ["warning", "door"]})
        query = urllib.parse.parse_qs(request.target.partition("?")[2])
        self.assertEqual((json.loads(query["actions"][0]), query["tags"]), (actions, ["warning,door"]))

    def test_a_message_that_met_the_rate_limit_is_sent_again(self):
        limited = http_reply(429, b'{"code":42901,"http":429,"error":"limit reached"}', "application/json")
        first = self.notify({"priority": 4}, {"/home": limited})
        self.server.wait_for_alert("429")
        self.ntfy.replies.clear()
        second = self.ntfy.wait_for_requests(2)[1]
        self.assertEqual((second.target, second.text), (first.target, "Garage open"))


def is_running(process_id):
    try:
        return pathlib.Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Programs(EffectCase):
    def serve_script(self, script, arguments=(), timeout="30s", **options):
        """/run runs this Python script."""
        self.write(script, "../script.py")
        action = {"program": "python", "arguments": ["-IS", str(self.folder / "script.py"), *arguments],
                  "timeout": timeout}
        self.serve({"run": {"exec": action}}, {"programs": {"python": sys.executable}}, **options)

    def test_arguments_stay_text(self):
        self.serve_script("import json, sys; print(json.dumps(sys.argv[1:]))", ["${{ trigger.body }}", "last"],
                          cwd=self.folder)
        for text in ("two words", "a; echo b", "$(echo a) `echo b` $HOME", "* > out", "'\"\\\n", "", "${{ 1 + 1 }}"):
            with self.subTest(text):
                self.assertEqual(json.loads(self.value("run", text)["output"]), [text, "last"])
        self.assert_fails("run", "NUL", "a\0b")

    def test_a_failure_keeps_status_and_output(self):
        self.serve_script("import sys; print('out'); print('err', file=sys.stderr); sys.exit(3)")
        self.assertEqual(self.assert_fails("run", "exited with 3")["value"],
                         {"status": 3, "output": "out\n", "errors": "err\n"})

    def test_a_program_inherits_no_variable_and_no_open_file(self):
        self.serve_script("""
            import os
            print(os.environ.get("HOUSE_KEY"), [n for n in range(3, 99) if os.path.exists(f"/proc/self/fd/{n}")])
        """, environment={"HOUSE_KEY": "private"})
        self.assertEqual(self.value("run")["output"], "None []\n")

    def test_an_unlisted_program_is_a_load_error(self):
        for programs in ("", "programs: {other: /bin/true}\n"):
            for program in ("echo", "/bin/echo", '"${{ trigger.data }}"'):
                with self.subTest(program, programs=programs):
                    self.write(programs + "rules: {run: {on: {event: run}, then: [exec: %s]}}" % program)
                    self.assertIn("program", self.command("check", self.house, status=1).stderr)

    def test_a_listed_program_that_is_missing_fails(self):
        self.serve({"run": {"exec": "gone"}}, {"programs": {"gone": str(self.folder / "gone")}})
        self.assert_fails("run", "cannot be started")

    def test_a_program_is_killed_at_its_timeout(self):
        self.serve_script("import time; time.sleep(60)", timeout="200ms")
        self.assert_fails("run", "killed after 200ms")

    def test_a_program_that_floods_its_output_is_killed(self):
        self.serve_script("while True: print('x' * 9999)")
        self.assert_fails("run", "more than 1 MiB")

    def test_stopping_the_server_ends_a_program_and_its_children(self):
        noted = self.folder / "ids"
        self.serve_script("""
            import os, sys, time
            if child := os.fork():
                with open(sys.argv[1], "w") as ids:
                    ids.write(f"{os.getpid()} {child}")
            time.sleep(60)
        """, [str(noted)], timeout="1h")
        with self.server.connect() as wire:
            wire.get("/run")
            ids = wait_until(lambda: noted.exists() and noted.read_text().split(), "the program to start")
            self.assertEqual([is_running(each) for each in ids], [True, True])
            self.server.stop()
        wait_until(lambda: not any(map(is_running, ids)), "both processes to end")
