"""The contract that every hub adapter keeps, on the simulated Vera."""

import vera_devices as vera
from contract import HubContract
from harness import Case
from vera_simulator import Vera


class VeraContractTest(HubContract, Case):
    def make_hub(self):
        self.hub = Vera({**vera.small_house(), vera.PLUG: vera.plug("Lamp")})
        self.addCleanup(self.hub.close)
        return int(self.hub.url.rpartition(":")[2])

    def adapter_settings(self):
        return {"type": "vera", "url": f"{self.hub.url}/port_3480/"}

    def device_settings(self):
        return {"sensor": f"hub>{vera.MOTION}", "lamp": f"hub>{vera.PLUG}"}

    def stop_hub(self):
        self.hub.stop()

    def start_hub(self):
        self.hub.start()

    def change(self, device, state):
        if device == "lamp":
            self.hub.switch(vera.PLUG, state)
        else:
            self.hub.write(vera.MOTION, vera.SECURITY, "Tripped", int(state))

    def commands(self):
        return [action.arguments["newTargetValue"] == "1" for action in self.hub.actions]
