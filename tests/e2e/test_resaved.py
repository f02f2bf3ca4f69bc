"""Houses that people and their tools have saved again must behave as before, or be refused with the cause."""

import codecs
import itertools
import re
import shutil
import unicodedata

from harness import ROOT, Case, write_file

SAMPLES = {"three-hubs": "examples/three-hubs", "mqtt": "examples/mqtt", "vera": "examples/vera",
           "hall": "examples/households/01-hall-light", "pack": "rules/home/appliance_done"}

# What the samples lack: accents, a character beyond 16 bits, blocks of text, a pack of the house's own, and a secret
# whose value shows in a scenario.
CAFE = {
    "house.yaml": """
        # Café Müller
        switches:
          küche: {name: Küche}
        variables:
          zähler: {initial: 0}
        packs:
          tür: ./tür
        rules:
          grüßen:
            on: {changed: küche, to: on}
            then:
              - script: |
                  # One more guest.
                  zähler = zähler +
                    tür.breite
              - notify: >-
                  Grüß Gott,
                  Nummer ${{ zähler }}
              - notify: "Tschüss: 👋"
              - http:
                  url: http://127.0.0.1/café
                  body: !secret schlüssel
        """,
    "tür/pack.yaml": """
        constants:
          breite: 2
        """,
    "secrets.yaml": """
        schlüssel: sesam-öffne-dich
        """,
    "house.test.yaml": """
        scenarios:
          - name: a guest is greeted
            steps:
              - set: {küche: on}
              - sent:
                  - notify: Grüß Gott, Nummer 2
                  - notify: "Tschüss: 👋"
                  - http: {body: sesam-öffne-dich}
              - show: [zähler, küche.name, len(küche.name)]
        """,
}


def yaml_files(folder):
    return sorted(folder.rglob("*.yaml"))


def rewrite(change, only="*.yaml"):
    """Saves each file as `change(text)`, which is bytes, or text for UTF-8."""

    def save(folder):
        for path in sorted(folder.rglob(only)):
            changed = change(path.read_text("utf-8"))
            path.write_bytes(changed if isinstance(changed, bytes) else changed.encode())

    return save


def substitute(pattern, replacement, only="*.yaml"):
    return rewrite(lambda text: re.sub(pattern, replacement, text, flags=re.MULTILINE), only)


def leave_beside(*patterns, content=None, only="*.yaml"):
    """Puts copies, or files of `content`, beside each file."""

    def save(folder):
        for path, pattern in itertools.product(sorted(folder.rglob(only)), patterns):
            other = path.parent / pattern.format(name=path.name, stem=path.stem)
            other.parent.mkdir(exist_ok=True)
            other.write_bytes(content or path.read_bytes())

    return save


def rename(change, only="*.yaml"):
    def save(folder):
        for path in sorted(folder.rglob(only)):
            path.rename(path.with_name(change(path.name)))

    return save


def crlf(text):
    return text.replace("\n", "\r\n")


def mixed_ends(text):
    ends = itertools.cycle(["\r\n", "\n", "\n"])
    return "".join(line + next(ends) for line in text.splitlines())


def reindent(text):
    """Four spaces for two. What follows a dash moves along, so that it stays in line with the keys below it."""
    return re.sub(r"^(?: |- )+", lambda lead: lead[0].replace(" ", "  ").replace("- ", "-  "), text, flags=re.MULTILINE)


def decompose_names(text):
    return re.sub("küche|zähler|tür(?=[.:])|schlüssel", lambda name: unicodedata.normalize("NFD", name[0]), text)


def lock_as_emacs(folder):
    for path in yaml_files(folder):
        path.with_name(f".#{path.name}").symlink_to("me@desk.4711")


def link_to_store(folder):
    """As Kubernetes mounts a ConfigMap."""
    entries = sorted(folder.iterdir())
    (folder / "..data").mkdir()
    for path in entries:
        path.rename(folder / "..data" / path.name)
        path.symlink_to(f"..data/{path.name}")


def link_twice(folder):
    (folder / "loop").symlink_to(".")
    for path in sorted(folder.glob("*.yaml")):
        if path.name in ("house.yaml", "house.test.yaml"):
            (folder / f"link-{path.name}").symlink_to(path.name)


def break_link(folder):
    (folder / "house.yaml").unlink()
    (folder / "house.yaml").symlink_to("../moved.yaml")


def cut_after(piece):
    return rewrite(lambda text: text.encode()[:text.encode().index(piece) + len(piece)], "house.yaml")


