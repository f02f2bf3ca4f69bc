import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { connection } from "../link/connection";
import type { Entity } from "../link/protocol";
import { hasStatus, readFailure } from "../link/rest";
import { PageElement } from "../widgets/element";
import { formatNumber, formatTime } from "../widgets/format";
import { icon } from "../widgets/icons";
import { unitOf } from "./describe";
import { fetchHistory, type Sample } from "./history";
import { plot } from "./plot";

export const HOUR = 3_600_000;
const SHORTEST_AXIS_MS = 1000;
const RETRY_MS = 30_000;

/** The past of one value of an entity, carried on with its live changes. With `detailed`, it has labels. */
@customElement("ll-graph")
export class HistoryGraph extends PageElement {
  @property({ attribute: false }) entityId = "";
  @property({ attribute: false }) entity!: Entity;
  @property({ attribute: false }) key = "state";
  @property({ attribute: false }) span = 24 * HOUR;
  @property({ type: Boolean }) detailed = false;
  @state() private samples: Sample[] | null = null;
  @state() private failure = "";
  #latestLoad = 0;
  #retry = 0;

  constructor() {
    super();
    // What happened while this page was offline is only in the server's history.
    this.follow(connection.statusChanged, () => {
      if (connection.status === "online") void this.#load();
      return false;
    });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.#retry);
  }

  get #points(): number {
    return this.detailed ? 300 : 60;
  }

  get #present(): unknown {
    return this.key === "state" ? this.entity.state : this.entity.attributes[this.key];
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("entityId") || changed.has("key") || changed.has("span")) {
      this.samples = null;
      this.failure = "";
      void this.#load();
    }
    this.#appendPresent();
  }

  #appendPresent(): void {
    if (!this.samples) return;
    const present = this.#present;
    const value = this.entity.available && typeof present === "number" ? present : null;
    if (value === this.samples.at(-1)?.[1]) return;
    this.samples.push([connection.now(), value]);
    // The server thins the samples out again.
    if (this.samples.length % (4 * this.#points) === 0) void this.#load();
  }

  async #load(): Promise<void> {
    clearTimeout(this.#retry);
    const load = ++this.#latestLoad;
    const isWanted = (): boolean => this.isConnected && load === this.#latestLoad;
    const query = { id: this.entityId, key: this.key, span: this.span, points: this.#points };
    try {
      const samples = await fetchHistory(query, isWanted);
      if (!isWanted()) return;
      this.samples = samples;
      this.failure = "";
    } catch (error) {
      // What is drawn stays through an outage, of which the banner tells.
      if (!isWanted() || (this.samples && hasStatus(error, 0))) return;
      this.failure = readFailure("The history", error);
      this.#retry = setTimeout(() => this.#load(), RETRY_MS);
    }
  }

  #failureNote(): TemplateResult {
    const text = this.failure;
    if (this.detailed) return html`<p class="bad" role="alert">${text}</p>`;
    return html`<small class="bad" role="img" aria-label=${text}>${icon("alert")}<span>History failed</span></small>`;
  }

  protected override render(): unknown {
    if (this.failure) return this.#failureNote();
    const now = connection.now();
    const samples = this.samples ?? [];
    // A history that is shorter than the span gets the whole width.
    const first = samples.find(([, value]) => value !== null)?.[0] ?? now;
    const from = Math.max(now - this.span, Math.min(first, now - SHORTEST_AXIS_MS));
    const drawn = plot(samples, from, now);
    if (!drawn) {
      const note = this.samples ? "Nothing has been recorded in this time." : "Loading…";
      return this.detailed ? html`<p class="muted">${note}</p>` : nothing;
    }
    const [lowest, highest] = [drawn.lowest, drawn.highest].map((value) =>
      formatNumber(value, unitOf(this.entity, this.key)),
    );
    const picture = html`<svg
      viewBox="0 0 100 100" preserveAspectRatio="none" role="img"
      aria-label="History of ${this.entity.name}: between ${lowest} and ${highest}"
    ><path class="area" d=${drawn.area} /><path class="line" d=${drawn.line} /></svg>`;
    if (!this.detailed) return picture;
    return html`
      <div class="levels" aria-hidden="true">
        <span>${highest}</span>${lowest === highest ? nothing : html`<span>${lowest}</span>`}
      </div>
      ${picture}
      <div class="times"><span>${formatTime(from)}</span><span>now</span></div>
    `;
  }
}
