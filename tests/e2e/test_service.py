"""The program as a systemd service. A datagram socket stands in for systemd, and the unit gives the commands."""

import contextlib
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess

from certificates import make_pair
from harness import PATIENCE, ROOT, Case, bearer, in_own_network, wait_until
from launcher import launch_command

PACKAGING = ROOT / "plugin/packaging"
HOUSE = """
    variables: {starts: {initial: 0}}
    rules:
      count: {on: start, then: [script: starts = starts + 1]}
"""
TOKEN = "owner-0123456789abcdef"
ACCESS = f"access: {{tokens: {{owner: {{token: {TOKEN}, scope: admin}}}}}}"


class Manager:
    """`heard` lists the assignments that have been read, such as READY=1."""

    def __init__(self, name):
        self.environment = {"NOTIFY_SOCKET": name}
        self.address = re.sub("^@", "\0", name)
        self.heard = []
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.socket.bind(self.address)

    def _read(self, patience):
        self.socket.settimeout(patience)
        self.heard += self.socket.recv(4096).decode().splitlines()

    def wait_for(self, assignment, times=1):
        while self.heard.count(assignment) < times:
            self._read(PATIENCE)

    def all_so_far(self):
        with contextlib.suppress(BlockingIOError):
            while True:
                self._read(0)
        return self.heard


class ServiceCase(Case):
    def setUp(self):
        super().setUp()
        self.write(HOUSE)
        self.manager = self.make_manager(str(self.folder / "notify"))

    def make_manager(self, name):
        manager = Manager(name)
        self.addCleanup(manager.socket.close)
        return manager


class Notifications(ServiceCase):
    def test_ready_and_stopping_on_a_path_and_on_an_abstract_name(self):
        for manager, how in [(self.manager, signal.SIGTERM), (self.make_manager(f"@{self.folder}"), signal.SIGINT)]:
            server = self.start(environment=manager.environment)
            manager.wait_for("READY=1")
            self.assertEqual(manager.all_so_far(), ["READY=1"])
            server.stop(how)
            self.assertEqual(manager.all_so_far(), ["READY=1", "STOPPING=1"])

    def test_a_start_that_fails_is_never_ready(self):
        taken = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        for house, listen in [(HOUSE, f"127.0.0.1:{taken.getsockname()[1]}"), ("rules: 5", "127.0.0.1:0")]:
            self.write(house)
            server = self.launch(self.run_arguments(listen), environment=self.manager.environment)
            server.process.wait(PATIENCE)
            server.stop(status=1)
        self.assertNotIn("READY=1", self.manager.all_so_far())

    def test_the_process_that_checks_drafts_says_nothing(self):
        server = self.start(environment=self.manager.environment)
        self.assertEqual(server.call("check", {})["diagnostics"], [])
        self.assertEqual(self.manager.all_so_far(), ["READY=1"])

    def test_the_watchdog_is_fed_by_an_idle_house_also_after_a_failed_reload(self):
        server = self.start(environment=self.manager.environment | {"WATCHDOG_USEC": "100000"})
        self.manager.wait_for("WATCHDOG=1", 3)
        self.write("rules: 5")
        server.wait_for_alert("the edited house was not loaded")
        self.manager.wait_for("WATCHDOG=1", self.manager.all_so_far().count("WATCHDOG=1") + 3)

    def test_an_interval_that_is_no_number_or_zero_means_no_watchdog(self):
        for interval in ("", "0", "soon", "-5"):
            server = self.start(environment=self.manager.environment | {"WATCHDOG_USEC": interval})
            server.set("starts", 0)
            server.stop()
        self.assertEqual(self.manager.all_so_far(), ["READY=1", "STOPPING=1"] * 4)

    def test_the_watchdog_of_another_process_is_not_fed(self):
        server = self.start(environment=self.manager.environment | {"WATCHDOG_USEC": "1000", "WATCHDOG_PID": "1"})
        server.call("check", {})
        server.stop()
        self.assertEqual(self.manager.all_so_far(), ["READY=1", "STOPPING=1"])
        # As systemd starts it: with its own id.
        launch_command(self, ["sh", "-c", 'WATCHDOG_PID=$$ exec lamplighter run "$@"', "sh", *self.run_arguments()],
                       self.manager.environment | {"WATCHDOG_USEC": "100000"})
        self.manager.wait_for("WATCHDOG=1")

    def test_a_socket_that_is_missing_or_misnamed_does_not_stop_the_house(self):
        for starts, name in enumerate((str(self.folder / "missing"), f"{self.folder}/{'long' * 100}", ""), 1):
            server = self.start(environment={"NOTIFY_SOCKET": name, "WATCHDOG_USEC": "100000"})
            server.wait_for_value("starts", starts)
            server.stop()

    def test_a_manager_that_does_not_read_holds_nothing_up(self):
        with self.assertRaises(BlockingIOError):
            while True:
                # A new socket each time, so that it is the receiver's queue that fills.
                with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                    sender.sendto(b"OTHER=1", socket.MSG_DONTWAIT, self.manager.address)
        server = self.start(environment=self.manager.environment | {"WATCHDOG_USEC": "100000"})
        server.wait_for_value("starts", 1)
        self.manager.wait_for("WATCHDOG=1")


class Unit(ServiceCase):
    def setting(self, name):
        value, = re.findall(f"(?m)^{name}=(.*)$", (PACKAGING / "lamplighter.service").read_text("utf-8"))
        return value

    def start_service(self, options=""):
        """Returns at READY=1, as `systemctl start` does."""
        command = self.setting("ExecStart").replace("$LAMPLIGHTER_OPTIONS", options)
        command = command.replace(self.setting("ReadWritePaths"), str(self.house))
        command = command.replace(f"/var/lib/{self.setting('StateDirectory')}", str(self.data))
        self.assertNotRegex(command, " /(etc|var/lib)/")
        self.manager.heard.clear()
        server = launch_command(self, shlex.split(command), self.manager.environment, cwd="/")
        self.manager.wait_for("READY=1")
        server.port = 8111
        return server

    @in_own_network
    def test_it_answers_as_soon_as_it_is_ready_and_reloads_on_its_command(self):
        server = self.start_service()
        self.assertEqual(server.value("starts"), 1)
        subprocess.run(shlex.split(self.setting("ExecReload").replace("$$", "$")), check=True,
                       env={**os.environ, "MAINPID": str(server.process.pid)})
        server.wait_for_log("reloaded the house")
        wait_until((self.data / "state.db").exists, "the first save")

    @in_own_network
    def test_each_example_in_the_file_of_options_works(self):
        self.write(ACCESS, "access.yaml")
        pair = make_pair(self.folder, "server")
        shutil.copy(pair.certificate, self.house / "cert.pem")
        shutil.copy(pair.key, self.house / "key.pem")
        defaults = (PACKAGING / "lamplighter.default").read_text(encoding="utf-8")
        examples = re.findall(r'(?m)^#LAMPLIGHTER_OPTIONS="(.*)"$', defaults)
        for options, scheme in zip(examples, ("http", "https"), strict=True):
            server = self.start_service(options)
            server.wait_for_log(f"listening on {scheme}://0.0.0.0:8111")
            self.assertEqual(server.get("variables", bearer(TOKEN)).status, 200 if scheme == "http" else 400)
            server.stop()
