import type { Rule } from "../link/protocol";

/** A `keep` is listed among the rules, but cannot be run or disabled. */
export function isKeep(name: string): boolean {
  return name.startsWith("keep:");
}

export function statusOf(rule: Rule): "keeping" | "disabled" | "waiting" | "set" | "idle" {
  if (isKeep(rule.name)) return "keeping";
  if (!rule.enabled) return "disabled";
  if (rule.waiting > 0) return "waiting";
  return rule.state ? "set" : "idle";
}
