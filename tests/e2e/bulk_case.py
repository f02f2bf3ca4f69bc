"""A base for tests that send a great many MQTT messages, and count on the program getting each."""

from broker import BrokerCase


class BulkCase(BrokerCase):
    """The broker queues without limit for a slow reader, and `client` hears only what the program says."""

    def setUp(self):
        super().setUp()
        self.broker.stop()
        self.broker.settings = ["allow_anonymous true", "max_queued_messages 0"]
        self.broker.start()
        self.client = self.broker.client("pong", "out", "lamplighter/error", "lamplighter/reply/#")
