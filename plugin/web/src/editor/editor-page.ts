import "./file-bar";
import "./problem-list";
import "./replay-panel";
import "./scenario-panel";
import "./scratchpad";
import "./versions-dialog";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { isScenarioFile, isScriptFile, reloadHouse, type Stored } from "../house/stored";
import { connection } from "../link/connection";
import { outcomeOf, reasonOf } from "../link/rest";
import { topic } from "../link/topics";
import { redirect, route, routeChanged } from "../shell/router";
import { PageElement } from "../widgets/element";
import { icon } from "../widgets/icons";
import { withPlaces } from "../widgets/source-link";
import { CodePane } from "./code-pane";
import type { Draft } from "./draft";
import { fileNotice } from "./file-notice";
import type { ReplayPanel } from "./replay-panel";
import { checker, workspace } from "./workspace";

/** The house says nothing when a scenario file changes, since it does not read those. */
const LOOK_AT_DISK_MS = 4000;

/** The page at `#/editor/PATH`, to which `/LINE/COLUMN` may be added. */
@customElement("ll-editor")
export class EditorPage extends PageElement {
  @state() private draft: Draft | null = null;
  @state() private failure = "";
  /** Why the latest save came to nothing. */
  @state() private saveFailure = "";
  @state() private showsVersions = false;
  /** From a save until the house has said whether it takes the file. */
  @state() private isLoading = false;
  /** The house's answer, until its alert has come on the live feed. */
  #refusal = "";
  #glance = 0;
  #pane: CodePane | null = null;
  #leave = new AbortController();

