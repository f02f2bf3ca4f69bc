adapters:
  hass: {type: home_assistant, url: "http://hub", token: t}
devices: {t: hass>sensor.outside, lamp: hass>light.hall}
variables:
  visits: {initial: 0}
constants:
  limits: {lowest: 5, highest: 25}
conditions:
  on_a_sensor: t.temprature < 5
  misspelt: lamp.brightnes > 5
  by_id: hass>light.hall.brightnes > 5
  the_hubs_own: lamp.rgb_color != null
  the_hubs_time: lamp.last_changed != null
  on_a_number: visits.value > 5
  in_a_table: limits.lowets < t
  right: lamp.raw.rgb_color != null and t.battery < 20
rules:
  followed: {on: {changed: lamp.brightnes}, then: [log: dimmed]}
  answered:
    on: {changed: t.raw.charging_rate}
    then:
      - {http: "http://printer/status", result: reply}
      - log: ${{ reply.body }}

# expect 9:18 t has no "temprature"
# expect 10:18 did you mean "brightness"
# expect 11:26 did you mean "brightness"
# expect 12:22 as in lamp.raw.rgb_color
# expect 13:23 did you mean "changed_at"
# expect 14:23 visits is a plain value, and has no "value"
# expect 15:22 did you mean "lowest"
# expect 18:19 did you mean "brightness"
# expect 23:24 reply has no "body"
