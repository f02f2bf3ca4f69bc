"""What the tests against zigbee2mqtt share: a bridge and a broker for each class, and houses that connect to them."""

import pathlib
import tempfile

import peers  # Puts the harness on the path, so it comes first.
from broker import Broker, BrokerCase, Client
from harness import Case, wait_until
from zigbee.bridge import Bridge

OBEY = """
    variables:
      outcomes: {initial: []}
    rules:
      obey:
        on: {event: order}
        mode: parallel
        then:
          - script: 'performAction(trigger.data.entity, "set", trigger.data.setting)'
            result: outcome
          - script: 'push(outcomes, outcome.ok ? "ok" : outcome.error)'
    """


class Zigbee2mqttCase(BrokerCase):
    """`bridge` is made from `devices`, `groups` and `settings`.

    It outlives a test, as do its cache and the states of its devices, so each test first sets those that it depends
    on. A test starts with the bridge running, its devices well, and no frames.
    """

    devices = {}
    groups = {}
    settings = {}

    @classmethod
    def setUpClass(cls):
        peers.enter_own_network()
        folder = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory(prefix="lamplighter-bridge-")))
        cls.broker = Broker()
        cls.addClassCleanup(cls.broker.close)
        cls.bridge = Bridge(folder, cls.broker.open_port, cls.devices, cls.groups, **cls.settings)
        cls.addClassCleanup(cls.bridge.kill)

    def setUp(self):
        Case.setUp(self)  # Not that of BrokerCase, which starts a broker.
        if not self.bridge.is_running:
            self.bridge.start()
        for name in self.devices:
            self.bridge.behave(name)
        self.bridge.settle()
        self.bridge.forget_frames()
        self.client = self.enterContext(Client(self.broker.open_port, "#"))
        self._pings = 0

    def serve(self, devices=None, house=None, **adapter):
        """As in BrokerCase, with `zigbee2mqtt` on. It also waits for the answers to what the program first asks."""
        self.write(OBEY, "obey.yaml")
        super().serve(devices, house, **{"zigbee2mqtt": True, **adapter})

    def begin(self, entity, **setting):
        """A rule sets the entity. Returns when the devices have done what they can; the command may still be open."""
        self.server.call("event/order", {"entity": entity, "setting": setting})
        self.settle()

    def outcome(self):
        """Waits for the next command of `begin` to end, and gives "ok" or its error."""
        first, *rest = wait_until(lambda: self.server.value("outcomes"), lambda: f"an outcome:\n{self.server.log}")
        self.server.set("outcomes", rest)
        return first

    def carry_out(self, entity, **setting):
        """Like `begin`, for a command that must be confirmed."""
        self.begin(entity, **setting)
        self.assertEqual(self.outcome(), "ok", f"{entity}: {setting}")

    def commands(self, name):
        """The names of the commands that the radio has sent to a device or group."""
        return [frame.command for frame in self.bridge.frames(name)]

    def restart_broker(self, retained=None):
        """The bridge reconnects, but it does not publish its lists again, so the next test starts it anew."""
        self.addCleanup(self.bridge.stop)
        connections = self.server.log.count("hub: connected to")
        self.broker.stop()
        self.expect("health", state=False)
        self.broker.start(retained)
        self.client = self.broker.client("#")

        def bridge_listens():
            self.client.publish("zigbee2mqtt/bridge/request/health_check", "")
            return self.client.payloads("zigbee2mqtt/bridge/response/health_check")

        wait_until(bridge_listens, lambda: f"the bridge to reconnect:\n{self.bridge.log[-6000:]}")
        self.server.wait_for_log("hub: connected to", connections + 1)
        self.settle()

    def settle(self):
        """Returns when the program's commands have reached the devices, and it has handled what came of them."""
        super().settle()
        if self.bridge.is_running:
            self.bridge.settle()
            super().settle()
