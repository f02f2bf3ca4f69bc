/** Draws one instance of a rule: its conditions, and the reactions that are waiting. */

import { html, nothing, type TemplateResult } from "lit";
import type { Rule, RuleInstance, Run, TestNode, Wait } from "../link/protocol";
import { titleOf } from "../widgets/format";
import { sourceLink } from "../widgets/source-link";
import { privateMark, veil } from "../widgets/veil";
import { isKeep } from "./rule-status";
import { countdown, testTree } from "./test-tree";

function waitItem(wait: Wait): TemplateResult {
  return html`<div class="wait">
    ${wait.text ? html`<code>${wait.text}</code>` : html`<span>for its ${wait.for}</span>`}
    ${countdown(wait.deadline, wait.for === "goal" || wait.for === "result" ? "gives up" : "goes on")}
    ${sourceLink(wait.source)}
  </div>`;
}

function runItem(run: Run): TemplateResult {
  return html`<li>
    <p><em>${run.part}</em> <span class="muted">started <ll-time .at=${run.started}></ll-time></span></p>
    ${run.waits.map(waitItem)}
  </li>`;
}

export function part(label: string, content: TemplateResult): TemplateResult {
  return html`<div class="part" role="group" aria-label=${label}><span class="label">${label}</span>${content}</div>`;
}

function conditions(key: string, label: string, tree: TestNode): TemplateResult {
  const list = (isShown: boolean) => html`<ul class="tree">${testTree(tree, isShown)}</ul>`;
  if (!tree.private) return list(true);
  const veiled = (isShown: boolean, button: TemplateResult) =>
    html`<div><p class="veil-note">${button} ${privateMark}</p>${list(isShown)}</div>`;
  return veil(`test ${key} ${label}`, `the values of ${label}`, veiled);
}

function instanceCard(rule: Rule, key: string, instance: RuleInstance): TemplateResult {
  const runs =
    instance.runs.length > 0
      ? html`<ul class="runs">${instance.runs.map(runItem)}</ul>`
      : html`<p class="muted">No reaction is under way.</p>`;
  return html`<section class="instance card" aria-label=${key || "Conditions and reactions"}>
    ${key ? html`<h3><span class="lamp ${instance.set ? "set" : "idle"}"></span>${key}</h3>` : nothing}
    ${instance.parts.map(({ label, tree }) => part(titleOf(label), conditions(`${rule.name} ${key}`, label, tree)))}
    ${isKeep(rule.name) ? nothing : part("Waiting", runs)}
  </section>`;
}

/** `key` is the member that it is for, or empty in a rule without `for_each`. */
export function ruleInstance(rule: Rule, key: string, instance: RuleInstance): TemplateResult {
  if (!instance.private || rule.private) return instanceCard(rule, key, instance);
  const veiled = (isShown: boolean, button: TemplateResult) =>
    html`<p class="veil-note">${button} ${privateMark} A member of its <code>for_each</code></p>
      ${isShown ? instanceCard(rule, key, instance) : nothing}`;
  return veil(`member ${rule.name} ${key}`, "this member", veiled);
}
