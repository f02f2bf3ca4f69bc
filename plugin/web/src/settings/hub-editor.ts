/** The form for a hub, which set-up and Settings share. What is typed as a login goes only into secrets.yaml. */

import { html, nothing, type TemplateResult } from "lit";
import { panel, questions, type Section } from "../builder/sections";
import { problemsIn } from "../forms/cards";
import { textInput } from "../forms/inputs";
import { explained } from "../forms/rows";
import type { Slot } from "../forms/slot";
import { labelOf } from "../forms/wording";
import type { Key } from "../house/catalogue";
import { storeSecret } from "../house/secrets";
import { ask, reasonOf } from "../link/rest";
import { plural } from "../widgets/format";
import { print, tagged } from "../yaml/printing";
import { asText, isSame, type Mapping, mapping, textOf, type Value, withKey } from "../yaml/value";

interface HubType {
  title: string;
  /** The adapter's usual name. */
  name: string;
  about: string;
  /** What an address has if only a host is typed. */
  scheme: string;
  port: number;
  example: string;
  /** The keys that are asked for at once, with their first values. */
  asks: Record<string, Value | undefined>;
}

export const HUB_TYPES: Record<string, HubType> = {
  home_assistant: {
    title: "Home Assistant",
    name: "hass",
    about: "All its entities, its services and its automations.",
    scheme: "http",
    port: 8123,
    example: "homeassistant.local",
    asks: {},
  },
  mqtt: {
    title: "MQTT",
    name: "broker",
    about: "A broker such as Mosquitto, with zigbee2mqtt, Tasmota or Shelly.",
    scheme: "mqtt",
    port: 1883,
    example: "192.168.1.10",
    asks: { user: undefined, zigbee2mqtt: undefined, read_discovery: "true" },
  },
  vera: {
    title: "Vera",
    name: "vera",
    about: "A Vera or openLuup hub.",
    scheme: "http",
    port: 3480,
    example: "192.168.1.20",
    asks: {},
  },
};

const SECRET_KEYS = ["token", "password"];
const MOST_NAMED = 12;

/** What the hub has. `zone` is empty if it does not say. */
export interface Finding {
  count: number;
  devices: string[];
  zone: string;
  place: [latitude: number, longitude: number] | null;
}

/** People type a bare host, or paste the address of the page that they have open. */
function fullAddress(typed: string, { scheme, port }: HubType): string {
  const text = typed.trim().replace(/\/(lovelace|dashboard-|profile|config|home|energy|history)[^:]*$/, "");
  if (text === "" || text === "supervisor" || text.includes("://")) return text;
  return `${scheme}://${text}${/:\d+|\//.test(text) ? "" : `:${port}`}`;
}

/** `zigbee2mqtt` may also be a topic, but is nearly always yes or no. */
function asSwitch(key: Key, hub: Slot): Key {
  const isPlain = key.name === "zigbee2mqtt" && ["", "true", "false"].includes(textOf(hub.key(key.name).value) ?? "?");
  return isPlain ? { ...key, is: "boolean", meaning: "Its devices appear by themselves.", default: "no" } : key;
}

export class HubEditor implements Section {
  readonly noun = "hub";
  readonly plural = "Hubs";
  readonly #secrets = new Map<string, string>();
  #test: { of: Value; finding?: Finding; failure?: string } | null = null;
  #asking = new AbortController();

  constructor(private readonly onChange: () => void) {}

  nameFor(type: string): string {
    return HUB_TYPES[type]?.name ?? "hub";
  }

  blank(type: string): Value {
    return mapping({ type, url: "", ...HUB_TYPES[type]?.asks });
  }

