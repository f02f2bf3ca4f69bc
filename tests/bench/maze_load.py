#!/usr/bin/env python3
"""Loads the maze with robots in one game, and prints the latency of their requests.

    maze_load.py PROGRAM [--robots 50] [--rate 60] [--seconds 20]

Each robot has one connection and sends its requests on a fixed beat. It looks with `get`, and now
and then calls `getAll`. Half of them walk from cell to cell with `animate`. The others steer, and
send `move`, `left` and `right` in every fourth request. Latency counts from the moment at which a
request was due, so a slow reply also counts against those that it held up.
"""

import argparse
import collections
import json
import os
import pathlib
import random
import re
import select
import socket
import subprocess
import sys
import tempfile
import time

ROOT = pathlib.Path(__file__).resolve().parents[2]
WARM_UP_SECONDS = 3


class Robot:
    def __init__(self, number: int, port: int) -> None:
        self.number = number
        self.chance = random.Random(number)
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.due: collections.deque[float] = collections.deque()
        self.sent = 0
        self.unread = b""
        self.latest = b""

    def next_action(self) -> str:
        if self.sent % 60 == 59:
            return "getAll"
        if self.sent % 4 != 3:
            return "get"
        seen = json.loads(self.latest)
        if self.number % 2:
            is_near = seen["dist"] < 0.7
            return f"set&move=1&right={int(is_near)}&left={int(not is_near and self.chance.random() < 0.1)}"
        if seen["animate"] != -1:
            return "get"
        return f"set&animate={self.chance.choice([angle for angle in (0, 90, 180, 270) if seen[f'dir{angle}']])}"

    def send(self) -> None:
        target = f"/apps/maze3D/maze3D.php?name=robot{self.number}&action={self.next_action()}"
        self.socket.sendall(f"GET {target} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        self.sent += 1

    def receive(self) -> bool:
        """Reads what has come, and tells whether the reply is whole."""
        self.unread += self.socket.recv(65536) or sys.exit("the server closed a connection")
        head, gap, body = self.unread.partition(b"\r\n\r\n")
        if not gap or len(body) < int(re.search(rb"(?i)content-length: (\d+)", head)[1]):
            return False
        if not head.startswith(b"HTTP/1.1 200"):
            sys.exit(f"a request failed: {self.unread.decode()}")
        self.unread = b""
        if body.startswith(b"{"):
            self.latest = body
        return True


def cpu_seconds(process: int) -> float:
    fields = pathlib.Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def load(robots: list[Robot], rate: float, seconds: float) -> tuple[list[float], float]:
    """Gives the latency of every request, and the time until the last reply."""
    by_socket = {robot.socket: robot for robot in robots}
    total = round(len(robots) * rate * seconds)
    interval = 1 / (len(robots) * rate)
    latencies: list[float] = []
    began = time.perf_counter()
    beats = 0
    while len(latencies) < total:
        while beats < total and began + beats * interval <= time.perf_counter():
            robot = robots[beats % len(robots)]
            robot.due.append(began + beats * interval)
            if len(robot.due) == 1:
                robot.send()
            beats += 1
        pause = max(began + beats * interval - time.perf_counter(), 0) if beats < total else None
        for ready in select.select([robot.socket for robot in robots if robot.due], [], [], pause)[0]:
            robot = by_socket[ready]
            if robot.receive():
                latencies.append(time.perf_counter() - robot.due.popleft())
                if robot.due:
                    robot.send()
    return latencies, time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("--robots", type=int, default=50)
    parser.add_argument("--rate", type=float, default=60)
    parser.add_argument("--seconds", type=float, default=20)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        house = pathlib.Path(folder, "house.yaml")
        maze = {"objective": "visit_all", "max_players": options.robots, "max_frequency": options.rate}
        house.write_text(json.dumps({"packs": {"maze": {"use": "maze", "with": maze}}}))
        command = [options.program, "run", house, "--data", f"{folder}/data", "--listen", "127.0.0.1:0"]
        environment = {"LAMPLIGHTER_PACKS": str(ROOT / "rules"), **os.environ}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              text=True) as server:
            try:
                ports = (found[1] for line in server.stdout if (found := re.search(r"listening on \S+:(\d+)", line)))
                port = int(next(ports, None) or sys.exit("the server did not start"))
                robots = [Robot(number, port) for number in range(options.robots)]
                load(robots, options.rate, WARM_UP_SECONDS)
                cpu_before = cpu_seconds(server.pid)
                latencies, took = load(robots, options.rate, options.seconds)
                cpu = cpu_seconds(server.pid) - cpu_before
            finally:
                server.terminate()
    latencies.sort()
    p50, p99, worst = (1000 * latencies[int(part * (len(latencies) - 1))] for part in (0.5, 0.99, 1))
    print(f"{options.robots} robots: {len(latencies) / took:.0f} requests/s, "
          f"p50 {p50:.2f} ms, p99 {p99:.2f} ms, worst {worst:.1f} ms; "
          f"server CPU {1e6 * cpu / len(latencies):.0f} µs a request ({100 * cpu / took:.0f}% of a core)")


if __name__ == "__main__":
    main()
