"""Checks README.md, CHANGELOG.md and docs/*.md against the program that $LAMPLIGHTER names.

What a ```yaml block must do depends on the line directly before it, and on how it starts:

  <!-- from: PATH -->   be a verbatim, contiguous excerpt of that file
  <!-- fragment -->     pass `lamplighter check` together with devices.yaml
  starts `scenarios:`   pass `lamplighter test` against the nearest house block above it
  anything else         pass `lamplighter check` as a house

The ```lamp blocks of a page are the script file of each house on it, unless they are excerpts.
Each line of an ```expr block is `EXPRESSION  # JSON`, and must evaluate to that.
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^(?P<indent> *)```(?P<language>\w*)\n(?P<text>.*?)^(?P=indent)```$", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    place: str
    line_before: str
    text: str

    @property
    def source(self):
        marker = re.fullmatch(r"<!-- from: (\S+) -->", self.line_before)
        return marker and ROOT / marker[1]

    @property
    def is_scenarios(self):
        return self.text.startswith("scenarios:")


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    for fence in FENCE.finditer(text):
        if fence["language"] == language:
            above = text[:fence.start()].splitlines()
            body = re.sub(f"(?m)^{fence['indent']}", "", fence["text"])
            yield Block(f"{page.relative_to(ROOT)}:{len(above) + 1}", above[-1].strip() if above else "", body)


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """The ids that GitHub gives a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)$", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class DocsTest(unittest.TestCase):
    maxDiff = None

    def run_program(self, *arguments, given=""):
        environment = {**os.environ, "TZ": "UTC", "LAMPLIGHTER_PACKS": str(ROOT / "rules")}
        done = subprocess.run([os.environ["LAMPLIGHTER"], *arguments], input=given, env=environment,
                              capture_output=True, encoding="utf-8", timeout=120)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def run_on_house(self, command, house, script, scenarios=None):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "house.yaml").write_text(house.text, encoding="utf-8")
            (folder / "house.lamp").write_text(script, encoding="utf-8")
            secrets = {secret: f"a-long-value-for-{secret}" for secret in re.findall(r"!secret (\w+)", house.text)}
            (folder / "secrets.yaml").write_text(json.dumps(secrets), encoding="utf-8")
            if house.line_before == "<!-- fragment -->":
                shutil.copy(HERE / "devices.yaml", folder)
            if scenarios:
                (folder / "house.test.yaml").write_text(scenarios.text, encoding="utf-8")
            self.run_program(command, name)

    def test_yaml_blocks(self):
        checked = 0
        for page in PAGES:
            house = None
            script = "".join(block.text for block in blocks(page, "lamp") if not block.source)
            for block in [*blocks(page, "yaml"), *(block for block in blocks(page, "lamp") if block.source)]:
                checked += 1
                with self.subTest(block.place):
                    if block.source:
                        self.assertTrue(block.text in block.source.read_text(encoding="utf-8"),
                                        f"{block.source} does not hold this:\n{block.text}")
                    elif block.is_scenarios:
                        self.assertIsNotNone(house, "there is no house above these scenarios")
                        self.run_on_house("test", house, script, block)
                    else:
                        self.run_on_house("check", block, script)
                if not block.is_scenarios:
                    house = block
        self.assertGreater(checked, 0)

    def test_expression_examples(self):
        examples = [(block.place, *line.rsplit("  # ", 1))
                    for page in PAGES for block in blocks(page, "expr") for line in block.text.splitlines()]
        self.assertTrue(examples)
        given = "".join(json.dumps({"expr": expression}) + "\n" for _, expression, _ in examples)
        answers = self.run_program("eval", "--jsonl", given=given).splitlines()
        for (place, expression, value), answer in zip(examples, answers, strict=True):
            with self.subTest(place, expression=expression.strip()):
                # As text, since Python takes True for 1.
                self.assertEqual(json.dumps(json.loads(answer)), json.dumps({"value": json.loads(value)}))

    def test_every_built_in_is_documented(self):
        names = {name for source in (ROOT / "plugin/expr/builtins").glob("*.cpp")
                 for table in re.findall(r"to_array<Builtin>\((.*?)\}\);\n\n", source.read_text("utf-8"), re.DOTALL)
                 for name in re.findall(r'\{"(\w+)",', table)}
        self.assertLessEqual({"abs", "format", "getEntity"}, names)
        self.assertEqual(names - set(re.findall(r"`(\w+)[(`]", prose(ROOT / "docs/expressions.md"))), set())

    def test_keys_page_is_what_the_program_prints(self):
        self.assertEqual((ROOT / "docs/keys.md").read_text(encoding="utf-8"), self.run_program("schema", "--markdown"),
                         "run: lamplighter schema --markdown > docs/keys.md")

    def test_relative_links_resolve(self):
        links = [(page, link) for page in PAGES
                 for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"(`+).+?\1", "", prose(page)))
                 if not re.match(r"\w+:", link)]
        self.assertTrue(links)
        for page, link in links:
            with self.subTest(str(page.relative_to(ROOT)), link=link):
                path, _, anchor = unquote(link).partition("#")
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), "there is no such file")
                if anchor and target.suffix == ".md":
                    self.assertIn(anchor, anchors(target))


if __name__ == "__main__":
    unittest.main()
