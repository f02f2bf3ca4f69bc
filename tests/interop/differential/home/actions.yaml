- alias: Calls and targets
  triggers: &motion {trigger: state, entity_id: binary_sensor.motion, to: "on"}
  actions:
    - {action: light.turn_on, target: {entity_id: [light.hall, light.porch]}, data: {brightness_pct: 40, transition: 2}}
    - {service: switch.turn_off, entity_id: switch.pump, continue_on_error: true}
    - {service: homeassistant.toggle, data: {entity_id: input_boolean.guests}}
    - {action: light.turn_off, target: {area_id: kitchen, floor_id: [upstairs], label_id: night, device_id: lamp}}
    - {action: light.turn_off, target: {entity_id: all}}
    - {action: mqtt.publish, data: {topic: hall/seen, payload: '{"seen": true}', retain: true}}
    - {action: script.greet, data: {name: !secret visitor}}
    - {scene: scene.evening}
    - {action: light.turn_on, entity_id: light.attic, enabled: false}
- alias: Worked-out service and target
  triggers: {trigger: state, entity_id: [input_boolean.hall, input_boolean.porch], to: ["on", "off"]}
  actions:
    action: "light.turn_{{ trigger.to_state.state }}"
    target: {entity_id: "light.{{ trigger.to_state.object_id }}"}
- alias: Single
  triggers: *motion
  actions: &blink
    - {action: light.turn_on, entity_id: light.hall}
    - {delay: "00:02:00"}
    - {action: light.turn_off, entity_id: light.hall}
- {alias: Restart, mode: restart, triggers: *motion, actions: *blink}
- {alias: Queued, mode: queued, max: 3, triggers: *motion, actions: *blink}
- {alias: Parallel, mode: parallel, max: 2, triggers: *motion, actions: *blink}
- alias: Branches
  triggers: *motion
  variables: {level: "{{ states('sensor.lux') | int(0) }}"}
  actions:
    - choose:
        - conditions: "{{ level < 10 }}"
          sequence: [{variables: {look: dim}}, {action: scene.turn_on, entity_id: scene.night}]
        - conditions: {condition: state, entity_id: input_boolean.guests, state: "on"}
          sequence: [{stop: guests are here}]
      default: {action: scene.turn_on, entity_id: scene.day}
    - if: {condition: state, entity_id: light.hall, state: "on"}
      then: {action: notify.phone, data: {message: "It is {{ look | default('bright') }}"}}
      else: {event: hall_dark, event_data: {level: "{{ level }}"}}
    - {condition: numeric_state, entity_id: sensor.lux, above: 21}
    - {delay: {seconds: "{{ level }}"}}
    - {action: light.turn_off, entity_id: light.hall}
- alias: Wait for a trigger
  triggers: *motion
  actions:
    - action: notify.phone
      data: {message: Lock up?, data: {actions: [{action: LOCK, title: Lock}]}}
    - wait_for_trigger: {trigger: event, event_type: mobile_app_notification_action, event_data: {action: LOCK}}
      timeout: {minutes: 1}
    - {action: notify.phone, data: {message: "{{ 'Tapped' if wait.trigger else 'Too late' }}"}}
- alias: Wait for a template
  triggers: *motion
  actions:
    - {wait_template: "{{ is_state('binary_sensor.door', 'off') }}", timeout: 100, continue_on_timeout: false}
    - {action: lock.lock, entity_id: lock.front}
- alias: Loops
  triggers: *motion
  actions:
    - repeat:
        count: 2
        sequence: {action: notify.phone, data: {message: "Pass {{ repeat.index }}, last {{ repeat.last }}"}}
    - repeat:
        for_each: [{room: hall}, {room: porch}]
        sequence: {action: light.turn_on, target: {entity_id: "light.{{ repeat.item.room }}"}}
    - repeat:
        while: [{condition: state, entity_id: binary_sensor.door, state: "on"}, "{{ repeat.index < 4 }}"]
        sequence: [{action: siren.toggle, entity_id: siren.hall}, {delay: 7}]
    - repeat:
        until: "{{ repeat.index >= 3 or is_state('binary_sensor.door', 'off') }}"
        sequence: [{action: notify.phone, data: {message: Door}}, {delay: 11}]
- alias: Side by side
  triggers: *motion
  actions:
    parallel:
      - sequence: [{delay: 5}, {action: light.turn_on, entity_id: light.hall}]
      - sequence: [{delay: 2}, {action: light.turn_on, entity_id: light.porch}]
- alias: Response
  triggers: *motion
  actions:
    - {action: weather.get_forecasts, entity_id: weather.home, response_variable: forecast}
    - {action: notify.phone, data: {message: "Level {{ forecast.data.level + 1 }}"}}
