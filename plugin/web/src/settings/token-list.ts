import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { EntryDraft } from "../builder/entry-draft";
import { type HouseFile, usualFile } from "../house/entries";
import { newToken, storeSecret } from "../house/secrets";
import { reloadHouse } from "../house/stored";
import { setNextToken } from "../link/credentials";
import { outcomeOf, reasonOf } from "../link/rest";
import { PageElement } from "../widgets/element";
import { slugOf } from "../widgets/format";
import { mapping, textOf } from "../yaml/value";
import type { SetupState } from "./first-house";
import { tokenView } from "./token-view";

const TOKENS = ["access", "tokens"];
const SCOPES = { read: "can watch", control: "can switch and play", admin: "can change everything" };

interface Holder {
  name: string;
  scope: string;
  file: HouseFile;
}

/** The house's tokens. It sends `changed` when it may have changed a file. */
@customElement("ll-tokens")
export class TokenList extends PageElement {
  @property({ attribute: false }) files: HouseFile[] = [];
  @property({ attribute: false }) setup!: SetupState;
  @state() private made: { name: string; token: string } | null = null;
  @state() private notice = "";
  @state() private isBusy = false;

  get #holders(): Holder[] {
    return this.files.flatMap((file) =>
      file.source
        .namesAt(TOKENS)
        .map((name) => ({ name, file, scope: textOf(file.source.get([...TOKENS, name, "scope"])) ?? "" })),
    );
  }

  /** With its first token, a house begins to ask everybody for one, unless Home Assistant vouches for them. */
  get #locksOut(): boolean {
    return this.#holders.length === 0 && !this.setup.add_on;
  }

  protected override render(): TemplateResult {
    const scopes = Object.entries(SCOPES).filter(([scope]) => scope === "admin" || !this.#locksOut);
    const item = (holder: Holder) => html`<li>
      <div><b>${holder.name}</b><small>${holder.scope}${holder.name === this.setup.holder ? " · this browser uses it" : ""}</small></div>
      <button class="small" aria-label="Revoke ${holder.name}" ?disabled=${this.isBusy} @click=${() => this.#revoke(holder)}>Revoke</button>
    </li>`;
    return html`<ul class="entries">${this.#holders.map(item)}</ul>
      ${this.#locksOut ? html`<p class="muted">Once the house has a token, every browser needs one. So the first is an admin's, and this browser logs in with it.</p>` : nothing}
      <form class="row" @submit=${this.#add}>
        <input name="holder" aria-label="Whose token" placeholder="Kitchen panel" required autocomplete="off" />
        <select name="scope" aria-label="Its scope">${scopes.map(([scope, words]) => html`<option value=${scope}>${words}</option>`)}</select>
        <button ?disabled=${this.isBusy}>Add token</button>
      </form>
      <div role="status">
        ${this.made ? html`<p>Copy it now. Afterwards it is only in <code>secrets.yaml</code>.</p>${tokenView(`Token of ${this.made.name}`, this.made.token)}` : nothing}
      </div>
      <div role="alert">${this.notice ? html`<p class="problem error">${this.notice}</p>` : nothing}</div>`;
  }

  async #add(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    const given = new FormData(form);
    const name = slugOf(String(given.get("holder")));
    const token = newToken();
    const isDone = await this.#change("added", "It does not work yet", async () => {
      const file = usualFile(this.files, TOKENS);
      if (!name || !file) throw new Error(file ? "A name needs a letter." : "The house has no file that can be read.");
      if (this.#holders.some((each) => each.name === name)) throw new Error("That name is taken.");
      const draft = new EntryDraft(TOKENS, null, file, name);
      draft.write(mapping({ token: await storeSecret(`${name}_token`, token), scope: String(given.get("scope")) }));
      if (this.#locksOut) setNextToken(token);
      return draft;
    });
    if (!isDone) return;
    this.made = { name, token };
    form.reset();
  }

  async #revoke({ name, scope, file }: Holder): Promise<void> {
    if (
      scope === "admin" &&
      !this.setup.add_on &&
      !this.#holders.some((each) => each.scope === "admin" && each.name !== name)
    ) {
      this.notice = "This is the only admin token. Add another before you revoke it.";
      return;
    }
    if (
      !confirm(
        `Revoke ${name}? ${name === this.setup.holder ? "This browser" : "Whoever uses it"} is locked out at once.`,
      )
    )
      return;
    await this.#change("revoked", "It still works", async () => {
      const draft = new EntryDraft(TOKENS, name, file, name);
      draft.write(undefined);
      return draft;
    });
  }

  /** Says whether the edit has reached the file. `meanwhile` is what holds if the house does not take it. */
  async #change(done: string, meanwhile: string, edit: () => Promise<EntryDraft>): Promise<boolean> {
    this.isBusy = true;
    this.notice = "";
    this.made = null;
    let isWritten = false;
    try {
      const draft = await edit();
      await draft.catchUp();
      isWritten = await draft.save();
      if (!isWritten) throw new Error(`${draft.file.path} has just been changed elsewhere.`);
      const refusal = await reloadHouse();
      if (refusal) this.notice = `${meanwhile}, because the house cannot load its files: ${refusal}`;
    } catch (error) {
      this.notice = `${isWritten ? "The file was saved, but it is not known whether the house took it." : outcomeOf("The token", done, error)} ${reasonOf(error)}`;
    }
    this.isBusy = false;
    this.dispatchEvent(new Event("changed"));
    return isWritten;
  }
}
