"""Runs pyvera against the hub at the URL in its argument, for a test in another interpreter.

Each line of input is [subject, member, arguments...] in JSON, and is answered with one line. The subject is "client",
a device's number, or "scene".
"""

import json
import sys

import pyvera


class Client:
    def __init__(self, url):
        self.controller = pyvera.VeraController(url)
        self.devices = {}
        self.told = []
        for device in self.controller.get_devices():
            # A sensor that can be armed is listed twice.
            if self.devices.setdefault(device.device_id, device) is device:
                self.controller.register(device, lambda changed: self.told.append(changed.device_id))
        self.scene = self.controller.get_scenes()[0]

    def listing(self):
        return {number: [type(device).__name__, device.name] for number, device in self.devices.items()}

    def poll(self):
        """One turn of pyvera's own subscription loop: the devices that it called back for, or None if it failed."""
        self.told = []
        return sorted(self.told) if self.controller.subscription_registry.poll_server_once() else None


def main():
    client = Client(sys.argv[1])
    subjects = {"client": client, "scene": client.scene, **client.devices}
    for line in sys.stdin:
        subject, member, *arguments = json.loads(line)
        found = getattr(subjects[subject], member)
        print(json.dumps(found(*arguments) if callable(found) else found), flush=True)


if __name__ == "__main__":
    main()
