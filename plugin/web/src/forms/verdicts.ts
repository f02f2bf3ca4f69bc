/** How the tests of a form stand at this moment. The server judges each expression and time window. */

import { ask } from "../link/rest";
import { isList, isMapping, textOf, type Value } from "../yaml/value";

/** `later` is for what cannot be told before the rule runs, such as a test of `trigger`. */
export type Verdict = "true" | "false" | "unknown" | "later";

export const WINDOW_KEYS = ["between", "days", "dates"];
export const TIMED_KEYS = ["count", "after", "for", "until", "pulse", "linger"];

export interface Finding {
  verdict: Verdict;
  /** It rests on something private. */
  isPrivate: boolean;
}

const LATER: Finding = { verdict: "later", isPrivate: false };

type Question = [route: string, body: object];

function verdictOfGroup(kind: string, parts: Verdict[]): Verdict {
  const count = (verdict: Verdict): number => parts.filter((each) => each === verdict).length;
  const doubt = (["later", "unknown"] as const).find((each) => count(each) > 0);
  if (kind === "all") return count("false") > 0 ? "false" : (doubt ?? "true");
  if (kind === "any") return count("true") > 0 ? "true" : (doubt ?? "false");
  return count("true") > 1 ? "false" : (doubt ?? (count("true") === 1 ? "true" : "false"));
}

function combined(kind: string, parts: Finding[]): Finding {
  const verdicts = parts.map(({ verdict }) => verdict);
  return { verdict: verdictOfGroup(kind, verdicts), isPrivate: parts.some(({ isPrivate }) => isPrivate) };
}

export class Verdicts {
  readonly #answers = new Map<string, Finding>();
  /** Those of the latest drawing. */
  #questions = new Map<string, Question>();
  #isAsking = false;
  #isStale = false;

  constructor(private readonly onChange: () => void) {}

  begin(): void {
    this.#questions = new Map();
  }

  /** Leaves its timed options aside. `spelled` turns an expression into one that the running house can read. */
  of(test: Value | undefined, spelled: (expression: string) => string): Finding {
    const many = (kind: string, tests: Value | undefined) =>
      combined(
        kind,
        (isList(tests) ? tests : [tests]).map((each) => this.of(each, spelled)),
      );
    if (isList(test)) return many("all", test);
    if (!isMapping(test)) {
      const text = textOf(test);
      return text ? this.#answer("eval", { expr: `(${spelled(text)}\n) ? true : false` }) : LATER;
    }
    const parts = [...test].flatMap(([key, value]): Finding[] => {
      if (key === "test") return [this.of(value, spelled)];
      if (key === "all" || key === "any" || key === "one") return [many(key, value)];
      if (key === "rule") return [this.#answer("eval", { expr: `isRuleSet(${JSON.stringify(textOf(value))})` })];
      if (key !== "not")
        return [...WINDOW_KEYS, ...TIMED_KEYS, "unknown", "description", "within"].includes(key) ? [] : [LATER];
      const inner = this.of(value, spelled);
      const { verdict } = inner;
      return [{ ...inner, verdict: verdict === "true" ? "false" : verdict === "false" ? "true" : verdict }];
    });
    const window = [...test].filter(([key]) => WINDOW_KEYS.includes(key));
    const texts = window.map(([key, value]) => [key, (isList(value) ? value : [value]).map(textOf)]);
    if (window.length > 0) parts.push(this.#answer("window", Object.fromEntries(texts)));
    const whole = combined("all", parts);
    const assumed = textOf(test.get("unknown"));
    const isAssumed = whole.verdict === "unknown" && (assumed === "true" || assumed === "false");
    return isAssumed ? { ...whole, verdict: assumed } : whole;
  }

  /** Asks all questions again, one after another. */
  async refresh(): Promise<void> {
    this.#isStale = true;
    if (this.#isAsking) return;
    this.#isAsking = true;
    while (this.#isStale) {
      this.#isStale = false;
      for (const [key, [route, body]] of [...this.#questions]) {
        const finding = await ask<{ value: unknown; unknown: boolean; private?: boolean }>(route, body).then(
          (reply): Finding => ({
            verdict: reply.unknown ? "unknown" : reply.value ? "true" : "false",
            isPrivate: reply.private === true,
          }),
          () => LATER,
        );
        const known = this.#answers.get(key);
        if (known?.verdict === finding.verdict && known.isPrivate === finding.isPrivate) continue;
        this.#answers.set(key, finding);
        this.onChange();
      }
    }
    this.#isAsking = false;
  }

  #answer(route: string, body: object): Finding {
    const key = JSON.stringify([route, body]);
    this.#questions.set(key, [route, body]);
    if (!this.#answers.has(key)) {
      this.#answers.set(key, LATER);
      queueMicrotask(() => this.refresh());
    }
    return this.#answers.get(key) ?? LATER;
  }
}
