"""The server over TLS: requests, the live feed, renewal, bad files, and clients that do not speak it."""

import http.client
import re
import shutil
import signal
import socket
import ssl
import subprocess
import warnings

from certificates import RSA, make_pair
from harness import PATIENCE, Case, Reply, Server, Wire, bearer, wait_until, write_file
from websocket_frames import WebSocket

READER, CONTROLLER = "reader-0123456789abcdef", "controller-0123456789abcdef"
HOUSE = """
    switches: {lamp: {}}
    variables: {note: {initial: hello}}
    rules:
      wait: {on: {request: /wait}, then: [delay: 1h]}
"""


class SecureServer(Server):
    """Its requests go over TLS, and trust only `authority`."""

    def __init__(self, arguments, authority, **options):
        super().__init__(arguments, **options)
        self.authority = authority

    def wait_for_port(self):
        wait_until(lambda: "listening on" in self.log or self.process.poll() is not None, "the server to listen")
        if not (found := re.search(r"listening on https://127\.0\.0\.1:(\d+)", self.log)):
            raise AssertionError(f"the server does not listen for TLS:\n{self.log}")
        self.port = int(found[1])

    def trust(self):
        return ssl.create_default_context(cafile=self.authority.certificate)

    def shake_hands(self, context=None):
        return (context or self.trust()).wrap_socket(socket.create_connection(("127.0.0.1", self.port), PATIENCE),
                                                     server_hostname="127.0.0.1")

    def shown_certificate(self):
        with self.shake_hands() as connection:
            return connection.getpeercert(binary_form=True)

    def open(self):
        return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=PATIENCE, context=self.trust())

    def request(self, method, target, body=None, headers=None, source=None):
        connection = self.open()
        try:
            connection.request(method, target if target.startswith("/") else f"/api/v1/{target}", body, headers or {})
            response = connection.getresponse()
            return Reply(response.headers, response.read(), response.status)
        finally:
            connection.close()


class TlsCase(Case):
    """The server's files are `certificate` and `key`. They start as copies of `first`, which `authority` signed."""

    def setUp(self):
        super().setUp()
        self.write(HOUSE)
        self.authority = make_pair(self.folder, "authority")
        self.first = make_pair(self.folder, "first", self.authority)
        self.certificate, self.key = self.folder / "served.pem", self.folder / "served.key"
        self.files = ["--tls-cert", self.certificate, "--tls-key", self.key]
        self.put_in_place(self.first)

    def put_in_place(self, pair):
        shutil.copy(pair.certificate, self.certificate)
        shutil.copy(pair.key, self.key)

    def serve(self, files=None, **options):
        self.server = SecureServer([*self.run_arguments(), *(files or self.files)], self.authority, **options)
        self.addCleanup(self.server.stop)
        self.server.wait_for_port()
        return self.server

    def watch_variables(self):
        feed = WebSocket(self.server.shake_hands(), is_client=True)
        self.addCleanup(feed.close)
        feed.ask_to_upgrade("localhost", "/api/v1/live")
        feed.send({"type": "hello"})
        self.assertEqual(feed.receive()["type"], "welcome")
        feed.send({"type": "subscribe", "topics": ["variables"]})
        self.assertIn("note", feed.receive()["snapshot"]["variables"])
        return feed

    def assert_hears_a_change(self, feed, text="changed"):
        self.server.set("note", f'"{text}"'.encode())
        while True:
            update = feed.receive()
            if (update["snapshot"] | update["changes"])["variables"]["note"]["value"] == text:
                return


