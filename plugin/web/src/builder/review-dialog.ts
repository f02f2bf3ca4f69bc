import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Problem } from "../house/checker";
import { reloadHouse } from "../house/stored";
import { outcomeOf, reasonOf } from "../link/rest";
import { comparison } from "../widgets/comparison";

import { Modal } from "../widgets/modal";
import { textOf, valueAt, withKey } from "../yaml/value";
import { EntryDraft } from "./entry-draft";
import { atOnce, lastWeek } from "./foresight";
import type { Session } from "./session";

/** The house goes on while the person reads, and what a save would do at once changes with it. */
const TRY_AGAIN_MS = 10_000;

const waiting = (what: string) => html`<progress aria-label=${what}></progress>`;

/** Shows what saving or deleting will do, and then does it. It sends `saved` once the house has taken that. */
@customElement("ll-review")
export class ReviewDialog extends Modal {
  @property({ attribute: false }) session!: Session;
  @property({ attribute: false }) noun = "";
  @property({ type: Boolean }) deletes = false;
  @state() private now: { errors: Problem[]; content: TemplateResult } | null = null;
  @state() private past: TemplateResult[] = [];
  @state() private isPastKnown = false;
  @state() private notice = "";
  @state() private isSaving = false;
  #clock = 0;
  #draft!: EntryDraft;
  #asking = new AbortController();

  override connectedCallback(): void {
    super.connectedCallback();
    const { draft } = this.session;
    // Deleting leaves the form's own edits alone, in case the person thinks again.
    this.#draft = this.deletes
      ? new EntryDraft(draft.section, draft.savedName, draft.file, draft.savedName ?? "")
      : draft;
    if (this.deletes) this.#draft.write(undefined);
    void this.#lookAhead();
    this.#clock = setInterval(() => this.#tryAgain(), TRY_AGAIN_MS);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearInterval(this.#clock);
    this.#asking.abort();
  }

  get #hasPast(): boolean {
    return ["rules", "packs", "groups"].includes(this.#draft.section[0]);
  }

  protected override render(): TemplateResult {
    const { now } = this;
    const { file, source, name } = this.#draft;
    const part = (title: string, content: unknown) =>
      html`<section aria-label=${title}><h3>${title}</h3>${content}</section>`;
    const errors = now?.errors.map(
      ({ message }) => html`<p class="problem error">The house would not take this: ${message}</p>`,
    );
    const canSave = now !== null && now.errors.length === 0 && !this.isSaving;
    return this.sheet(
      `${this.deletes ? "Delete" : "Save"} the ${this.noun} ${name}?`,
      html`${errors?.length ? html`<div role="alert">${errors}</div>` : part("At once", now?.content ?? (this.notice ? nothing : waiting("Trying it")))}
      ${this.#hasPast && !errors?.length ? part("Last week", [this.past, this.isPastKnown ? nothing : waiting("Going through last week")]) : nothing}
      <details><summary>The change to ${file.path}</summary>${comparison("The change", file.source.text, source.text)}</details>
      <div role="alert">${this.notice ? html`<p class="notice">${this.notice}</p>` : nothing}</div>
      <div class="answers">
        ${this.#shadowChoice()}
        <button type="button" @click=${this.close}>Back</button>
        <button type="button" class="primary" aria-disabled=${!canSave} @click=${() => canSave && this.#save()}>
          ${this.deletes ? "Delete" : "Save"}
        </button>
      </div>`,
    );
  }

  #shadowChoice(): unknown {
    const draft = this.#draft;
    if (draft.section[0] !== "rules" || this.deletes || !(draft.value instanceof Map)) return nothing;
    const choose = (event: Event): void => {
      draft.write(withKey(draft.value, "shadow", (event.target as HTMLInputElement).checked ? "true" : undefined));
      void this.#lookAhead();
    };
    return html`<label class="beside">
      <input type="checkbox" .checked=${textOf(valueAt(draft.value, ["shadow"])) === "true"} ?disabled=${this.isSaving} @change=${choose} />
      In shadow: it runs, and sends nothing
    </label>`;
  }

  async #lookAhead(): Promise<void> {
    const draft = this.#draft;
    this.#asking.abort();
    this.#asking = new AbortController();
    const { signal } = this.#asking;
    this.now = null;
    this.past = [];
    this.isPastKnown = false;
    try {
      if (await draft.catchUp())
        this.notice = `Somebody else has changed this ${this.noun} meanwhile. Saving replaces their version.`;
      const files = { [draft.file.path]: draft.source.text };
      const now = await atOnce(files, signal);
      if (signal.aborted) return;
      this.now = now;
      if (!this.#hasPast || now.errors.length > 0) return;
      const rule = draft.section[0] === "rules" && !this.deletes && this.session.hasHomeAssistant ? draft.name : null;
      // The question is what it would have done if it were live.
      const isInShadow = valueAt(draft.value, ["shadow"]) !== undefined;
      const live = isInShadow
        ? { [draft.file.path]: draft.source.with([...draft.path, "shadow"], undefined).text }
        : files;
      await lastWeek(live, rule, signal, (answer) => {
        if (!signal.aborted) this.past = [...this.past, answer];
      });
    } catch (error) {
      if (!signal.aborted) this.notice = `It could not be tried: ${reasonOf(error)}`;
    }
    if (!signal.aborted) this.isPastKnown = true;
  }

  async #tryAgain(): Promise<void> {
    const { signal } = this.#asking;
    if (document.hidden || this.isSaving || !this.now) return;
    const now = await atOnce({ [this.#draft.file.path]: this.#draft.source.text }, signal).catch(() => null);
    if (now && !signal.aborted) this.now = now;
  }

  async #save(): Promise<void> {
    const draft = this.#draft;
    this.isSaving = true;
    this.notice = "";
    let isWritten = false;
    try {
      isWritten = await draft.save();
      const refusal = isWritten ? await reloadHouse() : "";
      if (isWritten && !refusal) this.dispatchEvent(new Event("saved"));
      else if (isWritten)
        this.notice = `${draft.file.path} was saved, but the house did not take it, and runs on as it was: ${refusal}`;
      else
        this.notice = `${draft.file.path} has just been changed elsewhere, so nothing was saved. Look again, and then save.`;
      if (!isWritten) void this.#lookAhead();
    } catch (error) {
      const outcome = isWritten
        ? "It was saved, but it is not known whether the house took it."
        : outcomeOf(`The ${this.noun}`, this.deletes ? "deleted" : "saved", error);
      this.notice = `${outcome} ${reasonOf(error)}`;
    }
    this.isSaving = false;
  }
}
