"""Whoever guesses tokens is slowed down and logged, and those who have a right one are served meanwhile."""

import re
import select
import signal
import time

from harness import bearer
from limits import limit
from live import LiveCase

OWNER, PANEL = "owner-0123456789abcdef", "panel-0123456789abcdef"
GUESS = "guess-0123456789abcdef"
HOUSE = f"""
    access:
      tokens: {{owner: {{token: {OWNER}, scope: admin}}, panel: {{token: {PANEL}, scope: read}}}}
    adapters: {{app: {{type: imperihome}}}}
    switches: {{lamp: {{}}}}
"""
FREE, PLACES = 5, 8
SLOWED = "Wrong tokens from one address"
REMEMBERED = "Addresses whose wrong tokens are counted apart"


def replies_as_they_come(wires, began):
    """Each with the seconds from `began` until it came."""
    silent = {wire.socket: wire for wire in wires}
    while silent:
        ready = select.select(silent, [], [], 30)[0]
        assert ready, "a request was never answered"
        for each in ready:
            yield silent.pop(each).reply(), time.monotonic() - began


class WrongTokens(LiveCase):
    def setUp(self):
        super().setUp()
        self.server = self.start(HOUSE)

    def guess(self, source=None):
        """The seconds that the refusal took."""
        began = time.monotonic()
        self.assert_error(self.server.get("entities", bearer(GUESS), source), 401, "not known")
        return time.monotonic() - began

    def open_wire(self):
        """One that the server has accepted."""
        wire = self.enterContext(self.server.connect())
        wire.get("/api/v1/alive")
        wire.reply()
        return wire

    def send_together(self, targets):
        """Gives a connection for each. All the requests are there before the server reads any."""
        wires = [self.open_wire() for _ in targets]
        self.server.process.send_signal(signal.SIGSTOP)
        try:
            for wire, target in zip(wires, targets):
                wire.get(target)
        finally:
            self.server.process.send_signal(signal.SIGCONT)
        return wires

    def statuses(self, targets):
        return [wire.reply().status for wire in self.send_together(targets)]

    def logged(self):
        self.server.stop()
        return re.findall(r"a wrong token from .*", self.server.log)

    @limit(SLOWED)
    def test_after_five_each_waits_a_quarter_of_a_second_longer_up_to_two(self):
        wires = self.send_together([f"/api/v1/entities?token={GUESS}"] * FREE)
        self.open_wire()
        self.assertEqual(len(select.select([wire.socket for wire in wires], [], [], 0)[0]), FREE)
        for seconds in (0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75, 2):
            self.assertGreaterEqual(self.guess(), seconds - 0.01)
        self.assertTrue(any(1.99 <= self.guess() < 2.25 for _ in range(3)))

    @limit(SLOWED)
    def test_eight_may_wait_at_once_and_further_ones_are_turned_away(self):
        began = time.monotonic()
        wires = self.send_together([f"/api/v1/entities?token={GUESS}"] * (FREE + PLACES + 1))
        # The server may read them in any order, so any of them can be the one too many.
        *waiting, (turned_away, seconds) = sorted(replies_as_they_come(wires, began), key=lambda each: each[0].status)
        self.assertGreaterEqual(seconds, 1.99)
        self.assertEqual([reply.status for reply, _ in waiting], [401] * (FREE + PLACES))
        self.assert_error(turned_away, 429, "too many wrong tokens")
        self.assertEqual(turned_away.headers["Retry-After"], "2")
        self.assertEqual(self.server.get("entities", bearer(PANEL)).status, 200)

    @limit(REMEMBERED)
    def test_past_a_thousand_addresses_the_rest_count_as_one(self):
        for number in range(1002):
            self.guess(f"127.0.{1 + number // 250}.{1 + number % 250}")
        self.assertEqual(self.logged()[-3:], ["a wrong token from 127.0.4.250", "a wrong token from 127.0.5.1",
                                              "a wrong token from 127.0.5.2 (2 so far)"])

    def test_every_way_in_draws_on_the_same_places(self):
        targets = [f"{path}?token={GUESS}" for path in ("/api/v1/entities", "/api/v1/live", "/metrics", "/nothing")]
        statuses = self.statuses([*targets, f"/iss/{GUESS}/devices"] * 4)
        self.assertEqual(sorted(statuses), [401] * (FREE + PLACES) + [429] * 7)

    def test_so_does_the_hello_of_the_live_feed(self):
        clients = [self.connect(self.server) for _ in range(20)]
        self.server.process.send_signal(signal.SIGSTOP)
        for client in clients:
            client.send({"type": "hello", "token": GUESS})
        self.server.process.send_signal(signal.SIGCONT)
        self.assertEqual(sorted(client.answer()["status"] for client in clients), [401] * (FREE + PLACES) + [429] * 7)

    def test_behind_the_same_proxy_a_token_that_has_come_before_is_still_served(self):
        self.assertEqual(self.server.get("entities", bearer(OWNER)).status, 200)
        statuses = self.statuses([f"/api/v1/entities?token={token}" for token in [*[GUESS] * 20, OWNER] * 2])
        self.assertEqual((statuses[20], statuses[41], statuses.count(429)), (200, 200, 40 - FREE - PLACES))

    def test_a_right_token_does_not_wipe_the_count(self):
        for _ in range(FREE):
            self.guess()
        self.assertEqual(self.server.get("entities", bearer(PANEL)).status, 200)
        self.assertGreaterEqual(self.guess(), 0.24)

    def test_another_address_is_served_and_counted_by_itself(self):
        wires = self.send_together([f"/api/v1/entities?token={GUESS}"] * 20)
        self.assertEqual(self.server.get("entities", bearer(PANEL), "127.0.0.2").status, 200)
        self.guess("127.0.0.2")
        self.assertIn(429, [wire.reply().status for wire in wires])
        self.assertEqual(self.logged()[-1], "a wrong token from 127.0.0.2")

    def test_the_log_has_the_address_less_and_less_often_and_never_the_guess(self):
        self.statuses([f"/api/v1/entities?token={GUESS}"] * (FREE + PLACES))
        self.assertEqual(self.logged(), ["a wrong token from 127.0.0.1",
                                         *(f"a wrong token from 127.0.0.1 ({count} so far)"
                                           for count in (2, 3, 4, 5, 8))])
        self.assertNotIn(GUESS, self.server.log)

    def test_a_request_with_no_token_or_too_small_a_scope_is_no_guess(self):
        self.assertEqual(self.statuses(["/api/v1/entities", f"/api/v1/reload?token={PANEL}"] * 15), [401, 403] * 15)
        self.assertEqual(self.logged(), [])

    def test_guessers_may_leave_and_the_server_may_stop_while_refusals_wait(self):
        wires = self.send_together([f"/api/v1/entities?token={GUESS}"] * (FREE + PLACES))
        for wire in wires[::2]:
            wire.close()
        self.assertEqual([wire.reply().status for wire in wires[1::2]], [401] * 6)
        self.send_together([f"/api/v1/entities?token={GUESS}"] * 3)
        self.server.wait_for_log("(16 so far)")
        self.server.stop()
