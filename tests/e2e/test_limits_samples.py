"""The limit on the samples that wait in memory for the history's next write."""

from harness import Case
from limits import limit

MINUTE = 60_000


class WaitingSamples(Case):
    @limit("Samples of one value between two writes")
    def test_the_latest_replaces_the_one_before(self):
        server = self.start("switches: {dial: {kind: number, initial: 1}}")

        def turn_to(position):
            return server.perform("dial", f"set?value={position}")["changed_at"] // MINUTE

        def history():
            return [value for _, value in server.call("history/dial?points=5000")["values"]]

        minutes = [turn_to(position) for position in range(2, 61)]
        self.assertEqual(history(), [*range(1, 61)])
        in_one_minute = turn_to(61) == minutes[-1]
        self.assertEqual(history(), [*range(1, 60 if in_one_minute else 61), 61])
