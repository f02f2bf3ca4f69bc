"""The thermostat job of mqtt_load.cpp, for Lamplighter and for Home Assistant."""

import json


def house(broker_url: str, rules: int) -> str:
    lines = ["adapters:", f'  broker: {{type: mqtt, url: "{broker_url}"}}', "devices:"]
    for n in range(rules):
        lines.append(f"  t{n}: {{adapter: broker, topic: bench/sensor/{n}, value: payload.temperature}}")
        lines.append(f"  f{n}: {{adapter: broker, command_topic: bench/fan/{n}/set}}")
    lines.append("rules:")
    lines += [f"  r{n}: {{when: t{n} > 25, then: [turn_on: f{n}], reset: [turn_off: f{n}]}}" for n in range(rules)]
    return "\n".join([*lines, ""])


def home_assistant_configuration(rules: int) -> str:
    """Each rule is an MQTT binary sensor and an automation with a state trigger. There are no traces and no recorder.

    That was faster than an automation with an MQTT trigger and no sensor.
    """
    sensors = [{"name": f"t{n}", "state_topic": f"bench/sensor/{n}",
                "value_template": "{{ 'ON' if value_json.temperature > 25 else 'OFF' }}"} for n in range(rules)]
    automations = [{"alias": f"r{n}", "mode": "parallel", "max": 1000, "trace": {"stored_traces": 0},
                    "triggers": [{"trigger": "state", "entity_id": f"binary_sensor.t{n}", "to": ["on", "off"]}],
                    "actions": [{"action": "mqtt.publish", "data": {
                        "topic": f"bench/fan/{n}/set", "payload": "{{ trigger.to_state.state | upper }}"}}]}
                   for n in range(rules)]
    # JSON is YAML.
    return json.dumps({"mqtt": {"binary_sensor": sensors}, "automation": automations})
