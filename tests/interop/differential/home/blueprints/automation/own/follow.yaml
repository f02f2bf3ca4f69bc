blueprint:
  name: A lamp follows a sensor
  domain: automation
  input:
    sensor: {selector: {entity: {}}}
    lamp: {selector: {target: {}}}
    linger: {default: 90, selector: {number: {min: 0, max: 600}}}
mode: restart
triggers: {trigger: state, entity_id: !input sensor, from: "off", to: "on"}
actions:
  - {action: light.turn_on, target: !input lamp}
  - wait_for_trigger: {trigger: state, entity_id: !input sensor, to: "off"}
  - delay: !input linger
  - {action: light.turn_off, target: !input lamp}
