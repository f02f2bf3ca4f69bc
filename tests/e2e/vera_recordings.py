"""Reads the recorded replies of openLuup, from the folder `vera` in the one that LAMPLIGHTER_RECORDINGS names."""

import dataclasses
import json
import os
import pathlib
import unittest
import urllib.parse

from vera_server import Answer


@dataclasses.dataclass
class Recording:
    """`answer` is None where no reply came."""

    name: str
    query: dict
    answer: Answer | None

    @property
    def json(self):
        return json.loads(self.answer.body)


def load_recordings():
    """By name, in the order in which they were made. Skips the test if there are none."""
    if not os.environ.get("LAMPLIGHTER_RECORDINGS"):
        raise unittest.SkipTest("LAMPLIGHTER_RECORDINGS is not set")
    folder = pathlib.Path(os.environ["LAMPLIGHTER_RECORDINGS"]) / "vera"
    recordings = {}
    for case in json.loads((folder / "index.json").read_bytes())["cases"]:
        query = dict(urllib.parse.parse_qsl(case["request"].partition("?")[2]))
        answer = case["file"] and Answer((folder / case["file"]).read_bytes().decode(), case["content_type"],
                                         case["http_status"])
        recordings[case["name"]] = Recording(case["name"], query, answer)
    return recordings
