- id: hall
  alias: Hall lamp
  description: It follows the motion sensor.
  triggers: {trigger: state, entity_id: input_boolean.motion, to: ["on", "off"]}
  actions: {action: "input_boolean.turn_{{ trigger.to_state.state }}", target: {entity_id: input_boolean.lamp}}
- id: bell
  alias: Door bell
  mode: queued
  triggers: {trigger: state, entity_id: input_boolean.bell, to: "on"}
  conditions: {condition: state, entity_id: input_boolean.guests, state: "off"}
  actions:
    - {delay: {milliseconds: 200}}
    - {action: script.count_ring}
- id: welcome
  alias: Welcome
  triggers: {trigger: state, entity_id: input_boolean.gate, to: "on"}
  conditions: {condition: state, entity_id: input_boolean.porch, state: "off"}
  actions: {action: input_boolean.turn_on, entity_id: input_boolean.porch}
- id: unlock
  alias: Unlock
  triggers: {trigger: state, entity_id: binary_sensor.movement_backyard, to: "on"}
  actions: {action: lock.unlock, entity_id: lock.front_door}
- id: start
  alias: Count starts
  triggers: {trigger: homeassistant, event: start}
  actions: {action: counter.increment, entity_id: counter.starts}
- id: unrecorded
  alias: Unrecorded
  triggers: {trigger: state, entity_id: input_boolean.unrecorded}
  actions: {action: counter.reset, entity_id: counter.rings}
- id: brightness
  alias: Brightness
  triggers: {trigger: state, entity_id: light.ceiling_lights, attribute: brightness}
  actions: {action: counter.reset, entity_id: counter.rings}
- id: hook
  alias: Hook
  triggers: {trigger: webhook, webhook_id: made-up-hook, local_only: false}
  actions: {action: counter.increment, entity_id: counter.rings}
