"""The programs that are compared. Each is set up in a fresh folder, and runs for the length of a `with` block."""

import http.client
import pathlib
import shutil
import time
from types import TracebackType
from typing import Self

import install
import install_node_red
import nodered_flow
import peers
import thermostats
from figures import Failure
from rig import Rig


class Engine(peers.Process):
    title = ""
    launched_at = 0.0

    @property
    def pid(self) -> int:
        return self._process.pid

    def wrap(self, command: list[str]) -> None:
        """Has it started by a command that ends by becoming the engine."""
        self._command = [*command, *self._command]

    def launch(self) -> None:
        self.launched_at = time.monotonic()
        super().launch()

    def __enter__(self) -> Self:
        self.launch()
        return self

    def __exit__(self, kind: type | None, problem: BaseException | None, trace: TracebackType | None) -> None:
        had_died = not self.is_running
        self.kill()
        if had_died and not problem:
            raise self.failure("exited")
        shutil.rmtree(self.folder)

    def failure(self, what: str) -> Failure:
        return Failure(f"{self.title}: {what}\n{self.log[-4000:]}")

    def get(self, target: str) -> tuple[int, str]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, peers.PATIENCE)
        try:
            connection.request("GET", target)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def wait_for_page(self, target: str) -> float:
        """Gives the seconds from the launch until `target` was served."""
        while self.is_running and time.monotonic() < self.launched_at + peers.PATIENCE:
            try:
                if self.get(target)[0] == 200:
                    return time.monotonic() - self.launched_at
            except ConnectionError:
                pass
            # Asking takes the core from the engine, so the longer it has been, the less often.
            time.sleep(max(0.002, (time.monotonic() - self.launched_at) / 100))
        raise self.failure(f"never served {target}")


class Lamplighter(Engine):
    """As users run it: nothing is set but the address, so the store, history and journal are on."""

    title = "Lamplighter"

    def __init__(self, rig: Rig, house: str) -> None:
        port = 8111
        super().__init__(rig.new_folder(), port, [rig.options.program, "run", "house", "--listen", f"127.0.0.1:{port}"])
        (self.folder / "house").mkdir()
        (self.folder / "house/house.yaml").write_text(house)

    def wait_until_alive(self) -> float:
        return self.wait_for_page("/api/v1/alive")


class Floor(Engine):
    title = "Bare client"

    def __init__(self, rig: Rig, rules: int) -> None:
        super().__init__(rig.new_folder(), None, [rig.tool("mqtt_floor"), str(rig.broker.port), str(rules)])


class NodeRed(Engine):
    """At its best, which is one function node for all the rules."""

    title = f"Node-RED {install_node_red.NODE_RED}"

    def __init__(self, rig: Rig, rules: int) -> None:
        folder = rig.new_folder()
        nodered_flow.write_user_folder(folder, rig.broker.port, rules)
        super().__init__(folder, nodered_flow.HTTP_PORT,
                         [install_node_red.find_node(), install_node_red.SCRIPT, "--no-telemetry", "--userDir", folder])


class HomeAssistant(Engine, peers.HomeAssistant):
    title = f"Home Assistant {install.HOME_ASSISTANT}"

    def __init__(self, rig: Rig, configuration: str) -> None:
        prepared = rig.folder / "home-assistant"
        if not prepared.exists():
            self._prepare(rig, prepared)
        super().__init__(rig.new_folder(), rig.folder / "home-assistant-configuration")
        shutil.copytree(prepared / ".storage", self.folder / ".storage", dirs_exist_ok=True)
        self.token = (prepared / "token").read_text()
        (self.folder / "configuration.yaml").write_text(configuration)

    @staticmethod
    def _prepare(rig: Rig, folder: pathlib.Path) -> None:
        """A broker can only be added to a Home Assistant that runs. That is done once, and not timed."""
        configuration = rig.folder / "home-assistant-configuration"
        configuration.mkdir()
        (configuration / "configuration.yaml").write_text("automation: []\n")
        server = peers.HomeAssistant(folder, configuration)
        try:
            server.start()
            server.add_broker(rig.broker)
            (folder / "token").write_text(server.token)
        finally:
            server.stop()


def thermostat_engine(name: str, rig: Rig, rules: int) -> Engine:
    if name == "lamplighter":
        return Lamplighter(rig, thermostats.house(rig.broker.url, rules))
    if name == "home-assistant":
        return HomeAssistant(rig, thermostats.home_assistant_configuration(rules))
    return {"floor": Floor, "node-red": NodeRed}[name](rig, rules)


TITLES = {"lamplighter": Lamplighter.title, "floor": Floor.title, "node-red": NodeRed.title,
          "home-assistant": HomeAssistant.title}
