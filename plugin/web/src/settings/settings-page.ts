import "./token-list";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { SECTIONS } from "../builder/sections";
import { type HouseFile, type HouseFiles, readHouse } from "../house/entries";
import { api, reasonOf } from "../link/rest";
import { topic } from "../link/topics";
import { linkTo } from "../shell/router";
import { PageElement } from "../widgets/element";
import { compareNames } from "../widgets/format";
import { icon } from "../widgets/icons";
import { emptyState, loading } from "../widgets/parts";
import { textOf, valueAt } from "../yaml/value";
import type { SetupState } from "./first-house";
import { HUB_TYPES } from "./hub-editor";

function addLink(address: string, title: string): TemplateResult {
  return html`<a class="button small" href=${address}>${icon("plus")}${title}</a>`;
}

function entryList(files: HouseFile[], section: string): TemplateResult {
  const entries = files.flatMap(({ path, source }) =>
    source.namesAt([section]).map((name) => ({ name, path, value: source.get([section, name]) })),
  );
  const item = ({ name, path, value }: (typeof entries)[number]): TemplateResult => {
    const about = [
      textOf(value),
      ...["description", "name", "use", "type", "kind", "id"].map((key) => textOf(valueAt(value, [key]))),
    ].find(Boolean);
    const link = section === "adapters" ? topic("entities").values.get(`${name}>system`) : undefined;
    const health =
      link &&
      (link.state === true
        ? html`<span class="good">connected</span>`
        : html`<span class="bad">${link.attributes.problem || "not connected"}</span>`);
    return html`<li>
      <div><b>${name}</b><small>${about ? `${about} · ` : ""}${path}${health ? html` · ${health}` : nothing}</small></div>
      <a class="button small" href=${linkTo("edit", section, name)} aria-label="Edit ${name}">Edit</a>
    </li>`;
  };
  return html`<ul class="entries">${entries.sort((one, other) => compareNames(one.name, other.name)).map(item)}</ul>`;
}

function part(title: string, content: unknown): TemplateResult {
  return html`<section class="card clause" aria-label=${title}><h2>${title}</h2>${content}</section>`;
}

/** The page at `#/settings`: all that a house has besides its rules. */
@customElement("ll-settings")
export class SettingsPage extends PageElement {
  @state() private known: { house: HouseFiles; setup: SetupState } | null = null;
  @state() private failure = "";
  #asked = 0;

  constructor() {
    super();
    // Each reload of the house brings a snapshot.
    this.follow(topic("packs"), () => {
      void this.#read();
      return false;
    });
    this.follow(
      topic("entities"),
      (replaced) => !replaced || [...replaced.keys()].some((id) => id.endsWith(">system")),
    );
    void this.#read();
  }

  protected override render(): unknown {
    if (!this.known) return this.failure ? emptyState("The settings could not be read", this.failure) : loading;
    const { house, setup } = this.known;
    const hubs = Object.entries(HUB_TYPES).map(([type, { title }]) => addLink(linkTo("new", "adapters", type), title));
    const section = (name: string): TemplateResult => {
      const { noun, plural } = SECTIONS[name];
      return part(plural, [
        entryList(house.files, name),
        html`<div class="row">${addLink(name === "packs" ? "#/gallery" : linkTo("new", name), `Add ${noun}`)}</div>`,
      ]);
    };
    return html`<div class="page-head"><h1>Settings</h1></div>
      ${house.failures.map((failure) => html`<p class="problem error">${failure}</p>`)}
      <div class="settings">
        ${part("Hubs", [entryList(house.files, "adapters"), html`<div class="row">${hubs}</div>`])}
        ${part("Tokens", html`<ll-tokens .files=${house.files} .setup=${setup} @changed=${this.#read}></ll-tokens>`)}
        ${["switches", "variables", "groups", "packs", "devices"].map(section)}
      </div>`;
  }

  async #read(): Promise<void> {
    const turn = ++this.#asked;
    try {
      const [house, setup] = await Promise.all([readHouse(), api<SetupState>("GET", "setup")]);
      if (turn === this.#asked) this.known = { house, setup };
    } catch (error) {
      this.failure = reasonOf(error);
    }
  }
}
