"""The long time-outs, which are all waited out side by side, each with a server of its own."""

import concurrent.futures
import itertools
import json
import socket
import subprocess
import threading
import time

import vera_devices as vera
from faulty_home_assistant import TOKEN, FaultyHomeAssistant, compressed
from harness import ENVIRONMENT, PROGRAM, SANITIZER_REPORT, Server, http_reply, write_file
from limits import heavy, limit
from live import LiveCase
from sockets import is_held_open, most_buffered
from vera_server import Answer, LuupPort
from vera_simulator import Vera

# Seconds by which a time-out may be noticed late on a busy machine. None may come early.
SLACK = 12
CALL = """
    rules:
      call:
        on: {request: /call}
        then: [{call: {service: SERVICE, adapter: hub}, result: outcome}, respond: "${{ outcome }}"]
    """


class TimeOuts(LiveCase):
    @heavy
    @limit("Sending a request or taking a reply; an idle connection", "A client's message; the wait for its hello",
           "Silence, pings unanswered; unsent messages", "Checks and tests of drafts",
           "The pause before connecting again", "The wait for hubs in `entities` and `check --online`",
           "MQTT: connecting; unsent messages", "Home Assistant: silence; the answer to a command",
           "Home Assistant: the answer to a `call`; waiting calls and commands",
           "Vera: a read; an action; waiting commands")
    def test_each_comes_on_time(self):
        self._numbers = itertools.count()
        waits = [getattr(self, name) for name in dir(self) if name.startswith("wait_out_")]
        with concurrent.futures.ThreadPoolExecutor(len(waits)) as pool:
            for wait, outcome in [(wait, pool.submit(wait)) for wait in waits]:
                with self.subTest(wait.__name__):
                    outcome.result()

    def new_house(self, text="{}", **adapter):
        house = self.folder / str(next(self._numbers))
        write_file(house / "house.yaml", text)
        if adapter:
            write_file(house / "hub.yaml", json.dumps({"adapters": {"hub": adapter}}))
        return house

    def serve(self, house):
        server = Server([house, "--listen", "127.0.0.1:0"])
        self.addCleanup(server.stop)
        server.wait_for_port()
        return server

    def assert_comes_after(self, seconds, since, probe):
        """`since` is a time from just before the program can have begun to count."""
        while not (has_come := probe()) and time.monotonic() - since < seconds + SLACK:
            time.sleep(0.1)
        self.assertTrue(has_come, f"nothing within {seconds} s")
        self.assertGreaterEqual(time.monotonic() - since, seconds)

    def reply_after(self, seconds, server, path, body=""):
        with server.connect() as wire:
            wire.socket.settimeout(seconds + SLACK)
            since = time.monotonic()
            wire.send(f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n{body}")
            reply = wire.reply()
        self.assertGreaterEqual(time.monotonic() - since, seconds - 0.01)
        return reply

    def silent_port(self):
        return self.enterContext(socket.create_server(("127.0.0.1", 0))).getsockname()[1]

    def home_assistant(self, house="{}"):
        hub = FaultyHomeAssistant({"sensor.mark": compressed("0"), "button.bell": compressed("unknown")})
        self.addCleanup(hub.close)
        return hub, self.new_house(house, type="home_assistant", url=hub.url, token=TOKEN)

    def wait_out_a_request_that_trickles(self):
        with self.serve(self.new_house()).connect() as wire:
            since = time.monotonic()
            wire.send("GET /api/v1/alive HTTP/1.1\r\nPadding: ")
            self.assert_comes_after(15, since, lambda: not is_held_open(wire.socket) or wire.send("a"))
            self.assert_error(wire.reply(), 408, "took too long")

    def wait_out_a_reply_that_is_not_taken(self):
        size = most_buffered() * 2
        house = self.new_house("packs: {game: ./game}")
        write_file(house / "game/pack.yaml", "variables: {turn: {}}")
        write_file(house / "game/view/long.txt", "x" * size)
        with self.serve(house).connect() as wire:
            since = time.monotonic()
            wire.get("/ui/packs/game/long.txt")
            self.assert_comes_after(15, since, lambda: not is_held_open(wire.socket))
            self.assertLess(len(wire.reply().body), size)

    def wait_out_an_idle_connection(self):
        with self.serve(self.new_house()).connect() as wire:
            since = time.monotonic()
            wire.get("/api/v1/alive")
            self.assertEqual(wire.reply().status, 200)
            self.assert_comes_after(120, since, lambda: not is_held_open(wire.socket))

    def wait_out_a_hello(self):
        server = self.serve(self.new_house())
        greeted, since = self.watch(server), time.monotonic()
        mute = self.connect(server)
        self.assert_comes_after(10, since, lambda: not is_held_open(mute.connection))
        self.assertEqual(greeted.ask("ping")["type"], "pong")

    def wait_out_a_live_client_that_answers_no_ping(self):
        server = self.serve(self.new_house("variables: {mark: {initial: 0}}"))
        answering, since = self.watch(server, "variables"), time.monotonic()
        silent = self.watch(server)
        answering.connection.settimeout(120 + 2 * SLACK)
        with concurrent.futures.ThreadPoolExecutor() as pool:
            reading = pool.submit(answering.wait_for_value, "mark", 1)
            self.assert_comes_after(120, since, lambda: not is_held_open(silent.connection))
            server.set("mark", 1)
            reading.result()

    def wait_out_an_endless_draft(self):
        server = self.serve(self.new_house("switches: {lamp: {}}"))
        reply = self.reply_after(120, server, "/api/v1/test", json.dumps({"files": {"house.test.yaml": """
            scenarios: [{name: endless, steps: [
                repeat: {times: 1000000, steps: [repeat: {times: 1000000, steps: [advance: 1s]}]}]}]"""}}))
        self.assert_error(reply, 500, "killed after 2m")
        self.assertEqual(server.call("test", {})["results"], [])

    def wait_out_the_pauses_before_connecting_again(self):
        pauses = [0.25, 0.5, 1, 2, 4, 8, 15, 15, 15]
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        listener.settimeout(15 + SLACK)
        self.serve(self.new_house(type="home_assistant", url=f"http://127.0.0.1:{listener.getsockname()[1]}",
                                  token=TOKEN))
        times = []
        for _ in range(len(pauses) + 1):
            with listener.accept()[0] as connection:
                times.append(time.monotonic())
                connection.sendall(http_reply(502))
        for pause, (earlier, later) in zip(pauses, itertools.pairwise(times)):
            self.assertGreaterEqual(later - earlier, pause)

    def wait_out_as_much_as_the_others_take_of_the_pause_after_a_refused_token(self):
        hub, _ = self.home_assistant()
        server = self.serve(self.new_house(type="home_assistant", url=hub.url, token="wrong"))
        server.wait_for_alert("refused the token")
        time.sleep(115)
        self.assertEqual(len(hub.clients), 1)

    def survey(self, *command):
        hub, house = self.home_assistant()
        hub.phase = "NOT_RUNNING"
        since = time.monotonic()
        done = subprocess.run([PROGRAM, *command, house], capture_output=True, text=True, env=ENVIRONMENT,
                              timeout=40 + SLACK)
        self.assertGreaterEqual(time.monotonic() - since, 40)
        self.assertNotRegex(done.stderr, SANITIZER_REPORT)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("hub: it did not answer in time", done.stderr)

    def wait_out_entities(self):
        self.survey("entities")

    def wait_out_check_online(self):
        self.survey("check", "--online")

    def wait_out_a_broker_that_does_not_greet(self):
        since = time.monotonic()
        server = self.serve(self.new_house(type="mqtt", url=f"mqtt://127.0.0.1:{self.silent_port()}"))
        self.assert_comes_after(20, since, lambda: "no answer within 20s" in server.log)

    def wait_out_a_silent_home_assistant(self):
        hub, house = self.home_assistant()
        hub.ignored = {"ping"}
        server = self.serve(house)
        server.wait_for_log("hub: connected to")
        since = time.monotonic()
        hub.report("sensor.mark", "1")
        self.assert_comes_after(35, since, lambda: "it stopped answering" in server.log)
        server.wait_for_log("hub: connected to", 2)

    def wait_out_a_command_to_home_assistant(self):
        hub, house = self.home_assistant("devices: {bell: hub>button.bell}")
        hub.ignored = {"call_service"}
        server = self.serve(house)
        server.wait_for_log("hub: connected to")
        since = time.monotonic()
        server.perform("bell", "turn_on")
        self.assert_comes_after(60, since, lambda: "no answer within 1m" in server.log)
        self.assertEqual(len(hub.clients), 1)

    def wait_out_a_call_to_home_assistant_but_not_that_of_a_script(self):
        hub, house = self.home_assistant("""
            variables: {outcomes: {initial: []}}
            rules:
              call:
                on: {request: /call}
                mode: parallel
                then:
                  - respond: begun
                  - {call: "${{ trigger.body.service }}", result: outcome}
                  - script: 'push(outcomes, outcome.ok ? "ok" : outcome.error)'
            """)
        hub.ignored = {"call_service"}
        server = self.serve(house)
        server.wait_for_log("hub: connected to")
        server.request("POST", "/call", {"service": "script.greet"})
        since = time.monotonic()
        server.request("POST", "/call", {"service": "light.turn_on"})
        self.assert_comes_after(300, since, lambda: server.value("outcomes"))
        script = hub.commands("call_service")[0]
        hub.clients[-1].websocket.send({"id": script["id"], "type": "result", "success": True})
        server.wait_for_value("outcomes", ["no answer within 5m", "ok"])
        self.assertEqual(len(hub.clients), 1)

    def wait_out_a_read_of_vera(self):
        since = time.monotonic()
        server = self.serve(self.new_house(type="vera", url=f"http://127.0.0.1:{self.silent_port()}"))
        self.assert_comes_after(20, since, lambda: "no reply within 20s" in server.log)

    def wait_out_a_poll_of_vera(self):
        polls, over = [], threading.Event()

        def answer(query):
            if "Timeout" not in query:
                return Answer('{"devices": [], "DataVersion": 1, "LoadTime": 1}')
            polls.append(query)
            over.wait()

        port = LuupPort(answer)
        self.addCleanup(port.shut)
        self.addCleanup(over.set)
        since = time.monotonic()
        self.serve(self.new_house(type="vera", url=port.url))
        self.assert_comes_after(60, since, lambda: len(polls) > 1)

    def wait_out_an_action_of_vera(self):
        hub = Vera({vera.PLUG: vera.plug("Plug")})
        self.addCleanup(hub.close)
        server = self.serve(self.new_house(CALL.replace("SERVICE", "HomeAutomationGateway1/RunLua"), type="vera",
                                           url=hub.url))
        server.wait_for_log("hub: connected to")
        with hub.sitting_on_actions():
            self.assertEqual(self.reply_after(10, server, "/call").json["error"], "no reply within 10s")
        self.assertIs(server.state("hub>system"), True)
