/** What the routes under `moving` answer. */

export interface Line {
  at: number;
  text: string;
}

export interface Evidence {
  verdict: "agrees" | "differs" | "no evidence";
  /** Why there is none. */
  reason: string;
  since: number | null;
  same_runs: number;
  same_calls: number;
  differing: number;
  /** The latest ones. */
  differences: Line[];
  /** What it would have sent lately. A back-test has none. */
  withheld?: Line[];
}

export interface MovingRule {
  name: string;
  enabled: boolean;
  stage: "shadow" | "taking over" | "taken over" | "interrupted" | "handing back";
  original: { id: string; state: "on" | "off" | "unavailable" } | null;
  evidence: Evidence;
}

export interface Status {
  /** The name of the house's adapter for Home Assistant. */
  hub: string | null;
  rules: MovingRule[];
}

export interface ImportedItem {
  name: string;
  kind: "automation" | "script";
  result: "native" | "assisted" | "left";
  reason: string;
  source: string;
  entity_id: string;
  rule: string | null;
  assistance: string[];
  differences: string[];
  gains: string[];
  /** As YAML. */
  original: string;
}

export interface ImportReport {
  items: ImportedItem[];
  notes: string[];
}

export interface Backtest {
  from: number;
  to: number;
  items: (Evidence & { rule: string })[];
  notes: string[];
}
