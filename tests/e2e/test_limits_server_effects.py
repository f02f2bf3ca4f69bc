"""The limits of outside effects. test_effects.py has the one on the reply to `http`."""

import json
import socket
import sys

from harness import PATIENCE, Case
from limits import heavy, limit

MEBIBYTE = 1 << 20


class Queue(Case):
    @limit("Requests and programs")
    def test_32_are_under_way_and_1000_wait_their_turn(self):
        mock = self.mock()
        silent = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        silent.settimeout(PATIENCE)
        server = self.start("""
            programs: {nothing: /bin/true}
            rules:
              fill:
                on: {request: /fill}
                then:
                  - repeat: {times: 32, then: [http: {url: "http://127.0.0.1:SILENT", timeout: 1h}]}
                  - repeat: {times: 1000, as: n, then: [http: {url: "URL/queued/${{ n }}", timeout: 1h}]}
              request:
                on: {request: /request}
                then: [{http: URL/late, result: outcome}, respond: "${{ outcome }}"]
              program:
                on: {request: /program}
                then: [{exec: nothing, result: outcome}, respond: "${{ outcome }}"]
            """.replace("URL", mock.url).replace("SILENT", str(silent.getsockname()[1])))
        server.get("/fill")
        held = [self.enterContext(silent.accept()[0]) for _ in range(32)]
        for path in ("/request", "/program"):
            self.assertEqual(server.call(path)["error"], "1,000 requests and programs are waiting already")
        self.assertEqual((mock.requests, server.alerts()), ([], []))

        # One free place is enough for all that wait, and so shows their order.
        held[0].close()
        self.assertEqual([request.target for request in mock.wait_for_requests(1000)],
                         [f"/queued/{number}" for number in range(1000)])
        self.assertEqual([server.call(path)["ok"] for path in ("/request", "/program")], [True, True])

    @heavy
    @limit("Requests and programs")
    def test_addresses_and_bodies_of_64_mib_wait_their_turn(self):
        silent = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/"
        server = self.start("""
            journal: false
            variables: {mark: {initial: 0}}
            rules:
              send:
                on: {request: /send}
                then: [http: {url: URL, timeout: 1h, body: "${{ pad('', trigger.body) }}"}]
            """.replace("URL", url))

        def alerts_after(*sizes):
            for size in sizes:
                server.request("POST", "/send", size - len(url))
            # Effects leave in the order of the commits, so before this is answered.
            server.set("mark", server.value("mark") + 1)
            return server.alerts()

        self.assertEqual(alerts_after(*[100] * 32, *[MEBIBYTE] * 63), [])
        [alert] = alerts_after(MEBIBYTE + 1)
        self.assertIn("64 MiB of requests and programs are waiting already", alert)
        server.request("DELETE", "alerts")
        self.assertEqual(alerts_after(MEBIBYTE), [])


class Output(Case):
    @limit("The output of `exec`")
    def test_output_and_errors_together(self):
        script = "import os, sys; os.write(2, b'e' * 1000); os.write(1, b'o' * (int(sys.argv[1]) - 1000)); os._exit(0)"
        action = {"exec": {"program": "python", "arguments": ["-IS", "-c", script, "${{ trigger.body }}"]}}
        server = self.start(json.dumps({"programs": {"python": sys.executable}, "rules": {"run": {
            "on": {"request": "/run"}, "then": [{**action, "result": "outcome"}, {"respond": "${{ outcome }}"}]}}}))
        # The program may or may not have ended when its last bytes are read, and that must make no difference.
        for excess in (1, 1, 1, 30_000, 30_000, 30_000):
            self.assertIn("more than 1 MiB", server.call("/run", MEBIBYTE + excess)["error"] or "", excess)
        result = server.call("/run", MEBIBYTE)
        self.assertEqual((result["error"], len(result["value"]["output"]), len(result["value"]["errors"])),
                         (None, MEBIBYTE - 1000, 1000))