class Serving(TlsCase):
    def test_reads_writes_and_scopes(self):
        self.write(f"""
            access:
              tokens: {{panel: {{token: {READER}, scope: read}}, phone: {{token: {CONTROLLER}, scope: control}}}}
        """, "access.yaml")
        server = self.serve()
        self.assert_error(server.get("entity/lamp"), 401, "needs a token")
        self.assertIs(server.get("entity/lamp/perform/turn_on", bearer(CONTROLLER)).json["state"], True)
        self.assertIs(server.get("entity/lamp", bearer(READER)).json["state"], True)
        self.assert_error(server.get("entity/lamp/perform/turn_off", bearer(READER)), 403, "control")

    def test_its_own_page_may_write_and_a_foreign_one_may_not(self):
        server = self.serve()
        self.assertEqual(server.get("reload", {"Origin": f"https://127.0.0.1:{server.port}"}).status, 200)
        self.assert_error(server.get("reload", {"Origin": "https://other.test"}), 403, "origins")

    def test_bodies_of_many_records_and_many_requests_on_one_connection(self):
        connection = self.serve().open()
        self.addCleanup(connection.close)
        sockets = set()
        for size in (1, 16_384, 900_000, 2):
            connection.request("PUT", "/api/v1/variable/note/set", f'"{"x" * size}"')
            sockets.add(connection.sock)
            self.assertIn(f'"value":"{"x" * size}"'.encode(), connection.getresponse().read())
        self.assertEqual(len(sockets), 1)

    def test_pipelined_requests_in_one_record_are_all_answered(self):
        with self.serve().shake_hands() as connection, connection.makefile("rb") as replies:
            request = b"GET /api/v1/alive HTTP/1.1\r\nHost: localhost\r\n"
            connection.sendall((request + b"\r\n") * 199 + request + b"Connection: close\r\n\r\n")
            self.assertEqual(replies.read().count(b"Hello 127.0.0.1"), 200)

    def test_hanging_up_ends_a_waiting_request(self):
        with self.serve().shake_hands() as connection:
            connection.sendall(b"GET /wait HTTP/1.1\r\nHost: localhost\r\n\r\n")
            self.server.wait_for_runs("wait", 1)
        self.server.wait_for_runs("wait", 0)

    def test_the_live_feed(self):
        self.serve()
        feed = self.watch_variables()
        self.assert_hears_a_change(feed)
        self.assert_hears_a_change(feed, "long" * 100_000)
        self.server.stop()
        self.assertRaises(OSError, feed.receive)

    def test_a_chain_and_its_key_in_one_file(self):
        middle = make_pair(self.folder, "middle", self.authority)
        leaf = make_pair(self.folder, "leaf", middle, RSA)
        chain = [leaf.certificate, middle.certificate]
        for parts in ([*chain, leaf.key], [leaf.key, *chain]):
            self.certificate.write_text("".join(part.read_text() for part in parts))
            self.assertEqual(self.serve(self.files[:2]).shown_certificate(), leaf.der)
            self.server.stop()

    def test_nothing_before_tls_1_2_even_where_the_system_allows_it(self):
        write_file(self.folder / "openssl.cnf", """
            openssl_conf = settings
            [settings]
            ssl_conf = ssl
            [ssl]
            system_default = lax
            [lax]
            MinProtocol = TLSv1
            CipherString = DEFAULT:@SECLEVEL=0
        """)
        server = self.serve(environment={"OPENSSL_CONF": str(self.folder / "openssl.cnf")})

        def version_agreed(highest):
            context = server.trust()
            context.set_ciphers("DEFAULT:@SECLEVEL=0")
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                context.minimum_version, context.maximum_version = ssl.TLSVersion.TLSv1, highest
            with server.shake_hands(context) as connection:
                return connection.version()

        self.assertEqual(version_agreed(ssl.TLSVersion.TLSv1_3), "TLSv1.3")
        self.assertEqual(version_agreed(ssl.TLSVersion.TLSv1_2), "TLSv1.2")
        self.assertRaisesRegex(OSError, "ALERT_PROTOCOL_VERSION|EOF|reset", version_agreed, ssl.TLSVersion.TLSv1_1)


class Renewal(TlsCase):
    def test_each_kind_of_reload_reads_the_files_again_and_keeps_open_connections(self):
        server = self.serve()
        feed = self.watch_variables()
        for name, reload in {"signal": lambda: server.process.send_signal(signal.SIGHUP),
                             "request": lambda: server.call("reload"),
                             "edit": lambda: self.write(HOUSE + "# edited")}.items():
            with self.subTest(name):
                self.put_in_place(renewed := make_pair(self.folder, name, self.authority))
                reload()
                wait_until(lambda: server.shown_certificate() == renewed.der, "the new certificate")
                self.assert_hears_a_change(feed, name)
        self.assertEqual(server.alerts(), [])

    def test_a_renewal_does_not_wait_for_a_broken_house_to_be_mended(self):
        server = self.serve()
        self.write("rules: 5")
        server.wait_for_alert("the edited house was not loaded")
        self.put_in_place(renewed := make_pair(self.folder, "renewed", self.authority))
        server.process.send_signal(signal.SIGHUP)
        wait_until(lambda: server.shown_certificate() == renewed.der, "the new certificate")

    def test_half_a_renewal_leaves_the_old_pair_in_use_with_an_alert_until_it_is_whole(self):
        server = self.serve()
        renewed = make_pair(self.folder, "renewed", self.authority)
        shutil.copy(renewed.certificate, self.certificate)
        server.process.send_signal(signal.SIGHUP)
        server.wait_for_alert("served.")
        self.assertEqual(server.shown_certificate(), self.first.der)
        self.put_in_place(renewed)
        server.process.send_signal(signal.SIGHUP)
        wait_until(lambda: not server.alerts(), "the alert to go")
        self.assertEqual(server.shown_certificate(), renewed.der)

    def test_the_alert_does_not_outlast_a_restart_on_good_files(self):
        server = self.serve()
        self.key.unlink()
        server.process.send_signal(signal.SIGHUP)
        server.wait_for_alert("served.key")
        server.stop()
        self.put_in_place(self.first)
        self.assertEqual(self.serve().alerts(), [])


