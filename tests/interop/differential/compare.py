"""Imports a Home Assistant configuration, gives its automations and the rules the same random inputs, and compares
their calls. Nothing of the configuration runs but its automations and scripts, in a network with only loopback.
"""

import argparse
import collections
import dataclasses
import json
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile

HERE = pathlib.Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))
os.environ.setdefault("LAMPLIGHTER", str(HERE.parents[2] / "build/release/lamplighter"))

import install  # noqa: E402
import peers  # noqa: E402

PROGRAM = pathlib.Path(os.environ["LAMPLIGHTER"]).resolve()
# In milliseconds. The rules hear of a group's member a moment late, and work out the sun's times themselves.
TOLERANCE, SUN_TOLERANCE = 1_000, 60_000


@dataclasses.dataclass
class Outcome:
    """`verdict` is same, silent (the same, with no call at all), as reported, differs, or not run."""

    item: dict
    verdict: str
    calls: int = 0
    detail: str = ""


def prepare(source, work):
    """Copies the YAML, with made-up values for its secrets and empty files for what it includes but lacks."""
    home = work / "home"
    names = set()
    for file in (each for pattern in ("*.yaml", "*.jinja") for each in source.rglob(pattern) if each.is_file()):
        copy = home / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
        text = file.read_text(errors="replace")
        names |= set(re.findall(r"!secret +([\w-]+)", text))
        for name in re.findall(r"(?m)^[^#]*!include +([\w./-]+)", text):
            if not (file.parent / name).exists() and ".." not in name:
                (copy.parent / name).parent.mkdir(parents=True, exist_ok=True)
                (copy.parent / name).touch()
    if not (home / "secrets.yaml").exists():
        (home / "secrets.yaml").write_text("".join(f"{name}: made_up_{name}\n" for name in sorted(names)))
    subprocess.run([PROGRAM, "import", "home-assistant", home, "--into", work / "house", "--report",
                    work / "report.json"], check=True, stdout=subprocess.DEVNULL)
    items = json.loads((work / "report.json").read_text())["items"]
    rules = {f"try_{each['rule']}": rule_for_script(each, work / "house") for each in items
             if each["kind"] == "script" and each["result"] != "left"}
    (work / "house/test.yaml").write_text(json.dumps({
        "home": {"timezone": "Europe/Berlin", "latitude": 52.52, "longitude": 13.4}, "rules": rules}))
    return items


def rule_for_script(item, house):
    text = re.search(rf"(?ms)^  {item['rule']}:\n.*?^    then:", (house / item["file"]).read_text())[0]
    given = {name: f'${{{{ "{field}" in trigger.data ? trigger.data["{field}"] : NaN }}}}'
             for name in re.findall(r'(\w+): "?\$\{\{ NaN', text) for field in [name.rstrip("_")]}
    return {"on": {"event": f"try_{item['rule']}"}, "mode": "parallel", "on_failure": "stop",
            "then": [{"run": {"name": item["rule"], "with": given}}]}


def plain(value, drops_points, key=""):
    """The hub's services take the text of a number or of JSON for the thing itself, and an id for a list of one."""
    if key == "entity_id" and isinstance(value, (str, list)):
        return [str(each).strip().lower() for each in (value.split(",") if isinstance(value, str) else value)]
    if key in ("area_id", "device_id", "floor_id", "label_id") and isinstance(value, str):
        return [value]
    if isinstance(value, dict):
        return {name: plain(each, drops_points, name) for name, each in value.items()}
    if isinstance(value, list):
        return [plain(each, drops_points) for each in value]
    if not isinstance(value, str):
        return value
    try:
        if value[:1] in "[{" or key in ("message", "title", "payload", "option", "name", "text", "tag"):
            return plain(json.loads(value), drops_points)
    except ValueError:
        pass
    return re.sub(r"(?<=\d)\.0(?!\d)", "", value) if drops_points else value


def is_same(theirs, ours):
    """A time that a template has read may be as much later as the call is."""
    if isinstance(theirs, dict) and isinstance(ours, dict):
        return theirs.keys() == ours.keys() and all(is_same(theirs[key], ours[key]) for key in theirs)
    is_time = all(isinstance(each, (int, float)) and each > 1e9 for each in (theirs, ours))
    return abs(theirs - ours) <= TOLERANCE / 1000 if is_time else theirs == ours