HARMLESS = {
    "UTF-8 with a mark": rewrite(lambda text: text.encode("utf-8-sig")),
    "UTF-16 from Notepad": rewrite(lambda text: codecs.BOM_UTF16_LE + crlf(text).encode("utf-16-le")),
    "UTF-16, big-endian": rewrite(lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be")),
    "UTF-16 with no mark": rewrite(lambda text: text.encode("utf-16-le")),
    "CRLF": rewrite(crlf),
    "CR": substitute("\n", "\r"),
    "mixed line ends": rewrite(mixed_ends),
    "no final newline": rewrite(str.rstrip),
    "blank lines at both ends": rewrite(lambda text: f"\n\n{text}\n  \n\n"),
    # Inside a block of text they would be a part of it.
    "spaces after a line": substitute(r"(?<!Gott,)(?<!\}\})$", "  "),
    "tabs after a line": substitute(r"(?<!Gott,)(?<!\}\})(?<=.)$", "\t"),
    "tabs on blank lines": substitute(r"^\n", "\t\n"),
    "tabs after colons": substitute(r"^( *\w+): ", "\\1:\t"),
    "indented by four": rewrite(reindent),
    "all indented": substitute(r"^(?=.)", "  "),
    "document markers": rewrite(lambda text: f"---\n{text}...\n"),
    "a directive and a modeline": rewrite(lambda text: f"# vim: set ts=2:\n%YAML 1.2\n---\n{text}"),
    "decomposed names": rewrite(decompose_names, "house.yaml"),
    "decomposed names in secrets": rewrite(decompose_names, "secrets.yaml"),
    "decomposed names in scenarios": rewrite(decompose_names, "*.test.yaml"),
    "the short extension": rename(lambda name: name if name == "pack.yaml" else name.replace(".yaml", ".yml")),
    "upper-case extensions": rename(lambda name: name if name == "pack.yaml" else name.replace(".yaml", ".YAML")),
    "backups": leave_beside("{name}~", "{name}.bak", "{name}.orig", "#{name}#", "{name}.save", "{name}.dpkg-old",
                            "{name}___jb_tmp___", ".history/{name}", ".stversions/{name}"),
    "swap and lock files": leave_beside(".{name}.swp", ".~lock.{name}#", "4913", content=b"b0VIM 9.0\0\0\xff"),
    "Emacs locks": lock_as_emacs,
    "what file managers leave": leave_beside("._{name}", "__MACOSX/._{name}", ".DS_Store", "Thumbs.db",
                                             "{name}:Zone.Identifier", "@eaDir/{name}@SynoEAStream",
                                             content=b"\0\5\x16\7\0\2\0\0Mac OS X\xff"),
    "links into a hidden folder": link_to_store,
    "second links, and a loop": link_twice,
}

# Each with what the report must say. These are tried on CAFE.
HARMFUL = {
    "Latin-1": (rewrite(lambda text: text.encode("latin-1", "replace"), "house.yaml"),
                "house.yaml:1:6: error: this is not UTF-8"),
    "Latin-1 secrets": (rewrite(lambda text: text.encode("cp1252"), "secrets.yaml"),
                        "secrets.yaml:1:5: error: this is not UTF-8"),
    "Latin-1 scenarios": (rewrite(lambda text: text.encode("cp1252", "replace"), "*.test.yaml"),
                          "house.test.yaml:4:16: error: this is not UTF-8"),
    "UTF-32": (rewrite(lambda text: text.encode("utf-32"), "house.yaml"), "(?s)house.yaml:1:1: .*as UTF-8"),
    "indented with tabs": (substitute("^  ", "\t", "house.yaml"), r"house.yaml:3:1: error: .*\btab"),
    "one tab among spaces": (substitute("^    then", "  \tthen", "house.yaml"), r"house.yaml:11:3: error: .*\btab"),
    "indented with no-break spaces": (substitute("^  ", "\xa0 ", "house.yaml"), "house.yaml:3:1: .*no-break space"),
    "a no-break space after a colon": (substitute(": ", ":\xa0", "house.yaml"), "house.yaml:3:9: .*no-break space"),
    "a no-break space after a key": (substitute("^rules", "rules\xa0", "house.yaml"), "house.yaml:8:.*no-break space"),
    "a no-break space in a secret's line": (substitute(": ", ":\xa0", "secrets.yaml"),
                                            "secrets.yaml:1:11: .*no-break space"),
    "a zero-width space": (substitute("^rules", "\u200brules", "house.yaml"), "house.yaml:8:1: .*(invisible|U\\+200B)"),
    "curly quotes": (substitute('"(.*)"', r"“\1”", "house.yaml"), "house.yaml:19:.*(curly|typographic) quot"),
    "dashes from a word processor": (substitute("- ", "– ", "house.yaml"), "house.yaml:12:.*dash"),
    "pasted with its fence": (rewrite(lambda text: f"```yaml\n{text}```\n", "house.yaml"), "house.yaml:1:1: "),
    "rich text": (rewrite(lambda text: "{\\rtf1\\ansi\n" + text.replace("\n", "\\\n") + "}", "house.yaml"),
                  "house.yaml:.*rich text"),
    "a merge conflict": (substitute("^(  zähler.*\n)", r"<<<<<<< HEAD\n\1=======\n\1>>>>>>> main\n", "house.yaml"),
                         "house.yaml:5:1: .*merge conflict"),
    "zeros after a power cut": (rewrite(lambda text: text + "\0" * 512, "house.yaml"),
                                "house.yaml:23:1: error: a control character"),
    "only zeros": (rewrite(lambda text: "\0" * 512, "house.yaml"), "house.yaml:1:1: error: a control character"),
    "Ctrl-Z": (rewrite(lambda text: crlf(text) + "\x1a", "house.yaml"), "house.yaml:23:1: error: a control character"),
    "cut in a character": (cut_after(b"Tsch\xc3"), "house.yaml:19:22: error: this is not UTF-8"),
    "cut in quotes": (cut_after(b"Tsch"), "house.yaml:19:17: error: this quote is never closed"),
    "cut in braces": (cut_after(b"{initial: 0"), "house.yaml:5:.*never closed"),
    "cut in a substitution": (cut_after(b"${{ z"), r"house.yaml:18:18: error: this \$\{\{ is never closed"),
    "cut in UTF-16": (rewrite(lambda text: text.encode("utf-16")[:-3], "secrets.yaml"), "secrets.yaml.*UTF-"),
    "emptied secrets": (rewrite(lambda text: "", "secrets.yaml"),
                        'there is no secret "schlüssel" in cafe/secrets.yaml'),
    "Notepad's .txt": (rename(lambda name: f"{name}.txt", "house.yaml"), "house.yaml.txt"),
    "a pack's file with another extension": (rename(lambda name: "pack.yml", "pack.yaml"),
                                             "a pack is a folder with a pack.yaml"),
    "a link to a file that has moved": (break_link, "cannot read cafe/house.yaml: No such file"),
    "a conflict copy from Syncthing": (
        leave_beside("{stem}.sync-conflict-20270113-120000-ABCDEFG.yaml", only="house.yaml"),
        "(?s)is defined twice.*house.sync-conflict-20270113"),
    "a conflict copy from Dropbox": (leave_beside("{stem} (conflicted copy 2027-01-13).yaml", only="house.yaml"),
                                     r"(?s)is defined twice.*house \(conflicted copy"),
    "a copy of the scenarios": (leave_beside("{stem} copy.yaml", only="*.test.yaml"),
                                "house.test copy.yaml:.*scenarios belong in a file whose name ends in .test.yaml"),
    "another copy of the secrets": (leave_beside("{stem} (1).yaml", only="secrets.yaml", content=b"key: sesam-anders"),
                                    r"secrets \(1\).yaml"),
    "a copy of a pack's file": (leave_beside("{stem} copy.yaml", only="pack.yaml"),
                                "(?s)is defined twice.*pack copy.yaml"),
}


class Resaved(Case):
    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def lay_out(self, names, save=None):
        for name in names:
            folder = self.folder / name
            shutil.rmtree(folder, ignore_errors=True)
            if name in SAMPLES:
                shutil.copytree(ROOT / SAMPLES[name], folder)
            else:
                for path, text in CAFE.items():
                    write_file(folder / path, text)
            if save:
                save(folder)

    def behaviour(self, names):
        """What each house holds, its warnings, and the outcome of each scenario."""
        checked, tested = self.command("check", *names), self.command("test", *names)
        return checked.stdout, re.findall("warning: .*", checked.stderr), unicodedata.normalize("NFC", tested.stdout)

    def test_harmless_changes_change_nothing(self):
        names = ["cafe", *SAMPLES]
        self.lay_out(names)
        original, contents = self.behaviour(names), self.contents()
        for way, save in HARMLESS.items():
            with self.subTest(way):
                self.lay_out(names, save)
                self.assertTrue(self.contents() != contents, "this way changes no file")
                self.assertEqual(self.behaviour(names), original)

    def test_harmful_changes_are_named(self):
        for way, (save, cause) in HARMFUL.items():
            with self.subTest(way):
                self.lay_out(["cafe"], save)
                done = self.command("test", "cafe", status=1)
                report = done.stdout + done.stderr
                self.assertRegex(report, cause)
                self.assertNotIn("sesam", report)

    def test_an_emptied_file_is_pointed_out(self):
        self.lay_out(["cafe"], rewrite(lambda text: "", "house.yaml"))
        self.assertRegex(self.command("check", "cafe").stderr, "house.yaml.* is empty")
