- alias: State conditions
  triggers: &poke {trigger: event, event_type: poke}
  conditions:
    - {condition: state, entity_id: [light.hall, light.porch], state: "on", match: any}
    - {condition: not, conditions: {condition: state, entity_id: person.resident, state: [not_home, Work]}}
  actions: &ping {action: notify.phone, data: {message: ping}}
- alias: State that has lasted
  triggers: [*poke, {trigger: state, entity_id: binary_sensor.motion, to: "off", for: 20}]
  conditions: {condition: state, entity_id: binary_sensor.motion, state: "off", for: 20}
  actions: *ping
- alias: Numbers and attributes
  triggers: *poke
  conditions:
    or:
      - {condition: numeric_state, entity_id: sensor.temperature, above: 20, below: input_number.limit}
      - and:
          - {condition: state, entity_id: climate.hall, attribute: preset_mode, state: eco}
          - {condition: numeric_state, entity_id: sensor.power, value_template: "{{ state.state | float(0) * 2 }}", above: 30}
  actions: *ping
- alias: Time window
  triggers: *poke
  conditions:
    condition: or
    conditions:
      - {condition: time, after: "21:00:00", before: "06:30:00", weekday: [mon, tue, wed, sat]}
      - {condition: time, after: input_datetime.alarm, before: "18:00"}
  actions: *ping
- alias: After dark
  triggers: *poke
  conditions: {condition: sun, after: sunset, after_offset: "-01:00:00", before: sunrise}
  actions: *ping
- alias: Which trigger
  triggers:
    - {trigger: state, entity_id: switch.pump, to: "on", id: started}
    - {trigger: state, entity_id: switch.pump, to: "off", id: stopped}
  conditions: {condition: trigger, id: stopped}
  actions: *ping
- alias: Template conditions
  triggers: {trigger: state, entity_id: sensor.power}
  conditions:
    - "{{ trigger.from_state is not none and trigger.from_state.state not in ['unavailable', 'unknown'] }}"
    - {condition: template, value_template: "{{ trigger.to_state.state | float > 20 }}"}
  actions: *ping
- alias: Not too often
  triggers: *poke
  conditions: "{{ this.attributes.last_triggered is none or now() - this.attributes.last_triggered > timedelta(minutes=5) }}"
  actions: *ping
- alias: Condition that the hub evaluates
  triggers: *poke
  conditions: "{{ area_name('light.hall') is none and is_state('light.hall', 'on') }}"
  actions: *ping
