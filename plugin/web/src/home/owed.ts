import "../widgets/relative-time";
import { html, nothing } from "lit";
import type { Entity } from "../link/protocol";
import { icon } from "../widgets/icons";
import { settingText } from "./describe";

/** Says which command the house has yet to deliver to an entity, if any. `more` follows that. */
export function owedNote(entity: Entity, more: unknown = nothing): unknown {
  if (!entity.owed) return nothing;
  const { setting, since } = entity.owed;
  return html`<p class="owed" role="note">
    ${icon("clock")}
    <span><strong>Owed: ${settingText(entity, setting)}</strong>, since <ll-time .at=${since}></ll-time>${more}</span>
  </p>`;
}
