import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { alertsOf } from "../home/alert-list";
import { connection } from "../link/connection";
import { logOut, token } from "../link/credentials";
import { topic } from "../link/topics";
import { packsWithViews } from "../packs/pack-list";
import { PageElement } from "../widgets/element";
import { plural } from "../widgets/format";
import { icon } from "../widgets/icons";
import { linkTo, route, routeChanged } from "./router";
import { isDark, switchTheme, themeChanged } from "./theme";

/** A form has no tab of its own. */
function currentTab(): ReturnType<typeof route> {
  const [page, section] = route();
  if (page === "gallery") return ["rules"];
  if (page !== "new" && page !== "edit") return route();
  return [section === "rules" || section === "packs" ? "rules" : "settings"];
}

function tab(title: unknown, ...target: string[]): TemplateResult {
  const isCurrent = target.every((part, index) => currentTab()[index] === part);
  return html`<a href=${linkTo(...target)} aria-current=${isCurrent ? "page" : nothing}>${title}</a>`;
}

@customElement("ll-top-bar")
export class TopBar extends PageElement {
  constructor() {
    super();
    this.follow(routeChanged);
    this.follow(themeChanged);
    this.follow(connection.statusChanged);
    this.follow(topic("packs"));
    this.follow(topic("alerts"));
  }

  protected override render(): TemplateResult {
    const alerts = alertsOf("faults").length;
    const badge = html`<span class="badge" role="img" aria-label=${plural(alerts, "alert")}>${alerts}</span>`;
    const themeLabel = isDark() ? "Use the light theme" : "Use the dark theme";
    return html`<header>
      <a class="brand" href="#/" aria-label="Lamplighter">
        <img src="ui/icon.svg" alt="" width="32" height="32" /><span>Lamplighter</span>
      </a>
      <nav aria-label="Pages">
        ${tab(html`Home${alerts > 0 ? badge : nothing}`, "home")}
        ${tab("Rules", "rules")}
        ${connection.may("admin") ? [tab("Editor", "editor"), tab("Verify", "verify")] : nothing}
        ${packsWithViews().map(({ instance, title }) => tab(title, "pack", instance))}
        ${connection.may("admin") ? [tab("Move in", "moving"), tab("Settings", "settings")] : nothing}
      </nav>
      ${connection.may("control") ? nothing : html`<span class="chip">Read only</span>`}
      <button class="bare" aria-label=${themeLabel} title=${themeLabel} @click=${switchTheme}>
        ${icon(isDark() ? "sun" : "moon")}
      </button>
      ${
        token() === null
          ? nothing
          : html`<button class="bare" aria-label="Log out" title="Log out" @click=${logOut}>${icon("leave")}</button>`
      }
    </header>`;
  }

  protected override updated(): void {
    const current = this.querySelector<HTMLElement>("[aria-current]");
    const tabs = current?.parentElement;
    if (!current || !tabs) return;
    tabs.scrollLeft = current.offsetLeft - (tabs.clientWidth - current.offsetWidth) / 2;
    document.title = `${current.textContent?.replace(/^Home\d+$/, "Home")} · Lamplighter`;
  }
}
