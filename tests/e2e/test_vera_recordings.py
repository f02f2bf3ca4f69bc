"""Serves every recorded reply of openLuup to the real adapter, and checks what it makes of each."""

import concurrent.futures
import queue

import vera_devices as vera
from harness import PATIENCE
from vera_case import VeraCase, name_of
from vera_recordings import load_recordings
from vera_server import LuupPort

NUMBERS = range(2, 19)

# The recorded session, in its order. Each step is a method of the test, the name of a recording, and the method's
# further arguments. A poll has the changes of state that it must cause, and what the devices must show after it.
SESSION = [
    ("poll", "status-timeout", [], {}),
    ("no_news", "user-data-no-changes"),
    ("sent", "settarget-on", 9, True),
    ("poll", "status-woken", [(9, True)], {}),
    ("accepted_call", "settarget-same", {"OK": "OK"}),
    ("poll", "status-after-same", [], {9: {"state": True}}),
    ("accepted_call", "settarget-off-xml", None),
    ("accepted_call", "settarget-on-again", {"OK": "OK"}),
    ("poll", "status-coalesced", [], {9: {"state": True}}),
    ("sent", "setloadlevel", 14, {"brightness": 60}),
    ("sent", "lock", 15, True),
    ("accepted_call", "tristate-void", {"OK": "OK"}),
    ("accepted_call", "togglestate", {"OK": "OK"}),
    ("poll", "status-several", [(14, True), (15, True), (5, True)], {14: {"brightness": 60}, 16: {"void": True}}),
    ("sent", "setarmed", 17, {"armed": True}),
    ("poll", "status-sensors", [(17, True), (18, -3.5)], {17: {"armed": True, "last_trip": 1798171635000}}),
    ("sent", "runscene", "scene_1", True),
    ("poll", "status-after-scene", [(13, True)], {14: {"brightness": 25}, "scene_1": {"active": True}}),
    ("sent", "sethousemode-now", "housemode", "night"),
    ("poll", "status-after-mode", [("housemode", "night")], {}),
    ("accepted_call", "sethousemode-delayed", {"OK": "OK"}),
    ("accepted_call", "sethousemode-home", {"OK": "OK"}),
    ("refused_call", "error-getstatus", "ERROR: No implementation"),
    ("refused_call", "error-bad-device", "ERROR: Invalid service/action/device"),
    ("refused_call", "error-bad-service", "ERROR: Invalid Service"),
    ("refused_call", "error-bad-action", "ERROR: No implementation"),
    ("refused_call", "error-bad-service-sensor", "ERROR: Invalid Service"),
    ("refused_call", "error-bad-action-sensor", "ERROR: No implementation"),
    ("accepted_call", "error-bad-scene", {"JobID": "98", "OK": "OK"}),
    ("accepted_call", "error-wrong-argument-case", {"OK": "OK"}),
    ("poll", "status-after-wrong-argument", [(14, False), ("housemode", "home")], {14: {"brightness": 0}}),
    ("poll", "status-after-rename", [], {16: {"void": True}, 18: {"state": -3.5}}),
    ("reload", "status-cut-by-reload"),
    ("poll", "status-after-reload-timeout", [], {"scene_1": {"active": False}}),
    ("poll", "status-version-too-high", [], {}),
    ("accepted_call", "create-device", {"DeviceNum": "4", "JobID": "16", "OK": "OK"}),
    ("accepted_call", "switchboard-addchild", {"JobID": "10", "OK": "OK"}),
]
AT_START = ["user-data", "status-full"]
IN_A_RELOAD = ["status-while-down", "status-after-reload"]

# Replies to requests that the adapter never makes. They are served in the place of a poll's.
STRAY_BUT_VALID = ["status-one-device"]
STRAY = ["alive", "room-create", "scene-create", "sdata-full", "variableset-tripped", "variableset-temperature",
         "variableget-mode", "variableget", "sdata-incremental-ignored", "error-status-bad-device",
         "error-variableget-missing", "error-variableget-bad-device", "error-variableset-bad-device",
         "error-unknown-request", "error-jobstatus", "device-rename", "reload"]


class RecordedHub:
    """Answers a full read with `directory` and `whole`. Each poll and action waits for the test to give its reply."""

    def __init__(self, directory, whole):
        self.directory, self.whole = directory, whole
        self.full_reads = 0
        self._waiting = {"status": queue.Queue(), "action": queue.Queue()}
        self.port = LuupPort(self._answer)

    def _answer(self, query):
        if query["id"] == "user_data":
            return self.directory.answer
        if query["id"] == "status" and "DataVersion" not in query:
            self.full_reads += 1
            return self.whole.answer
        reply = concurrent.futures.Future()
        self._waiting[query["id"]].put((query, reply))
        return reply.result()

    def next(self, request):
        """The query of the next poll or action, and the future that takes its answer."""
        return self._waiting[request].get(timeout=PATIENCE)


