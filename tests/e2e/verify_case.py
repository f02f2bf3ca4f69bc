"""Ways to put a house to `verify`, whose results do not depend on the speed of the machine.

A search that finds a breach or runs out of states ends by itself, so its budget is only an upper bound. One that can
give no proof uses up its budget, so that starts small, and grows until the search has got far enough.
"""

import re
import textwrap

from harness import Case

HUB = "adapters: {hub: {type: simulated}}\n"
HASS = 'adapters: {hass: {type: home_assistant, url: "http://hass.invalid", token: t}}\n'
AMPLE = ["--budget", "1h", "--walks", "2"]
PROVED, FOR_RESTARTS, UNDECIDED, BROKEN = (
    "proved", "proved but for long outages", "not broken, but not proved", "BROKEN")


def on_hub(sections, hub=HUB):
    return hub + textwrap.dedent(sections)


def verdicts(report):
    return dict(re.findall(rf"(?m)^# (\S+): ({FOR_RESTARTS}|{PROVED}|{UNDECIDED}|{BROKEN})", report))


def steps(report):
    return [step.strip() for step in re.findall(r"(?m)^      - ([^#\n]*)", report)]


def alarm(trigger, sections):
    """A house in which only this trigger breaks the invariant."""
    return (f"{HUB}{sections}\nvariables: {{rang: {{initial: false}}}}\ninvariants: {{quiet: rang}}\n"
            f"rules: {{ring: {{{trigger}, then: [script: rang = true]}}}}\n")


def had_time(report):
    return "the time ran out" not in report


class VerifyCase(Case):
    def verify(self, house, *options, status=0):
        """Where `house` is None, it uses the files that are there."""
        if house is not None:
            self.write(house)
        return self.command("verify", "house", *options, status=status).stdout

    def proof(self, house, *options):
        report = self.verify(house, *AMPLE, *options)
        self.assertEqual(set(verdicts(report).values()), {PROVED}, report)
        return report

    def breach(self, house, *options):
        """The report on a faulty house, which is also a file of scenarios that fail on it."""
        report = self.verify(house, "--budget", "1h", *options, status=1)
        self.write(report, "found.test.yaml")
        played = self.command("test", "house", status=1)
        broken = [name for name, verdict in verdicts(report).items() if verdict == BROKEN]
        self.assertTrue(broken, report)
        for name in broken:
            self.assertIn(f"the invariant {name} is broken", played.stdout + played.stderr)
        return report

    def with_growing_budget(self, house, name, is_enough=had_time, milliseconds=20):
        while not is_enough(report := self.verify(house, "--only", name, "--walks", 2,
                                                  "--budget", f"{milliseconds}ms")):
            milliseconds *= 2
        return report

    def undecided(self, house, name, is_enough=had_time):
        report = self.with_growing_budget(house, name, is_enough)
        self.assertEqual(verdicts(report), {name: UNDECIDED}, report)
        return report
