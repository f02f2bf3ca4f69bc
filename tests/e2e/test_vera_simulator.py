"""Holds the simulated Vera to the recordings: it is sent their requests in order, and must answer as openLuup did."""

import http.client
import json
import threading
import unittest
import urllib.parse
import xml.etree.ElementTree as xml

import vera_devices as vera
from vera_recordings import load_recordings
from vera_server import Answer
from vera_simulator import PATIENCE, Vera

# Requests that build the recorded house, which the simulator starts with, and one that openLuup fails on.
NOT_SIMULATED = {"room-create", "create-device", "switchboard-addchild", "scene-create", "error-jobstatus"}
# `user_data` has many settings that are not simulated. These must be; every other reply must match key for key.
NEEDED_IN_USER_DATA = {
    "": {"LoadTime", "DataVersion", "Mode", "TemperatureFormat", "PK_AccessPoint", "rooms", "scenes", "devices"},
    "devices": {"id", "name", "room", "id_parent", "altid", "device_type", "category_num", "subcategory_num",
                "invisible", "states"},
    "scenes": {"id", "name", "room", "groups"},
}


def shape(value, path=""):
    """Every place in a JSON value, with the type that is found there."""
    found = {(path, type(value).__name__)}
    if isinstance(value, dict):
        found.update(*(shape(member, f"{path}.{key}") for key, member in value.items()))
    if isinstance(value, list):
        found.update(*(shape(member, f"{path}[]") for member in value))
    return found


def variables(reply, known):
    """What a reply says about the devices in `known`, less Switchboard's housekeeping and the time of a trip."""
    devices = reply.get("devices", [member for key, member in reply.items() if key.startswith("Device_Num_")])
    return {int(device["id"]): {(state["service"], state["variable"]): state["value"] for state in device["states"]
                                if state["service"] != vera.SWITCHBOARD
                                and state["variable"] not in ("LastTrip", "Text1", "Text2", "CommFailureTime")}
            for device in devices if int(device["id"]) in known}


class SimulatorTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.recordings = load_recordings()
        self.hub = Vera(vera.small_house(), like_openluup=True)
        self.addCleanup(self.hub.close)
        self.counters = {}

    def ask(self, query):
        connection = http.client.HTTPConnection(self.hub.url.removeprefix("http://"), timeout=PATIENCE)
        try:
            connection.request("GET", "/data_request?" + urllib.parse.urlencode(query))
            reply = connection.getresponse()
            self.assertTrue(reply.chunked)
            return Answer(reply.read().decode(), reply.headers["Content-Type"], reply.status)
        except ConnectionError:
            return None
        finally:
            connection.close()

    def translated(self, recording, **changes):
        """The request with the simulator's counters in the place of openLuup's, and a short time-out."""
        mine = {**self.counters, "Timeout": 0.05, **changes}
        return {name: mine.get(name, value) for name, value in recording.query.items()}

    def replay(self, recording):
        if recording.name == "reload":
            self.cut_poll = []
            held = self.translated(self.recordings["status-cut-by-reload"], Timeout=PATIENCE)
            poll = threading.Thread(target=lambda: self.cut_poll.append(self.ask(held)))
            poll.start()
            self.hub.wait_until_followed()
            answer = self.ask(recording.query)
            poll.join()
            return answer
        if recording.name == "status-cut-by-reload":
            return self.cut_poll[0]
        if recording.name == "status-after-reload":
            self.hub.start()
        if recording.name == "status-version-too-high":
            return self.ask(self.translated(recording, DataVersion=self.hub.version + 1000, LoadTime=1))
        if recording.name == "error-wrong-argument-case":
            # The recorded poll after it began here.
            self.counters["DataVersion"] = self.hub.version
        return self.ask(self.translated(recording))

    def compare_json(self, recording, mine):
        theirs, request = recording.json, recording.query["id"].removeprefix("lu_")
        if request == "user_data":
            self.assertEqual(shape(mine) - shape(theirs), set())
            for part, keys in NEEDED_IN_USER_DATA.items():
                for entry in mine[part] if part else [mine]:
                    self.assertLessEqual(keys, set(entry))
            self.compare_devices(mine, theirs, "name", "room", "category_num", "subcategory_num", "invisible")
            self.assertEqual(mine["rooms"], theirs["rooms"])
            self.assertEqual(mine["scenes"][0]["groups"], theirs["scenes"][0]["groups"])
        elif request == "sdata":
            theirs["devices"] = [device for device in theirs["devices"] if device["id"] in self.hub.devices]
            self.assertEqual(shape(mine), shape(theirs))
            self.compare_devices(mine, theirs, "name", "room", "category", "status", "level", "locked", "tripped",
                                 "armed", "temperature")
            self.assertEqual((mine["full"], mine["mode"]), (theirs["full"], theirs["mode"]))
        elif request == "status":
            if not variables(theirs, self.hub.devices):
                theirs.pop("devices", None)
            self.assertEqual(shape(mine), shape(theirs))
            self.assertEqual((mine["Mode"], mine.get("scenes")), (theirs["Mode"], theirs.get("scenes")))
            self.counters = {name: mine[name] for name in ("DataVersion", "LoadTime")}
        else:
            self.assertEqual(shape(mine), shape(theirs))
        if request in ("user_data", "status"):
            self.assertEqual(variables(mine, self.hub.devices), variables(theirs, self.hub.devices))

    def compare_devices(self, mine, theirs, *keys):
        def table(reply):
            return {device["id"]: [device.get(key) for key in keys]
                    for device in reply["devices"] if device["id"] in self.hub.devices}

        self.assertEqual(table(mine), table(theirs))

    def compare(self, recording, mine):
        theirs = recording.answer
        if theirs is None:
            return self.assertIsNone(mine)
        self.assertEqual((mine.status, mine.content_type), (theirs.status, theirs.content_type))
        if theirs.content_type == "application/json":
            self.compare_json(recording, json.loads(mine.body))
        elif theirs.content_type == "application/xml":
            self.assertEqual(xml.canonicalize(mine.body, strip_text=True),
                             xml.canonicalize(theirs.body, strip_text=True))
        elif theirs.status == 200:
            self.assertEqual(mine.body, theirs.body)

    def test_it_answers_the_recorded_requests_as_openluup_did(self):
        self.assertLess(NOT_SIMULATED, set(self.recordings))
        for recording in self.recordings.values():
            if recording.name not in NOT_SIMULATED:
                with self.subTest(recording.name):
                    self.compare(recording, self.replay(recording))


if __name__ == "__main__":
    unittest.main()
