/** What a tile and a dialog say about a command that has not come true. */

import "../widgets/relative-time";
import { html, nothing } from "lit";
import { connection } from "../link/connection";
import type { Alert, Entity } from "../link/protocol";
import { topic } from "../link/topics";
import { icon } from "../widgets/icons";
import { dismissAlert } from "./alert-list";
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

/** The alert about its latest command. It goes when the device next obeys. */
export function failureOf(entity: Entity | undefined): Alert | undefined {
  return entity && topic("alerts").values.get(`command ${entity.ref}`);
}

/** A hub refuses, or stays silent, long after the server has said yes to the page. */
export function failureNote(entity: Entity): unknown {
  const alert = failureOf(entity);
  if (!alert) return nothing;
  const reason = alert.message
    .replace(`a command to ${entity.ref} failed: `, "")
    .replace(`${entity.ref} did not`, "it did not");
  const dismiss = html`<button class="bare" aria-label="Dismiss" @click=${() => dismissAlert(alert)}>${icon("close")}</button>`;
  return html`<div class="failure" role="alert">
    <p><strong>A command failed</strong> <ll-time .at=${alert.at}></ll-time>: ${reason}</p>
    ${connection.may("control") ? dismiss : nothing}
  </div>`;
}
