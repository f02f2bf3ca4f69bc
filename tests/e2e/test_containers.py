"""What can be tried of the Docker image and the Home Assistant add-on without building them.

Their entry points run as written, but on temporary folders and with loopback addresses for the Supervisor's.
"""

import json
import re
import subprocess

from faulty_home_assistant import TOKEN, FaultyHomeAssistant, compressed
from harness import PATIENCE, ROOT, Server, bearer, in_own_network, wait_until
from ingress_proxy import ADDRESS, FROM_PAGE, PREFIX, Ingress
from launcher import launch_command
from past import PastCase
from setup_code import setup_code

ADDON = ROOT / "plugin/packaging/addon"


def read(path):
    return path.read_text(encoding="utf-8")


class ContainerCase(PastCase):
    def setUp(self):
        super().setUp()
        self.house.mkdir()

    def run_entry_point(self, dockerfile, stand_ins, environment=None):
        """`stand_ins` maps words of the entry point to their replacements."""
        words = json.loads(re.findall(r"(?m)^ENTRYPOINT (.*)$", dockerfile)[-1])
        self.assertLessEqual(set(stand_ins), set(words))
        server = launch_command(self, [stand_ins.get(word, word) for word in words], environment)
        server.wait_for_port()
        return server


class Image(ContainerCase):
    def run_image(self):
        return self.run_entry_point(read(ROOT / "Dockerfile"), {"/house": self.house, "/data": self.data})

    @in_own_network
    def test_an_empty_volume_is_set_up_with_the_code_in_the_log(self):
        server = self.run_image()
        self.assert_error(server.get("files"), 401)
        self.assertTrue(server.get("setup", bearer(setup_code(server))).json["needs_token"])

    @in_own_network
    def test_a_house_whose_files_have_gone_is_not_set_up_again(self):
        self.write("access: {trusted_networks: [127.0.0.1]}\nvariables: {own: {initial: 7}}")
        self.run_image().stop()
        (self.house / "house.yaml").unlink()
        server = self.run_image()
        server.wait_for_alert("the last good one runs")
        self.assertEqual((server.value("own"), list(self.house.iterdir())), (7, []))

    @in_own_network
    def test_a_house_that_is_there_is_left_alone(self):
        self.write("{access: {trusted_networks: 127.0.0.1}, variables: {mine: {initial: 1}}}", "rooms/hall.yml")
        self.assertEqual(self.run_image().value("mine"), 1)
        self.assertEqual([each.name for each in self.house.iterdir()], ["rooms"])


class AddOn(ContainerCase):
    def setting(self, name):
        value, = re.findall(f'(?m)^{name}: "?(.*?)"?$', read(ADDON / "config.yaml"))
        return value

    @in_own_network
    def test_it_reaches_home_assistant_with_the_supervisors_token_and_is_reached_by_ingress_alone(self):
        hub = FaultyHomeAssistant({"light.hall": compressed("on")})
        self.addCleanup(hub.close)
        hub.users = [{"id": "owner", "is_owner": True},
                     {"id": "child", "is_active": True, "group_ids": ["system-users"]}]
        server = self.run_entry_point(read(ROOT / "Dockerfile") + read(ADDON / "stage.Dockerfile"),
                                      {"/config": self.house, "/data/state": self.data, "172.30.32.2": ADDRESS,
                                       "ws://supervisor/core/websocket": hub.url.replace("http", "ws")},
                                      {"SUPERVISOR_TOKEN": TOKEN})
        ingress = Ingress(int(self.setting("ingress_port")), "owner")
        self.addCleanup(ingress.close)

        def setup():
            return Server.request(ingress, "GET", f"{PREFIX}/api/v1/setup", None, FROM_PAGE).json

        wait_until(lambda: setup().get("add_on"), setup)
        self.assertEqual((setup()["needed"], setup()["needs_token"]), (True, False))
        self.assertNotIn("set-up code", server.log)
        self.write(f"adapters: {{hass: {{type: home_assistant, url: '{hub.url}', token: !env SUPERVISOR_TOKEN}}}}")

        def light():
            return Server.request(ingress, "GET", f"{PREFIX}/api/v1/entity/hass%3Elight.hall", None, FROM_PAGE).json

        wait_until(lambda: light().get("state") is True, lambda: f"the light, not {light()}:\n{server.log}")
        for ingress.user, status in (("owner", 200), ("child", 403)):
            self.assertEqual(Server.request(ingress, "GET", f"{PREFIX}/api/v1/files", None, FROM_PAGE).status, status)
        self.assert_error(server.get("variables"), 401)
        watched = self.setting("watchdog").removeprefix(f"http://[HOST]:[PORT:{server.port}]")
        self.assertEqual(server.get(watched).status, 200)
        server.stop()
        self.assertEqual([each.name for each in self.house.iterdir()], ["house.yaml"])
        for kept in (server.log.encode(), self.on_disk()):
            self.assertNotIn(TOKEN.encode(), kept)

    def test_its_version_is_the_programs(self):
        self.assertEqual(f"lamplighter {self.setting('version')}\n", self.command("--version").stdout)

    def test_the_examples_in_its_manual_load(self):
        self.write("adapters:\n"
                   f"  hass: {{type: home_assistant, url: 'ws://supervisor/core/websocket', token: {TOKEN}}}")
        self.write("panel_token: panel-0123456789abcdef", "secrets.yaml")
        for number, example in enumerate(re.findall(r"(?s)```yaml\n(.*?)```", read(ADDON / "DOCS.md"))):
            self.write(example, f"example{number}.yaml")
        self.assertTrue((self.house / "example1.yaml").exists())
        self.command("check", self.house)

    def test_the_assembled_folder_is_one_add_on_with_all_that_its_build_copies(self):
        if not (ROOT / ".git").exists():
            self.skipTest("this is no git checkout")
        folder = self.folder / "addon"
        subprocess.run([ADDON / "assemble", folder], check=True, capture_output=True, timeout=PATIENCE)
        # The Supervisor searches the whole folder for these.
        manifests = [file for file in folder.rglob("*") if re.fullmatch(r"(config|build)\.(json|ya?ml)", file.name)]
        self.assertEqual(manifests, [folder / "config.yaml"])
        dockerfile = read(folder / "Dockerfile")
        self.assertIn("--trusted-proxy", dockerfile.split("\nFROM ")[-1])
        for source in ["DOCS.md", "dev", *re.findall(r"plugin/packaging/\S+", dockerfile)]:
            self.assertTrue((folder / source).is_file(), source)
        self.assertEqual(subprocess.run([ADDON / "assemble", folder], capture_output=True).returncode, 2)
