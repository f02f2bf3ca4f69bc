"""Holds the man page and the shell completions to what `--help` of the program that $LAMPLIGHTER names says."""

import functools
import os
import pty
import re
import select
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
PACKAGING = ROOT / "plugin/packaging"
PATIENCE = 60


def help_of(*command):
    return subprocess.run([os.environ["LAMPLIGHTER"], *command, "--help"], check=True, capture_output=True,
                          encoding="utf-8", timeout=PATIENCE).stdout


def options_in(text):
    """For each long option but --help, whether it takes a value."""
    found = re.findall(r"(?m)^ +(?:-\w, ?)?(--[\w-]+)( [A-Z]+\b)?", text)
    return {name: bool(value) for name, value in found if name != "--help"}


@functools.cache
def program_options():
    """The options of each command; under "", those that come without one."""
    overview = help_of()
    commands = re.findall(r"(?m)^  ([\w-]+)  ", re.split(r"(?i)subcommands:", overview)[1])
    return {"": options_in(overview), **{command: options_in(help_of(command)) for command in commands}}


def read(name):
    return (PACKAGING / name).read_text(encoding="utf-8")


class Written(unittest.TestCase):
    maxDiff = None

    def test_the_help_is_understood(self):
        self.assertLessEqual({"--listen": True, "--verbose": False}.items(), program_options()["run"].items())
        self.assertEqual(program_options()[""], {"--version": False})
        self.assertEqual(program_options()["init"], {})

    def test_the_man_page(self):
        def options(text):
            found = re.findall(r"(?m)^\.TP\n\.(B[IR]?) .*?(--[\w-]+)", text)
            return {name: font == "BI" for font, name in found if name != "--help"}

        page = read("lamplighter.1").replace("\\-", "-")
        sections = dict(re.findall(r"(?ms)^\.SH ([^\n]+)\n(.*?)(?=^\.SH|\Z)", page))
        commands = re.findall(r"(?ms)^\.SS ([\w-]+)(.*?)(?=^\.SS|\Z)", sections["COMMANDS"])
        self.assertEqual({"": options(sections["OPTIONS"]), **{name: options(text) for name, text in commands}},
                         program_options())

    def test_the_table_of_commands_in_the_manual(self):
        listed = {}
        table = (ROOT / "docs/running.md").read_text(encoding="utf-8").split("---|\n")[1].split("\n\n")[0]
        for command, rest in re.findall(r"(?m)^\| `([\w-]+)([^`]*)`", table):
            listed.setdefault(command, set()).update(re.findall(r"--[\w-]+", rest))
        self.assertEqual(listed, {command: set(options) for command, options in program_options().items() if command})

    def test_zsh(self):
        def options(text):
            return {name: bool(value) for name, value in re.findall(r"(--[\w-]+)(=?)(?:}')?\[", text)}

        head, cases = read("lamplighter.zsh").split("\ncase ")
        commands = dict(re.findall(r"(?ms)^  ([\w-]+)\)\n(.*?);;", cases))
        self.assertEqual({"": options(head), **{name: options(text) for name, text in commands.items()}},
                         program_options())
        self.assertCountEqual(re.findall(r"(?m)^  '([\w-]+):", head), commands)

    def test_fish(self):
        text = read("lamplighter.fish")
        found = {"": dict.fromkeys(re.findall(r"__fish_use_subcommand -l ([\w-]+)", text), False),
                 **{command: {} for command in re.findall(r"__fish_use_subcommand -f -a ([\w-]+)", text)}}
        for commands, option, value in re.findall(r"'__lamplighter_is ([\w -]+)' -l ([\w-]+)( -[xr] )?", text):
            for command in commands.split():
                found[command][option] = bool(value)
        self.assertEqual({command: {f"--{name}": value for name, value in options.items()}
                          for command, options in found.items()}, program_options())


class Bash(unittest.TestCase):
    """Types at a real bash on a terminal."""

    def setUp(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "my house").mkdir()
        (folder / "porch.yaml").touch()
        self.terminal, other_end = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        environment = {"PATH": os.environ["PATH"], "TERM": "dumb", "INPUTRC": "/dev/null", "HISTFILE": ""}
        bash = subprocess.Popen(["bash", "--noprofile", "--norc", "-i"], cwd=folder, start_new_session=True,
                                env=environment, stdin=other_end, stdout=other_end, stderr=other_end)
        os.close(other_end)
        self.addCleanup(bash.wait)
        self.addCleanup(bash.kill)
        # Ctrl-T shows the line and clears it; Ctrl-O inserts all that would fit.
        self.type("; ".join([f"source '{PACKAGING}/lamplighter.bash'", r"""bind '"\C-o": insert-completions'""",
                             r"""bind -x '"\C-t": printf "<%s%s>" "<$READLINE_LINE" ">"; READLINE_LINE='""",
                             "echo '<''<ready>''>'\n"]))

    def type(self, keys):
        """Gives what bash next prints between << and >>."""
        os.write(self.terminal, keys.encode())
        heard = b""
        while not (found := re.search(rb"<<(.*?)>>", heard)):
            self.assertTrue(select.select([self.terminal], [], [], PATIENCE)[0], heard)
            heard += os.read(self.terminal, 4096)
        return found[1].decode()

    def completed(self, words):
        return self.type(f"lamplighter {words}\t\x14").removeprefix("lamplighter ")

    def choices(self, words):
        return self.type(f"lamplighter {words}\x0f\x14").split()[1 + words.count(" "):]

    def test_it_offers_each_command_and_its_options(self):
        self.assertCountEqual(self.choices(""), program_options().keys() - {""})
        for command, options in program_options().items():
            self.assertCountEqual(self.choices(f"{command} -".lstrip()), ["--help", *options], command)

    def test_an_option_that_takes_a_value_is_not_followed_by_another(self):
        for command, options in program_options().items():
            for option, takes_value in options.items() if command else []:
                self.assertEqual(self.completed(f"{command} {option} --hel"),
                                 f"{command} {option} {'--hel' if takes_value else '--help '}")

    def test_paths_are_completed_where_one_belongs(self):
        for typed, result in {"ru": "run ", "run my": r"run my\ house/", "check po": "check porch.yaml ",
                              "run x --data my": r"run x --data my\ house/",
                              "run x --data=my": r"run x --data=my\ house/",
                              "run x --data po": "run x --data po", "run x --tls-key po": "run x --tls-key porch.yaml ",
                              "run x --listen po": "run x --listen po", "init po": "init po", "eval po": "eval po",
                              "why po": "why po", "why lamp po": "why lamp porch.yaml "}.items():
            self.assertEqual(self.completed(typed), result)


if __name__ == "__main__":
    unittest.main()