class BadFiles(TlsCase):
    def assert_refused(self, file, cause):
        errors = self.command("run", *self.run_arguments(), *self.files, status=1).stderr
        self.assertIn(str(file), errors)
        self.assertRegex(errors.replace(str(self.folder), ""), f"(?i){cause}")
        self.assertNotIn("listening", errors)
        self.assertNotIn(self.first.key.read_text().splitlines()[1], errors)

    def test_a_missing_file(self):
        for file in (self.key, self.certificate):
            file.unlink()
            self.assert_refused(file, "no such file")
            self.put_in_place(self.first)

    def test_a_file_that_holds_something_else(self):
        for file, other, cause in [(self.certificate, self.first.key, "certificate"),
                                   (self.key, self.first.certificate, r"\skey")]:
            for content in (b"", self.first.der, other.read_bytes(), file.read_bytes()[:150]):
                with self.subTest(file.name, content=content[:30]):
                    self.put_in_place(self.first)
                    file.write_bytes(content)
                    self.assert_refused(file, cause)
            self.put_in_place(self.first)

    def test_the_key_of_another_certificate_also_of_another_kind(self):
        for other in (self.authority, make_pair(self.folder, "other", kind=RSA)):
            shutil.copy(other.key, self.key)
            self.assert_refused(self.key, "match|belong|not the key|fit")

    def test_a_key_with_a_passphrase_is_refused_and_not_asked_about(self):
        subprocess.run(["openssl", "pkey", "-in", self.first.key, "-aes128", "-passout", "pass:a-phrase",
                        "-out", self.key], check=True)
        self.assert_refused(self.key, "pass ?(phrase|word)|encrypted")
        self.assertNotIn("Enter", self.command("run", *self.run_arguments(), *self.files, status=1).stderr)

    def test_a_key_without_a_certificate_is_wrong_usage(self):
        self.assertIn("--tls-cert", self.command("run", *self.run_arguments(), *self.files[2:], status=2).stderr)


class OtherClients(TlsCase):
    def client_hello(self):
        incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        client = self.server.trust().wrap_bio(incoming, outgoing, server_hostname="127.0.0.1")
        self.assertRaises(ssl.SSLWantReadError, client.do_handshake)
        return outgoing.read()

    def stalled_clients(self):
        """They stop before, in the middle of and after their first message."""
        hello = self.client_hello()
        wires = [self.enterContext(Wire(self.server.port)) for _ in range(3)]
        for wire, size in zip(wires, (0, 20, len(hello))):
            wire.send(hello[:size])
        return wires

    def test_plain_http_is_told_to_use_https_and_changes_nothing(self):
        server = self.serve()
        for method, body in (("GET", None), ("POST", {"value": "x" * 2_000})):
            reply = Server.request(server, method, "entity/lamp/perform/turn_on", body)
            self.assertEqual(reply.status, 400)
            self.assertIn("https", reply.text.lower())
        self.assertIs(server.state("lamp"), False)

    def test_a_client_that_distrusts_the_certificate_or_sends_nonsense_harms_nobody(self):
        server = self.serve()
        self.assertRaises(ssl.SSLCertVerificationError, server.shake_hands, ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        with Wire(server.port) as wire:
            wire.send(b"\x16\x03\x01\x00\x04none")
            wire.socket.shutdown(socket.SHUT_WR)
            self.assertNotIn(b"HTTP/1.1 200", wire.rest())
        self.assertEqual(server.value("note"), "hello")

    def test_a_handshake_that_is_never_finished_holds_up_nobody_and_is_dropped(self):
        self.serve()
        wires = self.stalled_clients()
        self.assertEqual(self.server.value("note"), "hello")
        for wire in wires:
            wire.rest()

    def test_nor_does_it_hold_up_a_stop(self):
        self.serve()
        self.stalled_clients()
        self.assertEqual(self.server.value("note"), "hello")
        self.server.stop()
