import "./review-dialog";
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { hubServices } from "../forms/calls";
import { problemsIn, yamlCommand, yamlField } from "../forms/cards";
import { iconButton, select, textInput } from "../forms/inputs";
import { menu } from "../forms/picker";
import { explained } from "../forms/rows";
import { reasonOf } from "../link/rest";
import { topic } from "../link/topics";
import { HubEditor } from "../settings/hub-editor";
import { linkTo } from "../shell/router";
import { PageElement } from "../widgets/element";
import { slugOf } from "../widgets/format";
import { emptyState, loading } from "../widgets/parts";
import { sourceLink } from "../widgets/source-link";
import { SECTIONS, type Section } from "./sections";
import { endSession, openSession, resumeSession, type Session } from "./session";

/** How often live values are drawn at most, and how often a test of the time is asked again. */
const LIVE_PAUSE_MS = 400;
const CLOCK_INTERVAL_MS = 10_000;

/** The page at `#/edit/SECTION/NAME` or `#/new/SECTION`. Its properties are fixed for the element's life. */
@customElement("ll-entry")
export class EntryPage extends PageElement {
  @property({ attribute: false }) section = "";
  /** The entry's name; for a new one, the pack or the type of hub. */
  @property({ attribute: false }) argument = "";
  @property({ type: Boolean }) isNew = false;
  @state() private session: Session | null = null;
  @state() private failure = "";
  @state() private review: "save" | "delete" | null = null;
  readonly #address = location.hash;
  #hub: HubEditor | null = null;
  #liveTimer = 0;
  #clock = 0;

