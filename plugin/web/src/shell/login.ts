import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { unsavedEdits } from "../house/unsaved-edits";
import { connection } from "../link/connection";
import { setToken, token } from "../link/credentials";
import { PageElement } from "../widgets/element";
import { plural } from "../widgets/format";

/** Asks for a token. Whatever had been on the page is gone while it shows. */
@customElement("ll-login")
export class Login extends PageElement {
  /** The house has yet to be set up, so what it asks for is the code in its log. */
  @state() private isNew = false;

  constructor() {
    super();
    this.follow(connection.statusChanged);
    this.follow(unsavedEdits.changed);
  }

  protected override firstUpdated(): void {
    document.title = "Lamplighter";
    this.querySelector("input")?.focus();
    // With no token, since a wrong one would be refused.
    fetch("./api/v1/setup", { cache: "no-store" })
      .then(async (reply) => (this.isNew = (await reply.json()).needed === true))
      .catch(() => null);
  }

  protected override render(): TemplateResult {
    const wasRefused = token() !== null && connection.refusal !== "";
    return html`<form class="card" @submit=${this.#submit}>
      <img src="ui/icon.svg" alt="" width="72" height="72" />
      <h1>Lamplighter</h1>
      <p class="muted">
        ${
          this.isNew
            ? html`To set up your house, enter the code that Lamplighter wrote to its log when it started.`
            : html`This house asks for one of its tokens.`
        }
      </p>
      <label class="stacked">
        ${this.isNew ? "Set-up code" : "Token"}
        <input
          name="token" type=${this.isNew ? "text" : "password"} autocomplete=${this.isNew ? "one-time-code" : "current-password"}
          autocapitalize="off" spellcheck="false" required aria-invalid=${wasRefused}
        />
      </label>
      ${this.isNew ? nothing : html`<label class="beside"><input name="keep" type="checkbox" checked /> Stay logged in on this browser</label>`}
      <p class="bad" role="alert">${wasRefused ? `That ${this.isNew ? "code" : "token"} was not accepted.` : ""}</p>
      <button class="primary">${this.isNew ? "Begin" : "Log in"}</button>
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
