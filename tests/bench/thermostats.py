"""The thermostat job of mqtt_load.cpp, as a Lamplighter house."""


def house(broker_url: str, rules: int) -> str:
    lines = ["adapters:", f'  broker: {{type: mqtt, url: "{broker_url}"}}', "devices:"]
    for n in range(rules):
        lines.append(f"  t{n}: {{adapter: broker, topic: bench/sensor/{n}, value: payload.temperature}}")
        lines.append(f"  f{n}: {{adapter: broker, command_topic: bench/fan/{n}/set}}")
    lines.append("rules:")
    lines += [f"  r{n}: {{when: t{n} > 25, then: [turn_on: f{n}], reset: [turn_off: f{n}]}}" for n in range(rules)]
    return "\n".join([*lines, ""])
