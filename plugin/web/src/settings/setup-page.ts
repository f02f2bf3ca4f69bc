import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { Form } from "../forms/form";
import { Slot } from "../forms/slot";
import { keyTable } from "../house/catalogue";
import { newToken } from "../house/secrets";
import { connection } from "../link/connection";
import { api, reasonOf } from "../link/rest";
import { topic } from "../link/topics";
import { redirect } from "../shell/router";
import { PageElement } from "../widgets/element";
import { emptyState, loading } from "../widgets/parts";
import { tagged } from "../yaml/printing";
import { mapping, type Value } from "../yaml/value";
import { type SetupState, writeFirstHouse } from "./first-house";
import { HUB_TYPES, HubEditor } from "./hub-editor";
import { tokenView } from "./token-view";

const SAMPLE = "sample";

/** In the add-on, the Supervisor lets the house in with no login. */
const THROUGH_SUPERVISOR: Record<string, Value> = {
  home_assistant: mapping({
    type: "home_assistant",
    url: "ws://supervisor/core/websocket",
    token: tagged("!env", "SUPERVISOR_TOKEN"),
  }),
  mqtt: mapping({ type: "mqtt", url: "supervisor", read_discovery: "true" }),
};

/** Every address shows it while the house has no files. Afterwards, `#/setup` says where to go on. */
@customElement("ll-setup")
export class SetupPage extends PageElement {
  @state() private setup: SetupState | null = null;
  @state() private type = "";
  @state() private hub: Value = null;
  @state() private failure = "";
  @state() private isWriting = false;
  readonly #adminToken = newToken();
  #form: Form | null = null;
  #editor = new HubEditor(() => this.requestUpdate());

  constructor() {
    super();
    this.follow(connection.statusChanged);
    this.follow(topic("alerts"));
  }

  protected override async firstUpdated(): Promise<void> {
    document.title = "Set up · Lamplighter";
    try {
      const [table, setup] = await Promise.all([keyTable.get(), api<SetupState>("GET", "setup")]);
      if (!table) throw new Error("The server cannot be reached.");
      this.#form = new Form(table);
      this.follow(this.#form.changed);
      this.setup = setup;
    } catch (error) {
      this.failure = reasonOf(error);
    }
  }

  protected override render(): unknown {
    const { setup } = this;
    if (!setup || !this.#form) return this.failure ? emptyState("Set-up cannot be shown", this.failure) : loading;
    if (!connection.welcome?.needs_setup) return this.#onward(setup);
    const refusal = topic("alerts").values.get("reload")?.message;
    return html`<header>
        <img src="ui/icon.svg" alt="" width="72" height="72" />
        <h1>Welcome to Lamplighter</h1>
        <p class="muted">${this.type ? "" : "What does your home run on? You can add more later."}</p>
      </header>
      ${this.type ? this.#details(setup, new Slot(this.#form, [], this.hub, (value) => (this.hub = value ?? null))) : this.#choices(setup)}
      <div role="alert">${this.failure || refusal ? html`<p class="problem error">${this.failure || refusal}</p>` : nothing}</div>`;
  }

  #choices(setup: SetupState): TemplateResult {
    const choose = (type: string): void => {
      this.#editor = new HubEditor(() => this.requestUpdate());
      this.hub = (setup.add_on && THROUGH_SUPERVISOR[type]) || this.#editor.blank(type);
      this.type = type;
    };
    const option = (type: string, title: string, about: string) =>
      html`<button class="card" @click=${() => choose(type)}><b>${title}</b><small>${about}</small></button>`;
    return html`<div class="hub-types">
      ${Object.entries(HUB_TYPES).map(([type, { title, about }]) => option(type, title, about))}
      ${option(SAMPLE, "Just try it", "A make-believe lamp and sensor. It needs no hardware.")}
    </div>`;
  }

  #details(setup: SetupState, hub: Slot): TemplateResult {
    const isReady = (this.type === SAMPLE || this.#editor.findingFor(hub) !== undefined) && !this.isWriting;
    const sample = html`<div class="card clause"><p>The house gets a motion sensor, a lamp, a switch for guests, and one rule.</p></div>`;
    const token = html`<section class="card clause" aria-label="Your admin token">
      <h2>Your admin token</h2>
      <p>The set-up code ends now. This browser stays logged in, and any other needs this token. Keep a copy of it.</p>
      ${tokenView("Admin token", this.#adminToken)}
    </section>`;
    return html`<form class="builder" @submit=${(event: Event) => event.preventDefault()}>
      ${this.type === SAMPLE ? sample : this.#editor.form(hub)}
      ${setup.needs_token && (isReady || this.isWriting) ? token : nothing}
      <div class="answers">
        <button type="button" ?disabled=${this.isWriting} @click=${() => (this.type = this.failure = "")}>Back</button>
        <button type="button" class="primary" ?disabled=${!isReady} @click=${() => this.#finish(setup, hub)}>Create the house</button>
      </div>
    </form>`;
  }

  async #finish(setup: SetupState, hub: Slot): Promise<void> {
    this.isWriting = true;
    this.failure = "";
    redirect("setup");
    try {
      const name = this.#editor.nameFor(this.type);
      const hasZone = Boolean(this.#editor.findingFor(hub)?.zone);
      // The form keeps its own value, so that after a failure its test still counts.
      const value =
        this.type === SAMPLE
          ? null
          : await this.#editor.storeSecrets(
              hub.seenAs(hub.value, () => {}),
              name,
            );
      await writeFirstHouse(
        {
          hub: value === null ? null : { name, value, hasZone },
          adminToken: setup.needs_token ? this.#adminToken : null,
        },
        setup.sample,
      );
    } catch (error) {
      this.failure = `The house was not set up. ${reasonOf(error)}`;
    }
    this.isWriting = false;
  }

  #onward(setup: SetupState): TemplateResult {
    const option = (address: string, title: string, about: string) =>
      html`<a class="card" href=${address}><b>${title}</b><small>${about}</small></a>`;
    const hasToken = setup.needed && setup.needs_token && this.type !== "";
    return html`<header>
        <h1>Your house is running</h1>
        ${hasToken ? html`<p class="muted">This is the last time that the admin token is shown.</p>${tokenView("Admin token", this.#adminToken)}` : nothing}
      </header>
      <div class="hub-types">
        ${option("#/new/rules", "Build a rule", "When something happens, do something.")}
        ${this.type === "home_assistant" ? option("#/moving", "Import your automations", "They run in shadow, and nothing in Home Assistant changes.") : nothing}
        ${option("#/gallery", "Use a pack", "Motion lights, a thermostat, a game of Lights Out, and more.")}
        ${option("#/home", "See your devices", "Live, with their controls.")}
      </div>`;
  }
}
