"""Logging in to a real broker, TLS, and what is said when either fails."""

import json
import os
import pathlib
import signal
import socket
import subprocess
import time

from broker import BrokerCase
from harness import PATIENCE, http_reply, wait_until
from ports import lasting_port

PASSWORD = "correct horse"


class ConnectionCase(BrokerCase):
    def reconfigure(self, *settings):
        self.broker.stop()
        self.broker.settings = settings
        self.broker.start()
        self.client = self.broker.client("#")

    def problem_with(self, **adapter):
        self.write_hub(**adapter)
        self.server = self.start()
        return wait_until(lambda: self.evaluate("health.problem"), lambda: f"a problem:\n{self.server.log}")

    def assert_needs_mending(self, reason, **adapter):
        self.assertIn(reason, self.problem_with(**adapter))
        self.assertIn(f":{self.broker.port}", self.server.wait_for_alert(reason))
        self.assert_shows("health", state=False)


class Login(ConnectionCase):
    def setUp(self):
        super().setUp()
        passwords = self.folder / "passwords"
        subprocess.run(["mosquitto_passwd", "-c", "-b", passwords, "engine", PASSWORD], check=True)
        self.reconfigure(f"password_file {passwords}")

    def test_a_user_and_password_as_keys_or_in_the_url(self):
        self.serve(user="engine", password=PASSWORD, client_id="attic", protocol="5")
        self.assertRegex(self.broker.log, r"as attic \(p5, c1, k30, u'engine'\)")
        self.server.stop()
        self.serve(url=f"mqtt://engine:correct%20horse@127.0.0.1:{self.broker.port}")
        self.assertNotIn("horse", self.server.log)

    def test_a_wrong_password_raises_an_alert_that_goes_when_it_is_mended(self):
        self.assert_needs_mending("refused the user name and password", user="engine", password="wrong horse")
        self.assertNotIn("horse", self.server.log)
        self.write_hub(user="engine", password=PASSWORD)
        self.expect("health", state=True, problem=None)
        self.assertEqual(self.server.alerts(), [])

    def test_no_login_with_version_5(self):
        self.assert_needs_mending("refused the user name and password", protocol="5")

    def test_the_commands_that_go_online_name_the_cause(self):
        self.write_hub(user="engine", password="wrong horse")
        for command in (["entities"], ["check", "--online"]):
            self.assertIn("refused the user name and password", self.command(*command, self.house, status=1).stderr)


class Supervised(ConnectionCase):
    """`url: supervisor`, with a stand-in for Home Assistant's Supervisor."""

    TOKEN = "token-of-the-add-on"

    def setUp(self):
        super().setUp()
        self.supervisor = self.mock()
        self.install_broker(PASSWORD)
        self.write_hub(url="supervisor")

    def install_broker(self, password):
        passwords = self.folder / "passwords"
        passwords.unlink(missing_ok=True)
        subprocess.run(["mosquitto_passwd", "-c", "-b", passwords, "addons", password], check=True)
        self.answer(200, {"result": "ok", "data": {
            "addon": "core_mosquitto", "host": "127.0.0.1", "port": self.broker.port, "ssl": False,
            "protocol": "3.1.1", "username": "addons", "password": password}})
        self.reconfigure(f"password_file {passwords}")

    def answer(self, status, body):
        self.supervisor.replies["/services/mqtt"] = http_reply(status, json.dumps(body).encode(), "application/json")

    def begin(self):
        self.server = self.start(environment={"SUPERVISOR_API": self.supervisor.url, "SUPERVISOR_TOKEN": self.TOKEN})

    def test_the_supervisor_gives_the_broker_and_the_login_and_neither_secret_is_logged(self):
        self.begin()
        self.expect("health", state=True)
        self.assertEqual([(each.method, each.target, each.headers["Authorization"])
                          for each in self.supervisor.requests], [("GET", "/services/mqtt", f"Bearer {self.TOKEN}")])
        self.assertIn("u'addons'", self.broker.log)
        self.assertNotRegex(self.server.log, f"horse|{self.TOKEN}")

    def test_a_supervisor_that_offers_no_broker_at_first_is_asked_again(self):
        self.answer(400, {"result": "error", "message": "Service not enabled"})
        self.begin()
        self.assertRegex(wait_until(lambda: self.evaluate("health.problem"), "a problem"),
                         "offers no broker.*Service not enabled.*Mosquitto")
        self.install_broker(PASSWORD)
        self.expect("health", state=True, problem=None)
        self.assertEqual(self.server.alerts(), [])

    def test_a_broker_that_is_installed_again_is_found_with_its_new_password(self):
        self.begin()
        self.expect("health", state=True)
        self.install_broker("another horse")
        self.server.wait_for_log("hub: connected to", 2)
        self.assertEqual(self.server.alerts(), [])

    def test_an_answer_that_names_no_broker_is_a_problem(self):
        self.answer(200, {"result": "ok", "data": ["host"]})
        self.begin()
        self.server.wait_for_log("offers no broker")
        self.assert_shows("health", state=False)

    def test_a_silent_supervisor_does_not_hold_up_the_end(self):
        self.supervisor.replies["/services/mqtt"] = None
        self.begin()
        self.supervisor.wait_for_requests(1)
        self.server.stop()


