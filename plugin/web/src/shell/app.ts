import "../home/home-page";
import "../moving/moving-page";
import "../packs/pack-page";
import "../rules/rules-page";
import "../verify/verify-page";
import "../why/why-page";
import "./landing";
import "./login";
import "./refusals";
import "./top-bar";
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { until } from "lit/directives/until.js";
import { connection } from "../link/connection";
import { PageElement } from "../widgets/element";
import { emptyState, loading } from "../widgets/parts";
import { route, routeChanged } from "./router";

/** `?embed` leaves out the top bar, for a card in another dashboard. */
const isEmbedded = new URLSearchParams(location.search).has("embed");

/** The frame round every page. */
@customElement("ll-app")
export class App extends PageElement {
  #editor: Promise<TemplateResult> | undefined;
  #shownPage = "";

  constructor() {
    super();
    this.follow(connection.statusChanged);
    this.follow(routeChanged);
    this.classList.toggle("embedded", isEmbedded);
  }

  protected override render(): TemplateResult {
    if (connection.status === "locked") return html`<main><ll-login></ll-login></main>`;
    const isIn = connection.welcome !== null;
    return html`
      <button class="skip" @click=${() => this.querySelector("main")?.focus()}>Skip to the content</button>
      ${isIn && !isEmbedded ? html`<ll-top-bar></ll-top-bar>` : nothing}
      <div class="connection" role="status">${connection.status === "offline" ? this.#offline() : nothing}</div>
      <main tabindex="-1" class=${connection.status}>${isIn ? this.#page() : loading}</main>
      <ll-refusal></ll-refusal>
    `;
  }

  protected override updated(): void {
    const [page] = route();
    const shown = page === "pack" || page === "why" ? route().join("/") : page;
    if (shown === this.#shownPage) return;
    // As after following a link to another document, a keyboard or screen reader starts at the new content.
    if (this.#shownPage !== "") this.querySelector("main")?.focus({ preventScroll: true });
    this.#shownPage = shown;
    scrollTo(0, 0);
  }

  #offline(): TemplateResult {
    const detail = connection.welcome ? "What you see may be out of date." : "The server cannot be reached.";
    return html`<p><strong>Offline.</strong> ${connection.refusal || detail} Trying again…</p>`;
  }

  #page(): unknown {
    const [page, first, second] = route();
    switch (page) {
      case "":
        return html`<ll-landing></ll-landing>`;
      case "home":
        return html`<ll-home .openEntity=${first}></ll-home>`;
      case "rules":
        return html`<ll-rules .selected=${first}></ll-rules>`;
      case "why":
        return keyed(location.hash, html`<ll-why .name=${first ?? ""} .at=${second ?? ""}></ll-why>`);
      case "editor":
        return this.#editorPage();
      case "verify":
        return connection.may("admin")
          ? html`<ll-verify></ll-verify>`
          : emptyState("Verify is for admins", "Log in with an admin's token.");
      case "moving":
        return connection.may("admin")
          ? html`<ll-moving></ll-moving>`
          : emptyState("Moving in is for admins", "Log in with an admin's token.");
      case "pack":
        return keyed(first, html`<ll-pack .instance=${first ?? ""}></ll-pack>`);
      default:
        return emptyState("There is no such page", html`Go <a href="#/home">home</a>.`);
    }
  }

  #editorPage(): unknown {
    if (!connection.may("admin")) return emptyState("The editor is for admins", "Log in with an admin's token.");
    if (customElements.get("ll-editor")) return html`<ll-editor></ll-editor>`;
    this.#editor ??= import("../editor/editor-page").then(
      () => {
        this.requestUpdate();
        return loading;
      },
      () => emptyState("The editor could not be loaded", "Load this page again."),
    );
    return until(this.#editor, loading);
  }
}
