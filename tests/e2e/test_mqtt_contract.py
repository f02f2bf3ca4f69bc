"""The MQTT adapter keeps the contract of all adapters, with both versions of the protocol."""

import contract
from broker import Broker
from harness import Case

WORDS = {True: "ON", False: "OFF"}


class MqttHub(contract.HubContract):
    """Devices that publish their states as retained messages."""

    catches_up_from_retained = True

    def make_hub(self):
        self.broker = Broker()
        self.addCleanup(self.broker.close)
        self.states, self.received = {"sensor": False, "lamp": False}, []
        self.devices = self.broker.client("lamp/set", answer=self.obey)
        for device, state in self.states.items():
            self.change(device, state)
        return self.broker.port

    def obey(self, topic, payload):
        self.states["lamp"] = {"ON": True, "OFF": False}[payload]
        self.received.append(self.states["lamp"])
        return [("lamp", payload, True)]

    def adapter_settings(self):
        return {"type": "mqtt", "url": self.broker.url, "protocol": self.protocol}

    def device_settings(self):
        return {"sensor": {"adapter": "hub", "topic": "sensor"},
                "lamp": {"adapter": "hub", "topic": "lamp", "command_topic": "lamp/set"}}

    def stop_hub(self):
        self.broker.stop()
        self.devices = None

    def start_hub(self):
        self.broker.start(retained={device: WORDS[state] for device, state in self.states.items()})
        self.devices = self.broker.client("lamp/set", answer=self.obey)

    def change(self, device, state):
        self.states[device] = state
        if self.devices:
            self.devices.publish(device, WORDS[state], retain=True)

    def commands(self):
        return self.received


class Version3(MqttHub, Case):
    protocol = "3.1.1"


class Version5(MqttHub, Case):
    protocol = "5"
