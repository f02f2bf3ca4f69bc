import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Pack } from "../link/protocol";
import { reasonOf } from "../link/rest";
import { topic } from "../link/topics";
import type { Mount } from "../pack-client";
import { PageElement } from "../widgets/element";
import { emptyState, loading } from "../widgets/parts";
import { createClient } from "./client";

function linkStyle(root: ShadowRoot, href: string): Promise<unknown> {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  root.append(link);
  return new Promise((resolve, reject) => {
    link.onload = resolve;
    link.onerror = () => reject(new Error(`${href} could not be loaded.`));
  });
}

/** Runs a pack's view in a shadow root inside `holder`, until `left` is aborted. */
async function mountView(holder: Element, instance: string, pack: Pack, left: AbortSignal): Promise<void> {
  const host = holder.appendChild(document.createElement("div"));
  left.addEventListener("abort", () => host.remove());
  const root = host.attachShadow({ mode: "open" });
  const address = new URL(pack.view ?? "", location.href);
  const styles = ["ui/controls.css", ...(pack.style ? [pack.style] : [])].map((href) => linkStyle(root, href));
  const [module] = await Promise.all([import(address.href) as Promise<{ default?: Mount }>, ...styles]);
  if (left.aborted) return;
  if (typeof module.default !== "function") throw new Error("view.js must export its mount function as the default.");
  const element = root.appendChild(document.createElement("div"));
  const cleanUp = await module.default(element, createClient(instance, address, left));
  if (typeof cleanUp !== "function") return;
  if (left.aborted) cleanUp();
  else left.addEventListener("abort", () => cleanUp());
}

/** The page of one instance of a pack. Its view stays mounted through reloads that leave the view's files alone. */
@customElement("ll-pack")
export class PackPage extends PageElement {
  @property({ attribute: false }) instance = "";
  @state() private failure = "";
  #mounted: { files: string; leave: AbortController } | null = null;

  constructor() {
    super();
    this.follow(topic("packs"));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#unmount();
  }

  protected override render(): unknown {
    return html`${this.#notice()}<div class="view"></div>`;
  }

  #notice(): unknown {
    if (!topic("packs").isLoaded) return loading;
    if (!topic("packs").values.get(this.instance)?.view) {
      return emptyState("There is no such page", `This house has no pack called ${this.instance} with a view.`);
    }
    return this.failure ? emptyState("This pack's view failed", this.failure) : nothing;
  }

  protected override updated(): void {
    const pack = topic("packs").values.get(this.instance);
    const files = JSON.stringify([pack?.pack, pack?.view, pack?.style]);
    if (files === this.#mounted?.files) return;
    this.#unmount();
    const holder = this.querySelector(".view");
    if (!pack?.view || !holder || !this.isConnected) return;
    const leave = new AbortController();
    this.#mounted = { files, leave };
    this.failure = "";
    mountView(holder, this.instance, pack, leave.signal).catch((error) => {
      if (leave.signal.aborted) return;
      leave.abort();
      this.failure = reasonOf(error);
      reportError(error);
    });
  }

  #unmount(): void {
    this.#mounted?.leave.abort();
    this.#mounted = null;
  }
}
