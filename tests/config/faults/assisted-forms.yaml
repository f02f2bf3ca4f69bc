adapters:
  hass: {type: home_assistant, url: "http://hub", token: t}
  broker: {type: mqtt, url: "mqtt://broker"}
devices:
  both: {adapter: hass, template: "{{ 1 }}", condition: {condition: sun, after: sunset}}
switches:
  guests: {}
conditions:
  list: {hub_condition: [sun]}
  taken: {hub_condition: "{{ true }}", id: guests}
rules:
  wrong:
    on:
      - hub_trigger: {entity_id: person.ada}
      - {hub_trigger: {trigger: sun, event: sunset}, adapter: broker}
      - {hub_trigger: {trigger: sun, event: sunset}, for: 5m}
      - {start: hsas}
    then:
      - ask: "{{ 1 }}"
      - {ask: {variables: {a: 1}}, result: nothing}
      - {ask: {template: "{{ 1 }}", condition: {condition: sun}}, result: two}
      - emit: broker>ring
      - turn_off: {adapter: hass}
      - turn_off: {aera: Kitchen}
      - {turn_off: {area: Kitchen}, force: true}
      - call: {service: light.turn_off, area: Kitchen, adapter: broker}
      - call: light.turn_off

# expect 5:3 a template or a condition, not both
# expect 9:25 expected a condition or a template
# expect 10:26 "guests" is the name of something else
# expect 14:22 this names no kind of trigger
# expect 15:10 this needs Home Assistant, which "broker" is not
# expect 16:54 "for" does not go with "hub_trigger"
# expect 17:17 did you mean "hass"
# expect 19:9 the answer would be lost
# expect 20:9 there is no template or condition to ask about
# expect 21:37 "condition"
# expect 22:9 only Home Assistant has a bus to fire events on
# expect 23:19 this names no area, floor, label or device
# expect 24:20 did you mean "area"
# expect 25:37 "force" is for entities
# expect 26:16 this needs Home Assistant
