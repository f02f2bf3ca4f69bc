import "./file-bar";
import "./problem-list";
import "./replay-panel";
import "./scenario-panel";
import "./scratchpad";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { reasonOf } from "../link/rest";
import { topic } from "../link/topics";
import { attempt } from "../shell/refusals";
import { redirect, route, routeChanged } from "../shell/router";
import { PageElement } from "../widgets/element";
import { checker } from "./checker";
import { CodePane } from "./code-pane";
import type { Draft, Stored } from "./draft";
import type { ReplayPanel } from "./replay-panel";
import { workspace } from "./workspace";

function statusOf(draft: Draft): string {
  if (draft.isSaving) return "Saving…";
  if (draft.isEdited) return "Not saved";
  if (draft.isNew) return "A new file";
  const isHeldBack = checker.isCurrent && checker.errors.length > 0 && Object.keys(workspace.edits).length === 0;
  return isHeldBack ? "Saved, with errors: the last good version runs on" : "Saved";
}

/** The page at `#/editor/PATH`, to which `/LINE/COLUMN` may be added. */
@customElement("ll-editor")
export class EditorPage extends PageElement {
  @state() private draft: Draft | null = null;
  @state() private failure = "";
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
        void this.#refresh();
        return false;
      });
    }
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#leave = new AbortController();
    const { signal } = this.#leave;
    addEventListener("focus", () => this.#refresh(), { signal });
    addEventListener("keydown", (event) => this.#saveOnShortcut(event), { signal });
    void this.#refresh().then(() => this.#followRoute());
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#leave.abort();
    this.#pane?.destroy();
    this.#pane = null;
  }

  protected override render(): TemplateResult {
    const { draft } = this;
    const canSave = draft !== null && (draft.isEdited || draft.isNew) && draft.isFaithful && !draft.isSaving;
    return html`
      <h1>Editor</h1>
      <div class="desk card">
        <ll-file-bar .draft=${draft} @files-changed=${this.#refresh}></ll-file-bar>
        <div role="alert">${this.#notice()}</div>
        <div class="code" ?hidden=${draft === null}></div>
        <footer>
          <span role="status">${draft ? statusOf(draft) : ""}</span>
          <small>${draft?.form}</small>
          ${draft?.isEdited ? html`<button @click=${this.#replay}>Replay first</button>` : nothing}
          <button class="primary" aria-keyshortcuts="Control+S" aria-disabled=${!canSave} @click=${() => this.#save()}>
            Save
          </button>
        </footer>
      </div>
      <aside>
        <ll-problems></ll-problems><ll-scratchpad></ll-scratchpad><ll-scenarios></ll-scenarios><ll-replay></ll-replay>
      </aside>
    `;
  }

  protected override updated(): void {
    if (!this.draft || !this.isConnected) return;
    this.#pane ??= new CodePane(this.querySelector(".code") as Element);
    this.#pane.show(this.draft);
  }

  #notice(): unknown {
    const { draft } = this;
    const theirs = draft?.conflict;
    if (this.failure) return html`<div class="notice"><p>${this.failure}</p></div>`;
    if (draft && theirs) {
      const takeTheirs = (): void => {
        draft.adopt(theirs);
        checker.checkSoon(0);
      };
      return html`<div class="notice">
        <p>This file was ${theirs.etag === null ? "deleted" : "changed"} elsewhere while you were editing it.</p>
        <button class="small" @click=${takeTheirs}>Take that version</button>
        <button class="small" @click=${() => this.#save(theirs)}>Save mine over it</button>
      </div>`;
    }
    if (!draft || draft.isFaithful) return nothing;
    return html`<div class="notice">
      <p>This file is neither UTF-8 nor UTF-16, so saving it here would damage it. Convert it in another editor.</p>
    </div>`;
  }

  async #refresh(): Promise<void> {
    try {
      await workspace.refresh();
      checker.checkSoon(0);
    } catch (error) {
      // Otherwise there is work to go on with, and the banner for being offline says the rest.
      if (!workspace.isListed) this.failure = `The files could not be listed: ${reasonOf(error)}`;
    }
  }

  async #followRoute(): Promise<void> {
    const [page, named, line, column] = route();
    if (page !== "editor" || !workspace.isListed) return;
    const path = named || (workspace.latestPath ?? workspace.paths[0] ?? "house.yaml");
    const { hash } = location;
    try {
      const draft = await workspace.open(path);
      if (hash !== location.hash) return;
      workspace.latestPath = path;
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
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!this.querySelector("dialog")) void this.#save();
  }

  async #save(theirs?: Stored): Promise<void> {
    const { draft } = this;
    if (!draft?.isFaithful || draft.isSaving || !(draft.isEdited || draft.isNew || theirs)) return;
    const saving = attempt(`${draft.path} was not saved.`, () => draft.save(theirs));
    workspace.changed.emit();
    await saving;
    workspace.changed.emit();
    await this.#refresh();
  }
}
