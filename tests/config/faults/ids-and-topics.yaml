adapters:
  hass: {type: home_assistant, url: "http://hub", token: t}
  broker: {type: mqtt, url: "mqtt://broker"}
devices:
  lamp: hass>light.hall
  capitals: hass>Light.Hall
rules:
  never:
    on:
      - {event: hass>homeassistant_started}
      - {changed: lamp, to: []}
    if: {hub_condition: {entity_id: light.hall, state: "on"}}
    then:
      - call: {service: light.turn_on, data: {entity_id: lamp}}
      - call: {service: light.turn_on, data: {entity_id: hass>light.hall}}
      - call: {service: light.turn_on, data: {entity_id: light.hall}}
      - publish: {topic: lamps/+/set, payload: "ON"}
      - notify: Hello
        to: hass>persistant_notification

# expect 6:3 in small letters
# expect 10:10 write {start: hass}
# expect 11:10 no value is in an empty list
# expect 12:25 names no kind of condition
# expect 14:9 it needs its own id
# expect 15:9 it needs its own id
# expect 17:9 a topic with a wildcard
# expect 18:9 did you mean "persistent_notification"
