- alias: State to
  triggers: {trigger: state, entity_id: binary_sensor.motion, to: "on"}
  actions: &note
    - {action: notify.phone, data: {message: "{{ trigger.entity_id }} by {{ trigger.id }}"}}
- alias: State from and to, in the old spelling
  trigger: {platform: state, entity_id: "lock.front, lock.back", from: locked, to: [unlocked, jammed]}
  action: *note
- alias: State with any change of its attributes
  triggers: {trigger: state, entity_id: media_player.kitchen}
  actions: *note
- alias: State with an empty to
  triggers: {trigger: state, entity_id: person.resident, to: null}
  actions: *note
- alias: State not from
  triggers: {trigger: state, entity_id: cover.blind, not_from: [unavailable, unknown], not_to: closed}
  actions: *note
- alias: State held
  triggers:
    - {trigger: state, entity_id: [binary_sensor.door, binary_sensor.window], to: "on", for: {minutes: 2}, id: open}
    - {trigger: state, entity_id: binary_sensor.door, from: "on", for: "00:00:30", id: left}
    - {trigger: state, entity_id: sensor.power, for: 90}
  actions: *note
- alias: State unavailable
  triggers: {trigger: state, entity_id: switch.pump, to: unavailable, for: 1}
  actions: *note
- alias: Attribute
  triggers: {trigger: state, entity_id: climate.hall, attribute: hvac_action, to: heating}
  actions: *note
- alias: Threshold
  triggers:
    - {trigger: numeric_state, entity_id: sensor.temperature, above: 25, id: hot}
    - {trigger: numeric_state, entity_id: sensor.temperature, above: 5, below: 18, for: {seconds: 45}, id: cool}
  actions: *note
- alias: Threshold of an attribute
  triggers: {trigger: numeric_state, entity_id: climate.hall, attribute: current_temperature, below: 17}
  actions: *note
- alias: Threshold from an entity
  triggers: {trigger: numeric_state, entity_id: sensor.temperature, above: input_number.limit}
  actions: *note
- alias: Times
  triggers:
    - {trigger: time, at: ["07:30:00", "22:15"]}
    - {trigger: time, at: input_datetime.alarm}
  actions: &ping {action: notify.phone, data: {message: ping}}
- alias: Time pattern
  triggers: {trigger: time_pattern, minutes: /20}
  actions: [*ping, {delay: {minutes: 40}}]
- alias: Time pattern of seconds
  triggers: {trigger: time_pattern, seconds: /30}
  actions: *ping
- alias: Sun
  triggers:
    - {trigger: sun, event: sunset, offset: "-00:45:00"}
    - {trigger: sun, event: sunrise}
  actions: *ping
- alias: Event
  triggers: {trigger: event, event_type: remote_pressed, event_data: {button: 2, kind: long}}
  actions: {action: notify.phone, data: {message: "Room {{ trigger.event.data.room | default('none') }}"}}
- alias: Start
  triggers: {trigger: homeassistant, event: start}
  actions: *ping
- alias: Template
  triggers:
    trigger: template
    value_template: "{{ states('sensor.power') | float(0) > 20 and is_state('switch.pump', 'on') }}"
    for: 10
  actions: *ping
- alias: Tag
  triggers: {trigger: tag, tag_id: [first, second]}
  actions: *ping
- alias: Followed by the hub
  triggers:
    - {trigger: webhook, webhook_id: doorbell}
    - {trigger: mqtt, topic: bell/ring}
    - {trigger: conversation, command: ring the bell}
    - {trigger: calendar, entity_id: calendar.bins, event: start}
    - {trigger: device, domain: zha, device_id: remote, type: remote_button_short_press, subtype: button_1}
  actions: {action: notify.phone, data: {message: "By {{ trigger.platform }}"}}
- alias: Disabled trigger, and variables of a trigger
  triggers:
    - {trigger: state, entity_id: light.hall, to: "on", enabled: false}
    - {trigger: state, entity_id: light.hall, to: "off", variables: {word: dark}}
  actions: {action: notify.phone, data: {message: "It is {{ word }}"}}