class RecordingsTest(VeraCase):
    def setUp(self):
        super().setUp()
        self.recordings = load_recordings()
        self.hub = RecordedHub(*(self.recordings[name] for name in AT_START))
        self.addCleanup(self.hub.port.shut)
        self.write_house(self.hub.port.url, NUMBERS)
        self.server = self.start()
        self.await_poll()

    def await_poll(self):
        """The program has handled all that it was told when it asks again."""
        self.poll_query, self.poll_reply = self.hub.next("status")

    def answer_poll(self, recording):
        self.poll_reply.set_result(recording.answer)
        self.await_poll()

    def assert_polls_on_from(self, recording):
        for counter in ("DataVersion", "LoadTime"):
            self.assertEqual(self.poll_query[counter], str(recording.json[counter]))

    def poll(self, recording, changes, shown):
        reads = self.hub.full_reads
        self.answer_poll(recording)
        self.assert_polls_on_from(recording)
        self.assertEqual(self.hub.full_reads, reads)
        self.assertEqual([(name, state) for name, state, _ in self.take("changes")],
                         [(name_of(native_id), state) for native_id, state in changes])
        for native_id, members in shown.items():
            self.assert_shows(native_id, members)
        reports = self.take("reports")
        if not changes:
            self.assertEqual(reports, [])

    def no_news(self, recording):
        before = self.poll_query, self.hub.full_reads
        self.answer_poll(recording)
        self.assertEqual((self.poll_query, self.hub.full_reads), before)
        self.assert_no_event()

    def sent(self, recording, native_id, setting):
        """The adapter must send just what was recorded."""
        self.order(native_id, setting)
        query, reply = self.hub.next("action")
        self.assertEqual(query, recording.query)
        reply.set_result(recording.answer)

    def outcome_of_call(self, recording):
        asked = {**recording.query, "output_format": "json"}
        # The adapter itself refuses a device that the hub does not list, so that reply is served for one that it does.
        asked["DeviceNum"] = asked["DeviceNum"].replace("999", "9")
        data = {name: value for name, value in asked.items()
                if name not in ("id", "output_format", "DeviceNum", "serviceId", "action")}
        with concurrent.futures.ThreadPoolExecutor() as pool:
            outcome = pool.submit(self.call, int(asked["DeviceNum"]) or None,
                                  f"{asked['serviceId']}/{asked['action']}", **data)
            query, reply = self.hub.next("action")
            reply.set_result(recording.answer)
        self.assertEqual(query, asked)
        return outcome.result()

    def accepted_call(self, recording, value):
        self.assertEqual(self.outcome_of_call(recording), {"ok": True, "value": value, "error": None})

    def refused_call(self, recording, reason):
        self.assert_failed(self.outcome_of_call(recording), reason)

    def reload(self, recording):
        while_down, self.hub.whole = (self.recordings[name] for name in IN_A_RELOAD)
        self.assertIsNone(while_down.answer)
        self.hub.port.shut()
        self.poll_reply.set_result(recording.answer)
        self.expect(9, available=False)
        self.server.wait_for_log("refused")
        self.hub.port.open()
        self.await_poll()
        self.assert_polls_on_from(self.hub.whole)
        self.assert_no_event()
        self.assertEqual([number for number in vera.CELLS if self.entity(number)["state"]], [5, 9, 13])

    def test_the_recorded_session(self):
        self.assert_polls_on_from(self.hub.whole)
        for native_id, members in {
            4: {"name": "Switchboard", "available": True},
            **{number: {"name": f"Cell {cell}", "area": "Game Room", "class": "switch", "state": False}
               for cell, number in enumerate(vera.CELLS)},
            14: {"name": "Floor Lamp", "class": "light", "state": False, "brightness": 0},
            15: {"name": "Front Door", "class": "lock", "state": False},
            16: {"area": None, "state": False},
            17: {"class": "motion", "state": False, "armed": False, "battery": 87},
            18: {"name": "Séjour Temperature", "state": 20.5, "unit": "°C"},
            "housemode": {"state": "home"},
            "scene_1": {"name": "Evening", "area": "Living Room", "active": False},
        }.items():
            self.assert_shows(native_id, members)
        self.assertEqual(self.evaluate("d4.raw.Switchboard1.Message"), "12 virtual switches")
        self.assert_no_event()
        for step, name, *arguments in SESSION:
            try:
                getattr(self, step)(self.recordings[name], *arguments)
            except (AssertionError, queue.Empty) as failure:
                failure.add_note(f"at the recording {name}")
                raise
        self.assertEqual(self.server.alerts(), [])

    def test_a_stray_reply_makes_it_read_again_and_changes_nothing(self):
        for name in STRAY_BUT_VALID:
            self.poll(self.recordings[name], [], {5: {"state": False}})
        for reads, name in enumerate(STRAY, start=2):
            with self.subTest(name):
                self.answer_poll(self.recordings[name])
                self.assertEqual(self.hub.full_reads, reads)
                self.poll(self.recordings["status-timeout"], [], {18: {"state": 20.5}})
        self.assertNotIn("lost", self.server.log)

    def test_no_recording_is_left_out(self):
        served = [*AT_START, *(name for _, name, *_ in SESSION), *IN_A_RELOAD, *STRAY_BUT_VALID, *STRAY]
        self.assertCountEqual(served, self.recordings)
