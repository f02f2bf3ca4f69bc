import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { unsavedEdits } from "../editor/unsaved-edits";
import { connection } from "../link/connection";
import { setToken, token } from "../link/credentials";
import { PageElement } from "../widgets/element";
import { plural } from "../widgets/format";

/** Asks for a token. Whatever had been on the page is gone while it shows. */
@customElement("ll-login")
export class Login extends PageElement {
  constructor() {
    super();
    this.follow(connection.statusChanged);
    this.follow(unsavedEdits.changed);
  }

  protected override firstUpdated(): void {
    document.title = "Lamplighter";
    this.querySelector("input")?.focus();
  }

  protected override render(): TemplateResult {
    const wasRefused = token() !== null && connection.refusal !== "";
    return html`<form class="card" @submit=${this.#submit}>
      <img src="ui/icon.svg" alt="" width="72" height="72" />
      <h1>Lamplighter</h1>
      <p class="muted">This house asks for one of the tokens in its <code>access</code> section.</p>
      <label class="stacked">
        Token
        <input name="token" type="password" autocomplete="current-password" required aria-invalid=${wasRefused} />
      </label>
      <label class="beside"><input name="keep" type="checkbox" checked /> Stay logged in on this browser</label>
      <p class="bad" role="alert">${wasRefused ? "That token was not accepted." : ""}</p>
      <button class="primary">Log in</button>
      ${this.#editsNote()}
    </form>`;
  }

  #editsNote(): unknown {
    const count = unsavedEdits.count();
    if (count === 0) return nothing;
    return html`<p class="notice" role="status">
      This tab has unsaved edits in ${plural(count, "file")}. Log in as an admin to go on with them. They are lost if
      you close or reload it.
    </p>`;
  }

  #submit(event: SubmitEvent): void {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    setToken(String(form.get("token")).trim(), form.has("keep"));
    connection.logIn();
  }
}
