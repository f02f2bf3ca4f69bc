"""A stateful Vera hub on loopback, with faults that a test can switch on.

test_vera_simulator.py holds it to the recorded replies of openLuup, and tests/interop/test_pyvera.py to a client
that was written for real hubs. Nothing in it happens by the clock but the end of a long poll: a test says when a
slow job finishes or a delayed house mode arrives.
"""

import collections
import contextlib
import dataclasses
import json
import threading
import time

import vera_devices as vera
import vera_replies as replies
from vera_server import Answer, LuupPort

PATIENCE = 30

# What `spoil` can put in the place of a reply.
HANG_UP = None
EMPTY = Answer("")
NO_CHANGES = Answer("NO_CHANGES")
CUT_SHORT = Answer(json.dumps({"padding": "x" * 200}), "application/json", cut=True)


@dataclasses.dataclass
class Action:
    device: int
    service: str
    name: str
    arguments: dict
    at: float = dataclasses.field(default=0, compare=False, repr=False)


class Vera:
    """`like_openluup` chooses openLuup's dialect over a real hub's. A `hurried` hub ignores MinimumDelay.

    `actions` and `requests` list what clients have sent. Further faults are attributes:
      numbers       "text" sends every number as text, and "bare" every whole number as one, values included
      slow_jobs     actions are accepted, and done only by `finish_jobs()`
      deaf          the numbers of devices whose jobs fail
    """

    def __init__(self, devices=None, like_openluup=False, hurried=False):
        self.like_openluup, self.temperature_format, self.hurried = like_openluup, "C", hurried
        self.rooms, self.scenes, self.devices = dict(vera.ROOMS), vera.scenes(), {}
        self.mode = 1
        self.place = {"timezone": "0", "latitude": "0", "longitude": "0"}
        self.numbers, self.slow_jobs, self.deaf = None, False, set()
        self.actions, self.requests = [], []
        self.open_polls = self.open_actions = self.most_open_actions = 0
        self.load_time = int(time.time())
        self.version = self.user_data_version = 500_000_000
        self._changed = threading.Condition()
        self._spoiled = collections.defaultdict(collections.deque)
        self._jobs, self._last_job = [], 0
        self._running, self._answers_actions, self._life, self._polled_version = True, True, 0, None
        for number, device in (vera.furnished_house() if devices is None else devices).items():
            self.add(number, device)
        self._port = LuupPort(self._answer)
        self.url = self._port.url

    def close(self):
        self.stop()
        self._port.shut()

    # What people do at the hub.

    @contextlib.contextmanager
    def at_once(self):
        """All that is done inside reaches a poll in one reply."""
        with self._changed:
            yield
            self._changed.notify_all()

    @contextlib.contextmanager
    def device(self, number):
        with self.at_once():
            yield self.devices[number]

    def get(self, number, service, name):
        return self.devices[number].get(service, name)

    def is_on(self, number):
        return self.get(number, vera.SWITCH, "Status") == "1"

    def write(self, number, service, name, value):
        with self.device(number) as device:
            known = len(device.variables)
            if (service, name) == (vera.SECURITY, "Tripped"):
                device.trip(value)
            else:
                device.write(service, name, value)
            self._note_new_variables(device, known)

    def switch(self, number, on):
        with self.device(number) as device:
            device.switch(int(on))

    def toggle(self, number):
        with self.device(number) as device:
            device.toggle()

    def set_mode(self, mode):
        with self.at_once():
            self.mode = mode
            self._stamp()

    def run_scene(self, number):
        with self.at_once():
            scene = self.scenes[number]
            for device, service, action, arguments in scene.actions:
                self._perform(Action(device, service, action, arguments))
            scene.active, scene.version = True, self._stamp()

    def add(self, number, device):
        with self.at_once():
            self.devices[number] = device
            device.stamp = self._stamp
            self._renew(device)
            self._edited()

    def rename(self, number, name, room=None):
        with self.device(number) as device:
            device.name, device.room = name, device.room if room is None else room
            device.version = self._edited()

    # Faults.

    def stop(self):
        """The first half of a Luup reload: held polls are cut, waiting jobs lost, and connections refused."""
        self._port.shut()
        with self.at_once():
            self._running, self._jobs = False, []
            self._life += 1

    def start(self, lower_counters=False):
        """The second half. The counters start afresh, and that may be below where they were."""
        with self.at_once():
            self.load_time += 10
            self.version = self.user_data_version = self.version + (-100_000 if lower_counters else 100_000)
            for device in self.devices.values():
                device.job = vera.NO_JOB
                self._renew(device)
            for scene in self.scenes.values():
                scene.active, scene.version = False, self._stamp()
            self._running, self._polled_version = True, None
        self._port.open()

    def reload(self, lower_counters=False):
        self.stop()
        self.start(lower_counters)

    def spoil(self, request, *answers):
        """The next requests with this id get these answers, and have no effect. A poll that is held counts."""
        with self.at_once():
            self._spoiled[request].extend(answers)

    @contextlib.contextmanager
    def sitting_on_actions(self):
        """Actions that arrive meanwhile are neither done nor answered until the end."""
        self._answers_actions = False
        try:
            yield
        finally:
            with self.at_once():
                self._answers_actions = True

    def finish_jobs(self, count=None):
        with self.at_once():
            due, self._jobs = self._jobs[:count], self._jobs[len(self._jobs[:count]):]
            for action in due:
                self._finish(action)

    # What a test can wait for.

    def _wait(self, condition, what):
        with self._changed:
            if not self._changed.wait_for(condition, PATIENCE):
                raise AssertionError(f"the hub gave up waiting for {what}; its last requests: {self.requests[-5:]}")

    def wait_until_followed(self):
        """Returns when a client has been told everything, and has come back to ask for more."""
        self._wait(lambda: self.open_polls and self._polled_version == self.version
                   and not any(self._spoiled[request] for request in ("status", "user_data")), "an up-to-date poll")

    def wait_for_actions(self, count):
        self._wait(lambda: len(self.actions) >= count, f"{count} actions")
        return list(self.actions)

    # The rest is called with the lock held.

    def _stamp(self):
        self.version += 1
        return self.version

    def _edited(self):
        self.user_data_version += 1
        return self._stamp()

    def _renew(self, device):
        device.version = self._stamp()
        for variable in device.variables.values():
            variable.version = device.version
        for scene in self.scenes.values():
            scene.version = device.version

    def _note_new_variables(self, device, known):
        if self.like_openluup and len(device.variables) > known:
            self._edited()

    def _perform(self, action):
        device = self.devices[action.device]
        argument, effect = vera.ACTIONS[action.service, action.name]
        known = len(device.variables)
        effect(device, *([action.arguments.get(argument, "")] if argument else []))
        self._note_new_variables(device, known)

    def _is_job(self, device):
        return not self.like_openluup and device.parent == vera.ZWAVE_NETWORK

    def _finish(self, action):
        device = self.devices[action.device]
        if action.device in self.deaf:
            return device.set_job(vera.JOB_FAILED)
        self._perform(action)
        if self._is_job(device) or device.job != vera.NO_JOB:
            device.set_job(vera.JOB_DONE)

    def _json(self, reply):
        if self.numbers:
            reply = replies.retyped(reply, {"text": str, "bare": replies.number_if_possible}[self.numbers])
        text = json.dumps(reply, ensure_ascii=False)
        return Answer(text if self.like_openluup else text.replace("/", "\\/"), "application/json")

    def _answer(self, query):
        request = query.get("id", "").removeprefix("lu_").removesuffix("2")
        if request == "reload":
            self.stop()
            return Answer("nil" if self.like_openluup else "OK")
        with self.at_once():
            if not self._running:
                return HANG_UP
            self.requests.append(query)
            if request == "action":
                return self._action(query)
            if self._spoiled[request]:
                return self._spoiled[request].popleft()
            if handler := getattr(self, f"_get_{request}", None):
                return handler(query)
            return Answer(f"<html>No handler for {request}</html>", "text/html", 501)

    def _hold(self, request, since, load_time, timeout, minimum_delay):
        """Waits as a long poll does, and gives the fault that ended it as a list of one, or else []."""
        life, began = self._life, time.monotonic()

        def interrupted():
            return self._life != life or self._spoiled[request]

        def has_news():
            return self.version > since or (not self.like_openluup and load_time != self.load_time)

        self.open_polls += 1
        self._polled_version = since
        self._changed.notify_all()
        self._changed.wait_for(lambda: interrupted() or has_news(), timeout)
        if not self.hurried:
            self._changed.wait_for(interrupted, began + minimum_delay / 1000 - time.monotonic())
        self.open_polls -= 1
        if self._life != life:
            return [HANG_UP if self.like_openluup else EMPTY]
        return [self._spoiled[request].popleft()] if self._spoiled[request] else []

    def _poll(self, request, query, names, write_reply):
        since, load_time, timeout, minimum_delay = (float(query.get(name, 0)) for name in names)
        for fault in self._hold(request, since, load_time, timeout, minimum_delay) if since and timeout else []:
            return fault
        return self._json(write_reply(self, since))

    def _get_alive(self, query):
        return Answer("OK")

    def _get_user_data(self, query):
        if query.get("DataVersion") == str(self.version if self.like_openluup else self.user_data_version):
            return NO_CHANGES
        return self._json(replies.user_data(self))

    def _get_status(self, query):
        if "DeviceNum" not in query:
            return self._poll("status", query, ("DataVersion", "LoadTime", "Timeout", "MinimumDelay"), replies.status)
        number = int(query["DeviceNum"])
        return self._json(replies.status_of_one(self, number)) if number in self.devices else Answer("Bad Device")

    def _get_sdata(self, query):
        if self.like_openluup or query.get("loadtime") != str(self.load_time):
            return self._json(replies.sdata(self, 0))
        return self._poll("sdata", query, ("dataversion", "loadtime", "timeout", "minimumdelay"), replies.sdata)

    def _get_variableget(self, query):
        if "DeviceNum" not in query and query["Variable"] == "Mode":
            return Answer(str(self.mode))
        device = self.devices.get(int(query["DeviceNum"]))
        value = device and device.get(query["serviceId"], query["Variable"])
        return Answer(("nil" if self.like_openluup else "") if value is None else value)

    def _get_variableset(self, query):
        if int(query["DeviceNum"]) in self.devices:
            self.write(int(query["DeviceNum"]), query["serviceId"], query["Variable"], query["Value"])
        return Answer("OK")

    def _get_device(self, query):
        self.rename(int(query["device"]), query["name"], int(query["room"]) if "room" in query else None)
        return Answer("OK")

    def _action(self, query):
        arguments = {name: value for name, value in query.items()
                     if name not in ("id", "output_format", "DeviceNum", "serviceId", "action")}
        action = Action(int(query.get("DeviceNum", 0)), query.get("serviceId"), query.get("action"), arguments,
                        time.monotonic())
        life = self._life
        self.actions.append(action)
        self.open_actions += 1
        self.most_open_actions = max(self.most_open_actions, self.open_actions)
        self._changed.notify_all()
        self._changed.wait_for(lambda: self._answers_actions or self._life != life)
        self.open_actions -= 1
        if self._life != life:
            return HANG_UP
        if self._spoiled["action"]:
            return self._spoiled["action"].popleft()
        outcome = self._gateway_action(action) if action.device == 0 else self._device_action(action)
        if isinstance(outcome, str):
            return Answer("ERROR: " + (outcome if self.like_openluup else "Device does not handle service/action"))
        tag = f"u:{action.name}Response"
        if query.get("output_format") == "json":
            return self._json({tag: outcome})
        members = "".join(f"<{name}>{value}</{name}>" for name, value in outcome.items())
        return Answer(f'<?xml version="1.0"?>\n<{tag} xmlns:u="{action.service}">{members}</{tag}>', "application/xml")

    def _new_job(self):
        self._last_job += 1
        return {"JobID": str(self._last_job), **({"OK": "OK"} if self.like_openluup else {})}

    def _gateway_action(self, action):
        """The members of the reply, or the reason for a refusal. So too `_device_action`."""
        if action.service != vera.GATEWAY:
            return "Invalid Service"
        if action.name == "RunScene":
            if int(action.arguments["SceneNum"]) in self.scenes:
                self.run_scene(int(action.arguments["SceneNum"]))
            return self._new_job()
        if action.name != "SetHouseMode":
            return "No implementation"
        mode = int(action.arguments["Mode"])
        if mode == 1 or action.arguments.get("Now") == "1":
            self.set_mode(mode)
        return {"OK": "OK"}

    def _device_action(self, action):
        device = self.devices.get(action.device)
        if not device:
            return "Invalid service/action/device"
        if action.service not in device.services:
            return "Invalid Service"
        if (action.service, action.name) not in vera.ACTIONS:
            return "No implementation"
        if self.slow_jobs:
            self._jobs.append(action)
            device.set_job(vera.JOB_RUNNING)
            if action.name == "SetTarget":
                device.write(action.service, "Target", action.arguments.get("newTargetValue", ""))
        else:
            self._finish(action)
        return self._new_job() if self._is_job(device) else {"OK": "OK"}
