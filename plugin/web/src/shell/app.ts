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
import { connection } from "../link/connection";
import { PageElement } from "../widgets/element";
import { emptyState, loading } from "../widgets/parts";
import { route, routeChanged } from "./router";

/** `?embed` leaves out the top bar, for a card in another dashboard. */
const isEmbedded = new URLSearchParams(location.search).has("embed");

/** The parts that only admins need, which are loaded when first shown. */
const CHUNKS = { editor: () => import("../editor/editor-page"), forms: () => import("../builder/pages") };

function forAdmins(subject: string, page: unknown): unknown {
  return connection.may("admin") ? page : emptyState(`${subject} for admins`, "Log in with an admin's token.");
}

/** The frame round every page. */
@customElement("ll-app")
export class App extends PageElement {
  readonly #chunks = new Map<string, "loading" | "loaded" | "failed">();
  #shownPage = "";
  /** Home stays, out of sight, behind a timeline that was opened from it, so that it comes back just as it was. */
  #homeScroll: number | null = null;

  constructor() {
    super();
    this.follow(connection.statusChanged);
    this.follow(routeChanged);
    this.classList.toggle("embedded", isEmbedded);
  }

  protected override willUpdate(): void {
    const [page] = route();
    if (page === "why" && this.#shownPage === "home") this.#homeScroll = scrollY;
    if ((page !== "why" && page !== "home") || !connection.welcome) this.#homeScroll = null;
  }

  protected override render(): TemplateResult {
    if (connection.status === "locked") return html`<main><ll-login></ll-login></main>`;
    const { welcome } = connection;
    const [page, first] = route();
    const hasHome = welcome && !welcome.needs_setup && (page === "home" || this.#homeScroll !== null);
    const home = html`<ll-home ?hidden=${page !== "home"} .openEntity=${page === "home" ? first : undefined}></ll-home>`;
    return html`
      <button class="skip" @click=${() => this.querySelector("main")?.focus()}>Skip to the content</button>
      ${welcome && !welcome.needs_setup && !isEmbedded ? html`<ll-top-bar></ll-top-bar>` : nothing}
      <div class="connection" role="status">${connection.status === "offline" ? this.#offline() : nothing}</div>
      <main tabindex="-1" class=${connection.status}>${hasHome ? home : nothing}${welcome ? this.#page() : loading}</main>
      <ll-refusal></ll-refusal>
    `;
  }

  protected override updated(): void {
    const [page] = route();
    const shown = ["home", "rules", "editor"].includes(page) ? page : route().join("/");
    if (shown === this.#shownPage) return;
    // As after following a link to another document, a keyboard or screen reader starts at the new content.
    if (this.#shownPage !== "") this.querySelector("main")?.focus({ preventScroll: true });
    this.#shownPage = shown;
    scrollTo(0, (page === "home" && this.#homeScroll) || 0);
  }

  #offline(): TemplateResult {
    const detail = connection.welcome ? "What you see may be out of date." : "The server cannot be reached.";
    return html`<p><strong>Offline.</strong> ${connection.refusal || detail} Trying again…</p>`;
  }

  #page(): unknown {
    const [page, first, second] = route();
    const form = (content: TemplateResult) => this.#loaded("forms", "This page is", keyed(location.hash, content));
    if (connection.welcome?.needs_setup || page === "setup")
      return this.#loaded("forms", "Set-up is", html`<ll-setup></ll-setup>`);
    switch (page) {
      case "":
        return html`<ll-landing></ll-landing>`;
      case "home":
        return nothing;
      case "rules":
        return html`<ll-rules .selected=${first}></ll-rules>`;
      case "why":
        return keyed(location.hash, html`<ll-why .name=${first ?? ""} .at=${second ?? ""}></ll-why>`);
      case "editor":
        return this.#loaded("editor", "The editor is", html`<ll-editor></ll-editor>`);
      case "new":
      case "edit":
        return form(
          html`<ll-entry .section=${first ?? ""} .argument=${second ?? ""} ?isNew=${page === "new"}></ll-entry>`,
        );
      case "gallery":
        return form(html`<ll-gallery></ll-gallery>`);
      case "settings":
        return form(html`<ll-settings></ll-settings>`);
      case "verify":
        return forAdmins("Verify is", html`<ll-verify></ll-verify>`);
      case "moving":
        return forAdmins("Moving in is", html`<ll-moving></ll-moving>`);
      case "pack":
        return keyed(first, html`<ll-pack .instance=${first ?? ""}></ll-pack>`);
      default:
        return emptyState("There is no such page", html`Go <a href="#/home">home</a>.`);
    }
  }

  #loaded(chunk: keyof typeof CHUNKS, subject: string, page: unknown): unknown {
    const state = this.#chunks.get(chunk);
    if (state === "loaded" || !connection.may("admin")) return forAdmins(subject, page);
    if (state === "failed") return emptyState("This page could not be loaded", "Load it again.");
    if (state === undefined) {
      this.#chunks.set(chunk, "loading");
      void CHUNKS[chunk]()
        .then(
          () => this.#chunks.set(chunk, "loaded"),
          () => this.#chunks.set(chunk, "failed"),
        )
        .then(() => this.requestUpdate());
    }
    return loading;
  }
}