  /** Of the latest test, if that went well and nothing has been changed since. */
  findingFor(hub: Slot): Finding | undefined {
    return isSame(this.#test?.of, hub.value) ? this.#test?.finding : undefined;
  }

  form(hub: Slot): TemplateResult {
    const name = textOf(hub.key("type").value) ?? "";
    const keys = hub.form.table.adapters[name]?.keys ?? [];
    const type: HubType | undefined = HUB_TYPES[name];
    const url = hub.key("url");
    const own = type && textOf(url.value) !== undefined ? ["url", ...SECRET_KEYS] : [];
    const address = (): TemplateResult => {
      const input = textInput("Address", textOf(url.value) ?? "", (typed) => url.write(fullAddress(typed, type)), {
        placeholder: type.example,
        required: true,
      });
      return explained("Address", "Its name or IP address, or its whole URL.", input, problemsIn(url));
    };
    const login = keys.filter((key) => key.name === "user" || SECRET_KEYS.includes(key.name)).map((key) => key.name);
    const shown = own.length > 0 ? [...own, "user"] : [];
    return panel(
      type?.title ?? "Settings",
      nothing,
      html`${own.length > 0 ? [address(), login.map((key) => this.#login(key, hub.key(key), key === "token"))] : nothing}
      ${questions([...hub.form.table.shapes.adapter.keys, ...keys.map((key) => asSwitch(key, hub))], hub, Object.keys(type?.asks ?? {}), ["type", ...shown])}
      ${type ? this.#tester(hub) : nothing}`,
    );
  }

  /** Puts what was typed into secrets.yaml, and writes the names for it into the hub. Gives the hub's new value. */
  async storeSecrets(hub: Slot, name: string): Promise<Value> {
    let value = hub.value as Mapping;
    for (const [key, secret] of this.#secrets) value = withKey(value, key, await storeSecret(`${name}_${key}`, secret));
    if (this.#secrets.size > 0) hub.write(value);
    return value;
  }

  async test(hub: Slot): Promise<void> {
    this.#asking.abort();
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    const of = hub.value ?? null;
    this.#test = { of };
    this.onChange();
    // No secret of the house is likely to have such a name.
    const typed = [...this.#secrets].map(([key, secret]) => [key, `typed.${key}`, secret]);
    const value = typed.reduce((map, [key, name]) => withKey(map, key, tagged("!secret", name)), of as Mapping);
    const body = {
      house: print(mapping({ adapters: mapping({ hub: value }) })),
      secrets: Object.fromEntries(typed.map((each) => each.slice(1))),
    };
    const result = await ask<Finding>("hub/test", body, signal).then(
      (finding) => ({ finding }),
      (error) => ({ failure: reasonOf(error) }),
    );
    if (!signal.aborted) this.#test = { of, ...result };
    this.onChange();
  }

  #login(key: string, slot: Slot, isRequired: boolean): TemplateResult {
    if (key === "user") {
      const input = textInput("User", textOf(slot.value) ?? print(slot.value), (typed) =>
        slot.write(typed ? asText(typed) : undefined),
      );
      return explained("User", "Leave it empty if the broker asks for no login.", input);
    }
    const commit = (typed: string): void => {
      const secret = key === "token" ? typed.trim() : typed;
      if (secret) this.#secrets.set(key, secret);
      else this.#secrets.delete(key);
      this.#asking.abort();
      this.#test = null;
      this.onChange();
    };
    const isKept = slot.value !== undefined;
    const input = textInput(labelOf(key), this.#secrets.get(key) ?? "", commit, {
      kind: "password",
      placeholder: isKept ? "As it is" : "",
      required: isRequired && !isKept,
    });
    const where =
      key === "token"
        ? "In Home Assistant, open your profile, then Security, and create a long-lived access token. "
        : "";
    return explained(labelOf(key), `${where}It is kept in \`secrets.yaml\`.`, input);
  }

  #tester(hub: Slot): TemplateResult {
    const test = isSame(this.#test?.of, hub.value) ? this.#test : null;
    const run = (event: Event) => (event.target as HTMLButtonElement).form?.reportValidity() && this.test(hub);
    const outcome = test?.finding
      ? found(test.finding)
      : test?.failure
        ? html`<p class="bad">It did not connect: ${test.failure}</p>`
        : waiting;
    return html`<div class="tester">
      <button @click=${run}>Test the connection</button>
      <div role="status">${test ? outcome : nothing}</div>
    </div>`;
  }
}

const waiting = html`<progress aria-label="Connecting"></progress>`;

function found({ count, devices, zone, place }: Finding): TemplateResult {
  const more = count > MOST_NAMED ? html`<li class="muted">and ${count - MOST_NAMED} more</li>` : nothing;
  return html`<p class="good"><strong>Connected.</strong> It has ${plural(count, "device")}.</p>
    <ul class="row" aria-label="Devices">${devices.slice(0, MOST_NAMED).map((name) => html`<li class="chip">${name}</li>`)}${more}</ul>
    ${zone ? html`<p>Time zone: ${zone}</p>` : nothing}
    ${place ? html`<p>Place: ${place.map((degrees) => degrees.toFixed(2)).join(", ")}</p>` : nothing}`;
}