class Tls(ConnectionCase):
    def certificate(self, label, name="IP:127.0.0.1"):
        certificate, key = self.folder / f"{label}.pem", self.folder / f"{label}.key"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                        "-days", "2", "-subj", f"/CN={label}", "-addext", f"subjectAltName={name}",
                        "-out", certificate, "-keyout", key], check=True, capture_output=True)
        return str(certificate), str(key)

    def secure(self, *settings, name="IP:127.0.0.1"):
        certificate, key = self.certificate("broker", name)
        self.reconfigure("allow_anonymous true", f"certfile {certificate}", f"keyfile {key}", *settings)
        self.broker.url = f"mqtts://127.0.0.1:{self.broker.port}"
        return certificate

    def assert_does_not_spin(self):
        """Processor time is compared with the time that has passed, so a slow machine only makes this pass."""
        def processor_seconds():
            fields = pathlib.Path(f"/proc/{self.server.process.pid}/stat").read_text().rpartition(")")[2].split()
            return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

        def is_idle():
            before = processor_seconds()
            time.sleep(0.3)
            return processor_seconds() - before <= 0.02

        wait_until(is_idle, "the program to be idle")

    def test_a_trusted_certificate_carries_large_messages_and_survives_a_restart(self):
        self.serve({"note": {"topic": "note", "value": "len(payload)"}}, ca_file=self.secure())
        self.say("note", "x" * 200_000)
        self.assert_shows("note", state=200_000)
        self.restart_broker({"note": "abc"})
        self.assert_shows("note", state=3)

    def test_a_certificate_that_the_system_does_not_know(self):
        self.secure()
        self.assert_needs_mending("the certificate is not trusted")

    def test_a_certificate_from_another_signer(self):
        self.secure()
        self.assert_needs_mending("the certificate is not trusted", ca_file=self.certificate("other")[0])

    def test_a_certificate_for_another_name(self):
        self.assert_needs_mending("for another name", ca_file=self.secure(name="DNS:elsewhere.invalid"))

    def test_verify_false_accepts_any_certificate(self):
        self.secure(name="DNS:elsewhere.invalid")
        self.serve(verify=False)
        self.assert_shows("health", state=True)

    def test_a_missing_file_is_named(self):
        self.secure()
        self.assert_needs_mending(str(self.folder / "none.pem"), ca_file=str(self.folder / "none.pem"))

    def test_a_client_certificate(self):
        certificate, key = self.certificate("engine")
        trusted = self.secure(f"cafile {certificate}", "require_certificate true", "use_identity_as_username true")
        self.assert_needs_mending("certificate", ca_file=trusted)
        self.server.stop()
        self.serve(ca_file=trusted, cert_file=certificate, key_file=key)
        self.assertIn("u'engine'", self.broker.log)

    def test_a_key_that_is_not_the_certificate_s(self):
        trusted = self.secure()
        self.assert_needs_mending("key", ca_file=trusted, cert_file=self.certificate("engine")[0],
                                  key_file=self.certificate("other")[1])

    def test_tls_to_a_plain_port(self):
        self.assertRegex(self.problem_with(url=f"mqtts://127.0.0.1:{self.broker.port}"), "TLS|mqtts")
        self.assert_does_not_spin()

    def test_plain_to_a_tls_port(self):
        self.secure()
        self.assertRegex(self.problem_with(url=f"mqtt://127.0.0.1:{self.broker.port}"), "closed|reset|not MQTT")
        self.assert_does_not_spin()

    def test_tls_to_a_closed_port(self):
        self.assertIn("refused", self.problem_with(url=f"mqtts://127.0.0.1:{lasting_port()}"))
        self.assert_does_not_spin()

    def test_a_stop_at_any_moment_of_connecting_is_clean(self):
        self.secure()
        self.write_hub()
        # Reading the system's certificates keeps another thread in OpenSSL for some milliseconds.
        for moment in range(30):
            server = self.start()
            time.sleep(moment % 6 * 0.001)
            server.stop()

    def test_a_port_that_never_answers_the_handshake(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(PATIENCE)
            self.write_hub(url=f"mqtts://127.0.0.1:{listener.getsockname()[1]}")
            self.server = self.start()
            with listener.accept()[0]:
                self.assert_does_not_spin()
                self.assertIsNone(self.evaluate("health.problem"), "it was idle only after giving up")
                self.server.stop()


class Leaving(ConnectionCase):
    HOUSE = "switches: {guests: {}}"

    def test_a_clean_stop_says_offline_and_disconnects(self):
        self.serve(house=self.HOUSE, expose="guests", client_id="attic")
        self.assertEqual(self.broker.retained("lamplighter/status"), {"lamplighter/status": "online"})
        self.server.stop()
        wait_until(lambda: "Client attic disconnected." in self.broker.log, lambda: self.broker.log)
        self.assertEqual(self.sent_statuses(), ["online", "offline"])

    def test_the_will_says_offline_after_a_crash(self):
        self.serve(house=self.HOUSE, expose="guests")
        self.server.kill()
        self.assertEqual(self.sent_statuses(), ["online", "offline"])

    def sent_statuses(self):
        statuses = self.client.wait_for("lamplighter/status", 2)
        self.assertEqual(self.broker.retained("lamplighter/status"), {"lamplighter/status": statuses[-1]})
        return statuses

    def test_a_late_will_is_put_right(self):
        self.serve(house=self.HOUSE, expose="guests")
        self.say("lamplighter/status", "offline", retain=True)
        self.assertEqual(self.broker.retained("lamplighter/status"), {"lamplighter/status": "online"})

    def test_a_frozen_broker_holds_up_neither_the_house_nor_its_end(self):
        self.serve(house=self.HOUSE, expose="guests")
        self.broker.send_signal(signal.SIGSTOP)
        self.server.perform("guests", "turn_on")
        self.assert_shows("guests", state=True)
        self.server.stop()

    def test_a_server_that_is_no_broker(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(PATIENCE)
            self.write_hub(url=f"mqtt://127.0.0.1:{listener.getsockname()[1]}")
            self.server = self.start()
            with listener.accept()[0] as connection:
                connection.sendall(b"HTTP/1.1 400 Bad Request\r\n" + b"Padding: text\r\n" * 10)
                self.server.wait_for_log("what it sent is not MQTT")