  constructor() {
    super();
    this.follow(hubServices.changed);
    for (const name of ["entities", "variables", "rules"] as const)
      this.follow<unknown>(topic(name), () => this.#followHouse());
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#clock = setInterval(() => this.#followHouse(), CLOCK_INTERVAL_MS);
    hubServices.failure = "";
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearInterval(this.#clock);
  }

  get #kind(): Section | undefined {
    if (this.section !== "adapters") return Object.hasOwn(SECTIONS, this.section) ? SECTIONS[this.section] : undefined;
    this.#hub ??= new HubEditor(() => this.requestUpdate());
    return this.#hub;
  }

  protected override firstUpdated(): void {
    if (this.#kind) void this.#open(this.#kind);
  }

  protected override render(): unknown {
    const { session } = this;
    const kind = this.#kind;
    if (!kind) return emptyState("There is no such page", html`Go <a href="#/home">home</a>.`);
    if (!session)
      return this.failure
        ? emptyState("The form cannot be shown", html`${this.failure} <a href="#/editor">Open the editor.</a>`)
        : loading;
    const { draft, form, slot } = session;
    const { own, elsewhere } = session.problems();
    form.begin(own);
    const commands = [
      yamlCommand(slot),
      ...(this.isNew ? [] : [{ title: `Delete this ${kind.noun}`, run: () => (this.review = "delete") }]),
    ];
    const title = `${this.isNew ? "New" : "Edit"} ${kind.noun}`;
    return html`<form class="builder" @submit=${(event: Event) => event.preventDefault()}>
        <div class="page-head">
          <h1>${title}</h1>
          ${iconButton(`Options of this ${kind.noun}`, "more", () => menu(title, commands))}
        </div>
        <div class="card clause">${this.#name(session, kind)}${this.#file(session)}</div>
        ${form.viewOf([]) === "yaml" ? html`<div class="card clause">${yamlField(`The ${kind.noun}`, slot)}</div>` : kind.form(slot, session.packs)}
        ${problemsIn(slot)}
        ${elsewhere.map(({ file, line, message }) => html`<p class="problem error">Elsewhere in the house: ${message} ${sourceLink(`${file}:${line}`)}</p>`)}
        <footer class="card">
          <span role="status">${this.#status(session)}</span>
          <button type="button" ?disabled=${!draft.isEdited} @click=${() => this.#undo(session)}>Undo</button>
          <button type="button" @click=${this.#cancel}>${draft.isEdited ? "Discard" : "Cancel"}</button>
          <button type="button" class="primary" @click=${() => this.#askToSave(session)}>Review</button>
        </footer>
      </form>
      ${
        this.review
          ? html`<ll-review .session=${session} .noun=${kind.noun} ?deletes=${this.review === "delete"} @close=${() => (this.review = null)} @saved=${this.#finish}></ll-review>`
          : nothing
      }`;
  }

  async #open(kind: Section): Promise<void> {
    const { section, argument, isNew } = this;
    const name = isNew ? (kind.nameFor?.(argument) ?? `new_${kind.noun}`) : argument;
    try {
      const session = await resumeSession(this.#address, () =>
        openSession([section], name, isNew ? kind.blank(argument) : undefined),
      );
      if (!isNew || kind.nameFor) session.title ||= session.draft.name;
      for (const signal of [session.draft.changed, session.form.changed, session.checker.changed]) this.follow(signal);
      this.session = session;
    } catch (error) {
      this.failure = reasonOf(error);
    }
  }

  #followHouse(): boolean {
    this.#liveTimer ||= setTimeout(() => {
      this.#liveTimer = 0;
      void this.session?.form.verdicts.refresh();
      this.requestUpdate();
    }, LIVE_PAUSE_MS);
    return false;
  }

  #name(session: Session, kind: Section): TemplateResult {
    const { draft } = session;
    if (kind.hasSavedValue && !this.isNew)
      return explained("Name", "It stays, since the value is saved under it.", html`<code>${draft.name}</code>`);
    const commit = (typed: string): void => {
      const name = typed === draft.savedName ? typed : slugOf(typed);
      if (typed.trim() !== "" && name === "") throw new Error("A name needs a letter.");
      if (
        name !== draft.savedName &&
        session.files.some(({ source }) => source.namesAt(draft.section).includes(name))
      ) {
        throw new Error("That name is taken.");
      }
      if (name !== "") draft.rename(name);
      session.title = typed;
      this.requestUpdate();
    };
    const isSpelledOtherwise = session.title !== "" && session.title !== draft.name;
    const meaning = isSpelledOtherwise ? `The house will know it as \`${draft.name}\`.` : "What the house knows it by.";
    return explained("Name", meaning, textInput("Name", session.title, commit, { required: true }));
  }

  #file({ draft, files }: Session): unknown {
    if (!this.isNew || files.length < 2) return nothing;
    const move = (path: string): void => draft.moveTo(files.find((file) => file.path === path) ?? draft.file);
    return explained(
      "File",
      "Where it is written.",
      select(
        "File",
        draft.file.path,
        files.map(({ path }) => [path, path]),
        move,
      ),
    );
  }

  #status({ draft, checker, wantsToSave }: Session): unknown {
    const failure = this.failure || draft.failure || (checker.failure && `Not checked: ${checker.failure}`);
    if (failure) return html`<span class="bad">${failure}</span>`;
    if (checker.isCurrent && checker.errors.length > 0 && wantsToSave)
      return html`<span class="bad">It has errors.</span>`;
    return draft.isEdited || this.isNew ? "Not saved" : "No changes";
  }

  #undo(session: Session): void {
    const { name } = session.draft;
    session.form.forgetViews();
    session.draft.undo();
    if (session.draft.name !== name) session.title = session.draft.name;
  }

  async #askToSave(session: Session): Promise<void> {
    session.wantsToSave = true;
    this.failure = "";
    this.requestUpdate();
    if (!this.querySelector("form")?.reportValidity()) return;
    try {
      await this.#hub?.storeSecrets(session.slot, session.draft.name);
    } catch (error) {
      this.failure = reasonOf(error);
      return;
    }
    await session.checked();
    if (!session.draft.failure && session.checker.isCurrent && session.checker.errors.length === 0)
      this.review = "save";
    await this.updateComplete;
    if (!this.review) this.querySelector(".problem.error")?.scrollIntoView({ block: "center" });
  }

  #cancel(): void {
    if (this.session?.draft.isEdited && !confirm("Discard your edits?")) return;
    this.#leaveFor(this.session?.draft.savedName ?? null);
  }

  #finish(): void {
    this.#leaveFor(this.review === "delete" ? null : (this.session?.draft.name ?? null));
  }

  #leaveFor(name: string | null): void {
    endSession(this.#address);
    // In place of the form, so that Back does not begin it again.
    if (this.section === "rules") location.replace(name === null ? "#/rules" : linkTo("rules", name));
    else location.replace(this.section === "packs" ? "#/rules" : "#/settings");
  }
}
