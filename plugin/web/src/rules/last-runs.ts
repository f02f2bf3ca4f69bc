/** When rules last ran. The live feed knows only of runs since the server's start, and the journal of earlier ones. */

import { connection } from "../link/connection";
import type { Rule } from "../link/protocol";
import { api } from "../link/rest";
import { Task } from "../widgets/task";

export const earlierRuns = new Task(() => api<Record<string, number>>("GET", "runs"));

export function lastRunOf(rule: Rule): number | null {
  const earlier = earlierRuns.answer ?? {};
  return rule.last_fired ?? (Object.hasOwn(earlier, rule.name) ? earlier[rule.name] : null);
}

// The server may have started again meanwhile.
connection.statusChanged.listen(() => {
  if (connection.status === "online" && earlierRuns.changed.hasListeners) void earlierRuns.run();
});
