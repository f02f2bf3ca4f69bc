"""What the tests against Home Assistant share: one of it, one broker, and houses that connect to them."""

import atexit
import functools
import json
import pathlib
import shutil
import tempfile
import textwrap

import peers  # Puts the harness on the path, so it comes first.
from harness import ROOT, Case, wait_until

EXAMPLE = ROOT / "examples/home-assistant"


@functools.cache
def shared_peers():
    peers.enter_own_network()
    folder = pathlib.Path(tempfile.mkdtemp(prefix="lamplighter-peers-"))
    atexit.register(shutil.rmtree, folder)
    broker = peers.Mosquitto(folder / "broker")
    hass = peers.HomeAssistant(folder / "hass", peers.HERE / "home_assistant")
    shutil.copy(EXAMPLE / "dashboard.yaml", hass.folder)
    for peer in (broker, hass):
        atexit.register(peer.kill)
        peer.start()
    hass.add_broker(broker)
    return hass, broker


class HomeAssistantCase(Case):
    """The peers outlive a test, so each test first sets the states that it depends on."""

    def setUp(self):
        super().setUp()
        self.hass, self.broker = shared_peers()
        for peer in (self.broker, self.hass):
            if not peer.is_running:
                peer.start()

    def write_hub(self, token=None, url=None):
        self.write(f"hass_token: {token or self.hass.token}", "secrets.yaml")
        url = url or self.hass.url
        self.write(f"adapters: {{hass: {{type: home_assistant, url: '{url}', token: !secret hass_token}}}}", "hub.yaml")

    def write_broker(self, **settings):
        adapter = {"type": "mqtt", "url": self.broker.url, "discovery": True, **settings}
        self.write(json.dumps({"adapters": {"broker": adapter}}), "broker.yaml")

    def serve(self, house="{}", token=None, url=None):
        """Starts `house` with the adapter `hass`, and waits until that has caught up."""
        self.write_hub(token, url)
        self.server = self.start(house)
        self.expect("hass>system", state=True)
        return self.server

    def evaluate(self, expression):
        return self.server.call("eval", {"expr": expression})["value"]

    def expect(self, entity, **members):
        """Waits until Lamplighter shows these members of an entity."""
        def shown():
            reply = self.server.get(f"entity/{entity.replace('>', '%3E')}").json
            return {name: reply.get(name) for name in members}

        wait_until(lambda: shown() == members, lambda: f"{entity} to show {members}, not {shown()}:\n{self.server.log}")

    def expect_in_hass(self, entity, state, **attributes):
        """Waits until Home Assistant shows this. The state None stands for no such entity."""
        def shown():
            found = self.hass.entity(entity) or {"state": None, "attributes": {}}
            return found["state"], {name: found["attributes"].get(name) for name in attributes}

        wait_until(lambda: shown() == (state, attributes),
                   lambda: f"Home Assistant's {entity} to be {state, attributes}, not {shown()}:\n{self.server.log}")

    def settle(self):
        """Returns when Lamplighter has handled all that Home Assistant has sent it so far."""
        mark = (float(self.hass.state("input_number.mark")) + 1) % 1000
        self.hass.call("input_number.set_value", "input_number.mark", value=mark)
        self.expect("hass>input_number.mark", state=mark)

    def act(self, action, house=""):
        """Has a rule carry out one action, and returns its `result`."""
        self.write(textwrap.dedent(house) + textwrap.dedent(f"""
            rules:
              act:
                on: {{request: /act}}
                then:
                  - {{{action}, result: outcome}}
                  - respond: ${{{{ outcome }}}}
            """), "act.yaml")
        self.server.call("reload")
        return self.server.call("/act")
