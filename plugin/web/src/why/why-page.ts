import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { connection } from "../link/connection";
import { hasStatus, readFailure, reasonOf } from "../link/rest";
import { type Replaced, topic } from "../link/topics";
import { linkTo } from "../shell/router";
import { PageElement } from "../widgets/element";
import { inHouseTime } from "../widgets/format";
import { icon } from "../widgets/icons";
import { emptyState, loading } from "../widgets/parts";
import { privateMark, veil } from "../widgets/veil";
import { dayOf, eventItem, type JournalEvent } from "./events";
import { Pacer } from "./pacer";
import { fetchPast, type Past } from "./past";

/** After a change to the subject itself. */
const SHORT_REST_MS = 500;
/** After any other change, which may have been the cause of something that did not happen to the subject. */
const LONG_REST_MS = 5000;

/** A moment in the address as the value of a datetime-local field. Milliseconds become the house's time. */
function fieldValue(at: string): string {
  if (!/^\d{11,14}$/.test(at)) return at;
  const part = (options: Intl.DateTimeFormatOptions): string =>
    inHouseTime(Number(at), { ...options, calendar: "gregory", numberingSystem: "latn", hourCycle: "h23" })
      .replace(/\D/g, "")
      .padStart(2, "0");
  const [year, month, day, hour, minute] = ["year", "month", "day", "hour", "minute"].map((unit) =>
    part({ [unit]: "numeric" }),
  );
  return `${year}-${month}-${day}T${hour}:${minute}`;
}

function byDay(events: JournalEvent[]): [day: string, events: JournalEvent[]][] {
  const days: [string, JournalEvent[]][] = [];
  for (const event of events) {
    const [day, latest] = [dayOf(event.at), days.at(-1)];
    if (latest?.[0] === day) latest[1].push(event);
    else days.push([day, [event]]);
  }
  return days;
}

/** The page at `#/why/NAME`, to which `/TIME` may be added. Both are fixed for the element's life. */
@customElement("ll-why")
export class WhyPage extends PageElement {
  @property({ attribute: false }) name = "";
  @property({ attribute: false }) at = "";
  @state() private past: Past | null = null;
  @state() private failure: unknown = null;
  readonly #pacer = new Pacer(() => this.#load());

  protected override willUpdate(): void {
    if (this.hasUpdated) return;
    document.title = `Timeline of ${this.name} · Lamplighter`;
    this.#pacer.request(0);
    this.follow(connection.statusChanged, () => connection.status === "online" && this.#reload(0));
    for (const name of ["entities", "variables", "rules"] as const) {
      this.follow<Replaced<unknown>>(topic(name), (replaced) => {
        // A snapshot may change the heading. The past stays as it is.
        if (this.at) return replaced === null;
        const isOwn = replaced === null || [...replaced.keys()].some((key) => this.#isSubject(key));
        return this.#reload(isOwn ? SHORT_REST_MS : LONG_REST_MS) || replaced === null;
      });
    }
    if (this.at) return;
    this.follow(topic("alerts"), () => this.#reload(SHORT_REST_MS));
    // This one is empty unless the subject is a rule.
    this.follow(topic(`rule:${this.name}`), () => this.#reload(SHORT_REST_MS));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#pacer.cancel();
  }

  /** Gives false, since there is nothing new to render until the answer comes. */
  #reload(rest: number): false {
    this.#pacer.request(rest);
    return false;
  }

  #isSubject(key: string): boolean {
    const subject = this.past?.subject ?? this.name;
    return key === this.name || key === subject || topic("entities").values.get(key)?.ref === subject;
  }

  async #load(): Promise<void> {
    try {
      this.past = await fetchPast(this.name, this.at);
      this.failure = null;
    } catch (error) {
      this.failure = error;
    }
  }

  protected override render(): unknown {
    const { past, failure } = this;
    if (hasStatus(failure, 404)) return emptyState("There is no such timeline", reasonOf(failure));
    // These say whether the subject is private.
    if ((!past && !failure) || !topic("variables").isLoaded || !topic("rules").isLoaded) return loading;
    const subject = past?.subject ?? this.name;
    const entity = [...topic("entities").values].find(([id]) => this.#isSubject(id));
    const isRule = topic("rules").values.has(this.name);
    const [back, target] = isRule ? ["The rule", ["rules", this.name]] : ["Home", ["home"]];
    return html`
      <a class="back" href=${linkTo(...target)}>${icon("back")}${back}</a>
      <div class="page-head">
        <h1>${entity?.[1].name ?? subject}</h1>
        ${this.#momentForm()}
      </div>
      <div role="alert">
        ${failure ? html`<p class="notice bad">${readFailure("The journal", failure)}</p>` : nothing}
      </div>
      ${past ? this.#storyIfPublic(past) : nothing}
    `;
  }

  #storyIfPublic(past: Past): unknown {
    const subject = topic("variables").values.get(this.name) ?? topic("rules").values.get(this.name);
    if (!subject?.private) return this.#story(past, false);
    const veiled = (isShown: boolean, button: TemplateResult) =>
      html`<p class="veil-note">${button} ${privateMark} Its timeline tells its values.</p>
        ${isShown ? this.#story(past, true) : nothing}`;
    return veil(`timeline ${this.name}`, `the timeline of ${this.name}`, veiled);
  }

  #momentForm(): TemplateResult {
    const ask = (event: SubmitEvent): void => {
      event.preventDefault();
      location.hash = linkTo("why", this.name, String(new FormData(event.target as HTMLFormElement).get("at")));
    };
    return html`<form @submit=${ask}>
      <label for="why-at" class="muted">As of</label>
      <input id="why-at" type="datetime-local" name="at" required .value=${fieldValue(this.at)} />
      <button>Go</button>
      ${this.at ? html`<a href=${linkTo("why", this.name)}>Now</a>` : nothing}
    </form>`;
  }

  #story({ subject, reasons, timeline, earlier }: Past, showsOwn: boolean): unknown {
    if (reasons.length + timeline.length === 0) {
      // An earlier answer of "nothing" may no longer be true.
      if (this.failure) return nothing;
      return emptyState(
        this.at ? "Nothing was recorded by then" : "Nothing has been recorded yet",
        "The journal keeps what happens to it, and why, unless the house or its pack has switched that off.",
      );
    }
    const day = ([title, events]: [string, JournalEvent[]]) =>
      html`<h3>${title}</h3>
        <ul class="events">${events.map((event) => eventItem(event, event.at, subject, showsOwn))}</ul>`;
    return html`<div class="story">
      <section class="card" aria-label="Why">
        <h2>${this.at ? "Why it was so" : "Why it is so"}</h2>
        <ul class="events">${reasons.map((event) => eventItem(event, connection.now(), subject, showsOwn))}</ul>
      </section>
      <section aria-label="Timeline">
        <h2>Timeline</h2>
        ${byDay(timeline).map(day)}
        ${
          earlier === null
            ? html`<p class="muted">The journal has nothing earlier.</p>`
            : html`<a href=${linkTo("why", this.name, earlier)}>Earlier events</a>`
        }
      </section>
    </div>`;
  }
}
