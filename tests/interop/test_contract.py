"""The contract of every hub adapter, kept with a real Home Assistant.

Its outages are those of the network, so that entities can change meanwhile. test_outages.py has real restarts.
"""

from home_assistant_case import HomeAssistantCase
import contract
import peers

ENTITIES = {"sensor": "input_boolean.motion", "lamp": "light.bed_light"}


class HomeAssistantContractTest(contract.HubContract, HomeAssistantCase):
    def make_hub(self):
        self.hass.call("homeassistant.turn_off", list(ENTITIES.values()))
        session = self.enterContext(self.hass.session())
        self.calls = session.subscribe("subscribe_events", event_type="call_service")
        self.relay = peers.Relay(self.hass.port)
        self.addCleanup(lambda: self.relay.close())
        return self.relay.port

    def adapter_settings(self):
        return {"type": "home_assistant", "url": f"http://127.0.0.1:{self.relay.port}", "token": self.hass.token}

    def device_settings(self):
        return {"sensor": "hub>binary_sensor.hall_motion", "lamp": "hub>light.bed_light"}

    def stop_hub(self):
        self.relay.close()

    def start_hub(self):
        self.relay = peers.Relay(self.hass.port, self.relay.port)

    def change(self, device, state):
        entity = ENTITIES[device]
        # The transition tells the test's own calls from the adapter's.
        mark = {"transition": 0} if device == "lamp" else {}
        self.hass.call(f"{entity.split('.')[0]}.turn_{'on' if state else 'off'}", entity, **mark)

    def commands(self):
        calls = [event["data"] for event in self.calls() if event["data"]["domain"] == "light"]
        return [call["service"] == "turn_on" for call in calls if "transition" not in call["service_data"]]