  constructor() {
    super();
    this.follow(workspace.changed);
    this.follow(checker.changed);
    this.follow(routeChanged, () => {
      void this.#followRoute();
      return false;
    });
    // A snapshot comes with each reload of the house, and an alert with each reload that fails.
    for (const name of ["packs", "alerts"] as const) {
      this.follow<unknown>(topic(name), () => {
        if (name === "packs" || topic("alerts").values.has("reload")) this.#refusal = "";
        void this.#refresh();
        return true;
      });
    }
    this.follow(connection.statusChanged, () => {
      if (connection.status === "online") this.saveFailure = "";
      return false;
    });
    this.follow(workspace.moved, (draft) => {
      if (draft === this.draft) redirect("editor", draft.path);
      return false;
    });
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#leave = new AbortController();
    const { signal } = this.#leave;
    addEventListener("focus", () => this.#refresh(), { signal });
    addEventListener("keydown", (event) => this.#saveOnShortcut(event), { signal });
    this.#glance = setInterval(
      () => document.hidden || connection.status !== "online" || this.#refresh(false),
      LOOK_AT_DISK_MS,
    );
    void this.#refresh().then(() => this.#followRoute());
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#leave.abort();
    clearInterval(this.#glance);
    this.#pane?.destroy();
    this.#pane = null;
  }

  protected override render(): TemplateResult {
    const { draft } = this;
    const canSave = draft !== null && (draft.isEdited || draft.isNew) && draft.isFaithful && !draft.isSaving;
    return html`
      <h1>Editor</h1>
      <div class="desk card">
        <ll-file-bar .draft=${draft} @files-changed=${() => this.#refresh()}></ll-file-bar>
        <div role="alert">${this.#notice()}</div>
        <div class="code" ?hidden=${draft === null}></div>
        <footer>
          <span role="status">${draft ? this.#statusOf(draft) : ""}</span>
          <small>${draft?.form}</small>
          <button class="bare" aria-label="Earlier versions" title="Earlier versions" ?disabled=${!draft?.isFaithful} @click=${() => (this.showsVersions = true)}>
            ${icon("clock")}
          </button>
          ${draft?.isEdited ? html`<button @click=${this.#replay}>Replay first</button>` : nothing}
          <button class="primary" aria-keyshortcuts="Control+S" aria-disabled=${!canSave} @click=${() => this.#save()}>
            Save
          </button>
        </footer>
      </div>
      <aside>
        <ll-problems></ll-problems><ll-scratchpad></ll-scratchpad><ll-scenarios></ll-scenarios><ll-replay></ll-replay>
      </aside>
      ${this.showsVersions && draft ? html`<ll-versions .draft=${draft} @close=${this.#closeVersions}></ll-versions>` : nothing}
    `;
  }

  protected override updated(): void {
    if (!this.draft || !this.isConnected) return;
    this.#pane ??= new CodePane(this.querySelector(".code") as Element);
    this.#pane.show(this.draft);
  }

  #closeVersions(): void {
    this.showsVersions = false;
    checker.checkSoon(0);
  }

  /** Why the house that runs is not the one on disk; empty if it is. */
  get #heldBack(): string {
    return topic("alerts").values.get("reload")?.message ?? this.#refusal;
  }

  #statusOf(draft: Draft): string {
    if (draft.isSaving || this.isLoading) return "Saving…";
    if (draft.conflict?.etag === null) return "Not on disk";
    if (draft.isEdited) return "Not saved";
    if (draft.isNew) return "A new file";
    if (!isScenarioFile(draft.path))
      return this.#heldBack ? "Saved, with errors: the last good version runs on" : "Saved";
    return checker.errors.some(({ file }) => file === draft.path) ? "Saved, with errors" : "Saved";
  }

  #notice(): unknown {
    const { draft } = this;
    const plain = (text: string) => (text ? html`<div class="notice"><p>${withPlaces(text)}</p></div>` : nothing);
    const take = (theirs: Stored): void => {
      draft?.adopt(theirs);
      checker.checkSoon(0);
    };
    const refusal = this.#heldBack.charAt(0).toUpperCase() + this.#heldBack.slice(1);
    return [
      plain(this.failure),
      plain(draft?.isEdited || draft?.isNew ? this.saveFailure : ""),
      draft ? fileNotice(draft, take, (theirs) => this.#save(theirs)) : nothing,
      plain(refusal),
    ];
  }

  /** Without `isNews`, the house is checked again only if a file has changed. */
  async #refresh(isNews = true): Promise<void> {
    try {
      const hasChanged = workspace.mark();
      await workspace.refresh();
      if (isNews || hasChanged()) checker.checkSoon(0);
    } catch (error) {
      // Otherwise there is work to go on with, and the banner for being offline says the rest.
      if (!workspace.isListed) this.failure = `The files could not be listed: ${reasonOf(error)}`;
    }
  }

  async #followRoute(): Promise<void> {
    const [page, named, line, column] = route();
    if (page !== "editor" || !workspace.isListed) return;
    const path = named || (workspace.latestPath ?? workspace.paths.find((each) => !isScriptFile(each)) ?? "house.yaml");
    const { hash } = location;
    try {
      const draft = await workspace.open(path);
      if (hash !== location.hash) return;
      workspace.latestPath = path;
      if (draft !== this.draft) this.saveFailure = "";
      this.draft = draft;
      this.failure = "";
    } catch (error) {
      if (hash !== location.hash) return;
      this.draft = null;
      this.failure = `${path} could not be opened: ${reasonOf(error)}`;
      return;
    }
    if (!line) return;
    await this.updateComplete;
    this.#pane?.goTo(Number(line), Number(column ?? 1));
    // With the place gone from the address, the same link works a second time.
    redirect("editor", path);
  }

  async #replay(): Promise<void> {
    const panel = this.querySelector("ll-replay") as ReplayPanel;
    panel.querySelector("button")?.focus();
    await panel.run();
    await panel.updateComplete;
    if (panel.matches(":focus-within")) panel.scrollIntoView({ block: "nearest" });
  }

  #saveOnShortcut(event: KeyboardEvent): void {
    if (event.key?.toLowerCase() !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!this.querySelector("dialog")) void this.#save();
  }

  async #save(theirs?: Stored): Promise<void> {
    const { draft } = this;
    if (!draft?.isFaithful || draft.isSaving || !(draft.isEdited || draft.isNew || theirs)) return;
    this.saveFailure = "";
    this.isLoading = true;
    try {
      const saving = draft.save(theirs);
      workspace.changed.emit();
      await saving;
      // With no answer, the house's alert tells once the page is back in touch.
      const refusal = draft.conflict || isScenarioFile(draft.path) ? "" : await reloadHouse().catch(() => "");
      if (refusal && !topic("alerts").values.has("reload"))
        this.#refusal = `the house has not taken its files: ${refusal}`;
    } catch (error) {
      this.saveFailure = `${outcomeOf(draft.path, "saved", error)} ${reasonOf(error)}`;
    }
    this.isLoading = false;
    workspace.changed.emit();
    await this.#refresh();
  }
}
