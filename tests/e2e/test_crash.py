"""SIGKILL at random moments under concurrent writes. LAMPLIGHTER_SEED chooses other moments."""

import collections
import concurrent.futures
import http.client
import os
import random
import threading
import time

from harness import PATIENCE, Case, wait_until

KILLS = 100
SEED = int(os.environ.get("LAMPLIGHTER_SEED", 1))

HOUSE = """
    switches:
      odd: {}
      released: {}
    variables:
      left: {initial: 0}
      right: {initial: 0}
      copy: {initial: 0}
      begun: {initial: []}
      resumed: {initial: []}
    rules:
      mirror:
        on: {changed: left}
        then:
          - script: copy = left
          - set: {odd: "${{ left % 2 == 1 }}"}
      job:
        on: {event: job}
        mode: parallel
        then:
          - script: push(begun, trigger.data)
          - http: {url: "URL/begun", body: "${{ trigger.data }}"}
          - if: trigger.data % 20 == 0
            then: [wait: released]
            else: [delay: "${{ 1 + trigger.data % 7 * trigger.data % 5 * 40 }}ms"]
          - script: push(resumed, trigger.data)
          - http: {url: "URL/resumed", body: "${{ trigger.data }}"}
"""


class Writer:
    """Posts 1, 2, 3 and on to one route, across the server's lives."""

    def __init__(self, target):
        self.target = target
        self.sent = 0
        self.acknowledged = [0]

    def write_until_cut_off(self, server, acknowledgements):
        while True:
            self.sent += 1
            try:
                server.call(self.target, self.sent)
            except (OSError, http.client.HTTPException):
                return
            self.acknowledged.append(self.sent)
            acknowledgements.release()


def repeated(items):
    return [item for item, count in collections.Counter(items).items() if count > 1]


class Crash(Case):
    def setUp(self):
        super().setUp()
        self.hook = self.mock()
        self.write(HOUSE.replace("URL", self.hook.url))
        self.random = random.Random(SEED)
        self.counters = {name: Writer(f"variable/{name}/set") for name in ("left", "right")}
        self.jobs = Writer("event/job")

    def heard(self, path):
        return [request.json for request in list(self.hook.requests) if request.target == path]

    def kill_while_writing(self, server):
        """The moment is counted in acknowledgements, so a fast machine does as much work as a slow one."""
        acknowledgements = threading.Semaphore(0)
        with concurrent.futures.ThreadPoolExecutor(3) as pool:
            writers = [pool.submit(writer.write_until_cut_off, server, acknowledgements)
                       for writer in (*self.counters.values(), self.jobs)]
            try:
                for _ in range(self.random.randrange(30)):
                    self.assertTrue(acknowledgements.acquire(timeout=PATIENCE), server.log)
                time.sleep(self.random.uniform(0, 0.004))
            finally:
                server.kill()
        for writer in writers:
            writer.result()

    def kill_while_starting(self, usual_duration):
        server = self.launch()
        time.sleep(self.random.uniform(0.5, 1.1) * usual_duration)
        server.kill()

    def check_what_was_saved(self, server):
        sent_for = {name: self.heard(f"/{name}") for name in ("begun", "resumed")}
        saved = {variable["name"]: variable["value"] for variable in server.call("variables")}
        for name, writer in self.counters.items():
            self.assertGreaterEqual(saved[name], writer.acknowledged[-1], f"a write to {name} was lost")
            self.assertLessEqual(saved[name], writer.sent)
        self.assertEqual((saved["copy"], server.state("odd")), (saved["left"], saved["left"] % 2 == 1),
                         "half a step was saved")
        self.assertEqual(set(self.jobs.acknowledged[1:]) - set(saved["begun"]), set(), "jobs were lost")
        for name, sent in sent_for.items():
            self.assertEqual(repeated(saved[name]), [], f"jobs were {name} twice")
            self.assertEqual(repeated(sent), [], f"the effect of being {name} was repeated")
            self.assertEqual(set(sent) - set(saved[name]), set(), "an effect left before its step was saved")
        return saved

    def test_nothing_acknowledged_is_lost_and_nothing_happens_twice(self):
        interrupted = set()
        for kill in range(KILLS):
            began = time.monotonic()
            server = self.start()
            start_duration = time.monotonic() - began
            saved = self.check_what_was_saved(server)
            interrupted |= set(saved["begun"]) - set(saved["resumed"])
            self.kill_while_writing(server)
            if kill % 10 == 9:
                self.kill_while_starting(start_duration)

        server = self.start()
        server.perform("released", "turn_on")
        server.wait_for_runs("job", 0)
        last = self.jobs.sent + 1
        server.call("event/job", last)
        wait_until(lambda: last in self.heard("/resumed"), "the last job's effect")
        saved = self.check_what_was_saved(server)
        self.assertEqual(sorted(saved["resumed"]), sorted(saved["begun"]), "waiting reactions were lost")
        self.assertEqual(server.alerts(), [])

        # Without these, the checks above could pass on a server that did next to nothing.
        self.assertGreater(len(self.jobs.acknowledged), KILLS)
        self.assertGreater(len(self.heard("/begun")), KILLS // 2)
        self.assertGreater(len(interrupted), 5)
