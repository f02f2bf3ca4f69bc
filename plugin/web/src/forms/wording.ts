/** A key's words in a form. A key that is not listed here goes by its own name, so a new one needs no entry. */

import { titleOf } from "../widgets/format";

const WORDS = new Map(
  Object.entries({
    all: "All of these",
    any: "Any of these",
    one: "Exactly one of these",
    test: "A device or a value",
    rule: "A rule is set",
    days: "On days",
    dates: "On dates",
    changed: "Something changes",
    reported: "A device reports",
    written: "Something is written",
    at: "At a time",
    becomes: "An expression becomes true",
    event: "An event",
    mqtt: "An MQTT message",
    request: "An HTTP request",
    start: "Lamplighter starts",
    hub_trigger: "A trigger of Home Assistant",
    hub_condition: "A condition of Home Assistant",
    hub_action: "An action of Home Assistant",
    call: "Call a service",
    http: "Send an HTTP request",
    delay: "Wait for a time",
    wait: "Wait until",
    else: "Otherwise",
    data: "With data",
    expr: "Expression",
    url: "Address",
    qos: "QoS",
    ca_file: "Certificate to trust",
  }),
);

export function labelOf(key: string): string {
  return WORDS.get(key) ?? titleOf(key);
}
