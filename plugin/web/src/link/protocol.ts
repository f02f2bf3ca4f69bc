/** The shapes that the server sends on the live feed. */

import type { Permission } from "../pack-client";

/** A command that could not be delivered, and that the server will send when it can. */
export interface Owed {
  /** `state`, attributes, or both. */
  setting: Record<string, unknown>;
  since: number;
}

export interface Entity {
  ref: string;
  name: string;
  area: string | null;
  kind: "binary" | "dimmer" | "button" | "select" | "number" | "text" | null;
  class: string | null;
  state: unknown;
  available: boolean;
  /** It takes commands, even if its state is not known. */
  reachable: boolean;
  unit: string | null;
  writable: boolean;
  changed_at: number | null;
  last_actor: "rule" | "person" | "automation" | "call" | null;
  history: string[];
  attributes: Record<string, unknown>;
  owed?: Owed | null;
}

export interface Variable {
  name: string;
  value: unknown;
  expr: string;
  type: "any" | "text" | "number" | "boolean" | "list" | "object";
  writable: boolean;
  description: string | null;
  /** It is declared so, or derived from one that is. Only admins are told of it. */
  private: boolean;
}

export interface Rule {
  name: string;
  enabled: boolean;
  /** It runs, and sends nothing. */
  shadow: boolean;
  state: boolean | null;
  instances: number;
  waiting: number;
  last_fired: number | null;
  next_timer: number | null;
  description: string | null;
  source: string;
  private: boolean;
}

export interface Alert {
  id: string;
  severity: "debug" | "info" | "warning" | "error";
  message: string;
  /** What is left of it for those who are not admins, if that is less. It is empty if they are told nothing. */
  public_message?: string;
  at: number;
  count: number;
}

export interface Pack {
  pack: string;
  description: string | null;
  view: string | null;
  style: string | null;
  feeds: string[];
}

export interface TestNode {
  kind: string;
  text: string;
  source: string;
  verdict: boolean | null;
  values: Record<string, unknown>;
  deadline: number | null;
  error?: string;
  /** It, or a part of it, has read something private. */
  private: boolean;
  parts: TestNode[];
}

export interface Wait {
  for: string;
  text: string;
  source: string;
  deadline: number | null;
}

export interface Run {
  part: string;
  started: number;
  waits: Wait[];
}

export interface RuleInstance {
  set: boolean;
  /** Its member may come from a private variable. */
  private?: boolean;
  next_timer: number | null;
  parts: { label: string; tree: TestNode }[];
  runs: Run[];
}

/** Each topic, and the type of its values. */
export interface TopicValues {
  entities: Entity;
  variables: Variable;
  rules: Rule;
  alerts: Alert;
  packs: Pack;
  [feeds: `feeds:${string}`]: unknown;
  [rule: `rule:${string}`]: RuleInstance;
}

export interface Welcome {
  type: "welcome";
  permission: Permission;
  viewer: string;
  viewer_key: string;
  time: number;
  timezone: string;
  /** The house has no files yet. */
  needs_setup: boolean;
}

export interface Update {
  type: "update";
  time: number;
  snapshot?: Record<string, Record<string, unknown>>;
  changes?: Record<string, Record<string, unknown>>;
}

export type ServerMessage =
  | Welcome
  | Update
  | { type: "refused"; status: number; error: string }
  | { type: "pong"; time: number }
  | { type: "error"; error: string };