def first_difference(theirs, ours, tolerance, drops_points):
    for at in range(max(len(theirs), len(ours))):
        pair = [each[at] if at < len(each) else None for each in (theirs, ours)]
        if None in pair or abs(pair[0][0] - pair[1][0]) > tolerance or pair[0][1] != pair[1][1] or not is_same(
                plain(pair[0][2], drops_points), plain(pair[1][2], drops_points)):
            return pair
    return None


def judge(item, theirs, ours):
    if theirs is None:
        return Outcome(item, "not run")
    calls = len(theirs["calls"])
    tolerance = SUN_TOLERANCE if re.search("sunset|sunrise", item["original"]) else TOLERANCE
    if not first_difference(theirs["calls"], ours["calls"], tolerance, False):
        return Outcome(item, "same" if calls else "silent", calls)
    # Only the very difference that the report names is excused.
    pair = first_difference(theirs["calls"], ours["calls"], tolerance, "21.0" in item["reason"])
    if pair and "<built-in method" in json.dumps(pair[0]):
        return Outcome(item, "not run", detail="  a made-up value has the wrong type, so the hub prints a method")
    reads_itself = rf"or read by [\w., ]*{item['entity_id']}[.,]"
    if not pair or re.search(f"draws at random|s a whole, which|on how fast|{reads_itself}", item["reason"]):
        return Outcome(item, "as reported", calls)
    moment = min(each[0] for each in pair if each)
    was_held = any("held back" in text and abs(millis - moment) <= TOLERANCE for millis, text in ours["errors"])
    had_word = any("cannot be processed as a number" in text for millis, text in theirs["errors"] if millis <= moment)
    if (was_held and "holds that back" in item["reason"]) or (had_word and "a word for a while" in item["reason"]):
        return Outcome(item, "as reported", calls)
    if all(pair):
        shared = [key for key in pair[0][2] if key in pair[1][2] and pair[0][2][key] == pair[1][2][key]]
        pair = [[*each[:2], {key: value for key, value in each[2].items() if key not in shared}] for each in pair]
    lines = [f"  {who} {json.dumps(each, ensure_ascii=False)}" for who, each in zip(("hub: ", "rule:"), pair)]
    lines += [f"  input: {list(each.values())}" for each in theirs["steps"] if each["millis"] <= moment][-3:]
    lines += [f"  {who} said: {text}" for who, side in (("hub", theirs), ("rule", ours))
              for millis, text in side["errors"] if abs(millis - moment) <= TOLERANCE]
    return Outcome(item, "differs", calls, "\n".join(lines))


def compare(source, work, seed=1, steps=80, only=""):
    peers.enter_own_network()
    items = prepare(source, work)
    environment = os.environ | {"HASS_TWIN": str(PROGRAM.parent / "tests/hass_twin")}
    sides = [subprocess.Popen([install.home_assistant_python(), "-B", HERE / "play.py", side, work, str(seed),
                               str(steps), only], env=environment) for side in ("hub", "rules")]
    if any([each.wait() for each in sides]):
        raise RuntimeError("a side of the comparison has failed")
    theirs, ours = (json.loads((work / f"{side}.json").read_text()) for side in ("hub", "rules"))
    return [judge(each, theirs.get(each["entity_id"]), ours.get(each["entity_id"])) for each in items
            if re.search(only, each["entity_id"])]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=pathlib.Path, help="the one with configuration.yaml")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=150, help="the inputs for each automation")
    parser.add_argument("--only", default="", help="a pattern for their entity ids")
    parser.add_argument("--keep", type=pathlib.Path, help="a new folder in which to leave the house and the calls")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        outcomes = compare(options.folder, options.keep or pathlib.Path(folder), options.seed, options.steps,
                           options.only)
    for each in outcomes:
        if each.verdict in ("differs", "not run"):
            print(f"{each.item['entity_id']} ({each.item['source']}): {each.verdict}\n{each.detail}")
    for kind in ("automation", "script"):
        own = [each for each in outcomes if each.item["kind"] == kind]
        print(f"{kind}s: {dict(collections.Counter(each.verdict for each in own))}, "
              f"{sum(each.calls for each in own)} calls")
    return any(each.verdict == "differs" for each in outcomes)


if __name__ == "__main__":
    sys.exit(main())
