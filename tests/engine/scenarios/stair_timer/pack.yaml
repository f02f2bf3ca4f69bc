description: A small pack for the scenarios in packs.test.yaml.

parameters:
  lamp: entity
  stay: {type: duration, default: 1m}
  variable: {type: text, default: Presses}

switches:
  button: {kind: button}

variables:
  presses: {initial: 0, offer_as: "${{ variable }}"}
  enabled: {expr: "getRule('light_up').enabled"}

rules:
  light_up:
    on: {reported: button}
    then:
      - script: presses += 1
      - turn_on: lamp
      - delay: ${{ stay }}
      - turn_off: lamp
