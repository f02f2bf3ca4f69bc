import { html, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { connection } from "../link/connection";
import { setToken, token } from "../link/credentials";
import { PageElement } from "../widgets/element";

export function logOut(): void {
  setToken(null, false);
  const address = new URL(location.href);
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
  // Loading the page again drops whatever the token gave access to.
  location.reload();
}

@customElement("ll-login")
export class Login extends PageElement {
  #isTrying = false;

  constructor() {
    super();
    this.follow(connection.statusChanged, () => {
      this.#isTrying = false;
      return true;
    });
  }

  protected override firstUpdated(): void {
    this.querySelector("input")?.focus();
  }

  protected override render(): TemplateResult {
    const wasRefused = token() !== null && !this.#isTrying;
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
    </form>`;
  }

  #submit(event: SubmitEvent): void {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    setToken(String(form.get("token")).trim(), form.has("keep"));
    this.#isTrying = true;
    this.requestUpdate();
    connection.open();
  }
}
