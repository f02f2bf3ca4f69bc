"""The scripts of the Debian package, run for real on a throwaway overlay of this system, where no systemd runs."""

import os
import shutil
import subprocess
import textwrap

from harness import PATIENCE, ROOT, Case

# Whatever is written after this is gone when the shell ends. It starts from a system that never had the package.
OVERLAY = """
    set -eu
    mount -t tmpfs scratch "$SCRATCH"
    for folder in etc usr var; do
      mkdir "$SCRATCH/$folder" "$SCRATCH/$folder.work"
      mount -t overlay overlay -o "lowerdir=/$folder,upperdir=$SCRATCH/$folder,workdir=$SCRATCH/$folder.work" "/$folder"
    done
    mount -t tmpfs scratch /run
"""
UNPACKED = """
    rm -rf /etc/lamplighter /var/lib/lamplighter /usr/share/lamplighter /etc/systemd/system/*/lamplighter.service
    rm -rf /var/lib/systemd/deb-systemd-helper-enabled
    sed -i /^lamplighter:/d /etc/passwd /etc/shadow /etc/group /etc/gshadow
    mkdir -p /usr/share/lamplighter/examples /usr/lib/systemd/system
    cp -r examples/lights-out /usr/share/lamplighter/examples
    cp plugin/packaging/lamplighter.service /usr/lib/systemd/system
    export DPKG_MAINTSCRIPT_PACKAGE=lamplighter PATH="$PWD/plugin/packaging/debian:/usr/sbin:/usr/bin:/sbin:/bin"
"""


class Scripts(Case):
    def setUp(self):
        super().setUp()
        if os.geteuid() != 0 or not shutil.which("deb-systemd-helper") or self.in_namespace(OVERLAY).returncode != 0:
            self.skipTest("this needs Debian, and root with the right to mount")

    def in_namespace(self, script):
        return subprocess.run(["unshare", "--mount", "--propagation", "private", "sh", "-c", textwrap.dedent(script)],
                              cwd=ROOT, env={**os.environ, "SCRATCH": str(self.folder)}, capture_output=True,
                              encoding="utf-8", timeout=PATIENCE)

    def lines_of(self, script):
        done = self.in_namespace(OVERLAY + UNPACKED + script)
        complaints = [line for line in done.stderr.splitlines() if not line.startswith("Created symlink")]
        self.assertEqual((done.returncode, complaints), (0, []), done.stdout)
        return done.stdout.splitlines()

    def test_a_first_installation_makes_a_user_and_an_empty_folder_that_is_theirs(self):
        self.assertEqual(self.lines_of("""
            postinst configure >/dev/null
            getent passwd lamplighter | cut -d: -f6,7
            stat -c '%n %U:%G %a' /etc/lamplighter /var/lib/lamplighter
            ls -A /etc/lamplighter
            ls /etc/systemd/system/multi-user.target.wants | grep lamplighter
        """), ["/var/lib/lamplighter:/usr/sbin/nologin", "/etc/lamplighter lamplighter:lamplighter 2750",
               "/var/lib/lamplighter lamplighter:lamplighter 750", "lamplighter.service"])

    def test_a_house_that_is_there_is_left_alone_with_a_hint(self):
        hint, *rest = self.lines_of("""
            mkdir -p /etc/lamplighter/rooms && touch /etc/lamplighter/rooms/hall.yml
            postinst configure
            find /etc/lamplighter -printf '%p %u\\n'
        """)
        self.assertIn("chown", hint)
        self.assertEqual(rest, ["/etc/lamplighter root", "/etc/lamplighter/rooms root",
                                "/etc/lamplighter/rooms/hall.yml root"])

    def test_an_upgrade_keeps_an_edited_house_and_a_disabled_service(self):
        self.assertEqual(self.lines_of("""
            postinst configure >/dev/null
            echo edited >/etc/lamplighter/house.yaml
            rm /etc/systemd/system/multi-user.target.wants/lamplighter.service
            prerm upgrade 9 && postrm upgrade 9 && postinst configure 0.1.0
            cat /etc/lamplighter/house.yaml
            find /etc/systemd/system -name lamplighter.service
        """), ["edited"])

    def test_a_purge_keeps_the_house_and_its_state_and_says_so(self):
        house, data, *rest = self.lines_of("""
            postinst configure >/dev/null
            install -o lamplighter /dev/null /etc/lamplighter/house.yaml
            touch /var/lib/lamplighter/state.db
            prerm remove && rm /usr/lib/systemd/system/lamplighter.service && postrm remove && postrm purge
            stat -c %U /etc/lamplighter/house.yaml /var/lib/lamplighter/state.db
            find /etc/systemd/system -name lamplighter.service
        """)
        self.assertIn("Kept /etc/lamplighter.", house)
        self.assertIn("Kept /var/lib/lamplighter.", data)
        self.assertEqual(rest, ["lamplighter", "root"])
