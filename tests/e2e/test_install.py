"""What `cmake --install` and the Debian package put on a machine works there, away from the source tree."""

import pathlib
import re
import shutil
import subprocess
import unittest

from harness import PROGRAM, Case, wait_until

BUILD = pathlib.Path(PROGRAM).parent
CACHE = BUILD / "CMakeCache.txt"


def cached(name):
    return re.search(rf"^{name}:\w+=(.*)", CACHE.read_text(), re.MULTILINE)[1]


@unittest.skipUnless(CACHE.exists(), "the program is not in its build folder")
class Installed(Case):
    def call(self, *command):
        done = subprocess.run(list(map(str, command)), cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def play_lights_out(self, program, prefix):
        # The source tree is there too, and must not be where the pack comes from.
        (prefix / "share/lamplighter/rules/lights_out/mark.yaml").write_text("variables: {mark: {initial: installed}}")
        server = self.start(program=program, cwd=self.folder, environment={"LAMPLIGHTER_PACKS": ""})
        server.call("variable/LightsOutGame/set?value=load:100101010")
        self.assertNotEqual(server.value("game.status"), "won")
        server.call("variable/LightsOutGame/set?value=0,1,2,3,4,7,8")
        self.assertEqual(server.value("game.status"), "won")
        self.assertEqual(server.value("game.mark"), "installed")
        if cached("LAMPLIGHTER_PAGES") == "ON":
            self.assertIn("<html", server.get("/").text)
        return server

    def test_the_package_plays_lights_out(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "packed",
                  "-D", "CPACK_COMPONENTS_ALL=program;defaults")
        (package,) = (self.folder / "packed").glob("lamplighter_*.deb")
        self.assertRegex(self.call("dpkg-deb", "--field", package, "Depends"), "libmosquitto.*libsqlite3")
        self.call("dpkg-deb", "--raw-extract", package, "root")
        root = self.folder / "root"
        for path in ("DEBIAN/postinst", "etc/default/lamplighter", "usr/share/man/man1/lamplighter.1.gz",
                     "usr/share/bash-completion/completions/lamplighter", "usr/lib/systemd/system/lamplighter.service"):
            self.assertTrue((root / path).is_file(), path)
        shutil.copytree(root / "usr/share/lamplighter/examples/lights-out", self.house)
        self.play_lights_out(root / "usr/bin/lamplighter", root / "usr")

    def test_another_program_embeds_the_engine_and_adds_an_adapter(self):
        prefix = self.folder / "prefix"
        self.call("cmake", "--install", BUILD, "--prefix", prefix)
        example = prefix / "share/lamplighter/examples/embedding"
        flags = cached("CMAKE_CXX_FLAGS_" + cached("CMAKE_BUILD_TYPE").upper()) + " -O0"
        flags += " -fsanitize=address,undefined" if cached("LAMPLIGHTER_SANITIZE") == "ON" else ""
        self.call("cmake", "-G", "Ninja", "-S", example, "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}",
                  f"-DCMAKE_CXX_FLAGS={flags}")
        self.call("cmake", "--build", "build")
        shutil.copytree(example / "house", self.house)
        self.assertEqual(self.call(self.folder / "build/embedded", self.house), '2 s: fan {"state":true}\n')

        board = self.folder / "board"
        board.mkdir()
        (board / "fan").write_text("0")
        server = self.play_lights_out(self.folder / "build/my_lamplighter", prefix)
        self.assertIsNone(server.state("heat"))
        (board / "heat").write_text("70")
        wait_until(lambda: (board / "fan").read_text() == "1\n", "the fan's file to be written")
