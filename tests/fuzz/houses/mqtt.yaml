adapters:
  hub: {type: mqtt, url: "mqtt://localhost", zigbee2mqtt: z, base_topic: l, expose: "*", discovery: true, read_discovery: true}
devices:
  plain: {topic: plain, command_topic: plain/set, availability_topic: plain/there}
  damp: {topic: air/+, value: "{state: payload.rh * 1, first: payload.list[0].x}", expire_after: 30s}
  bell: {topic: bell, kind: button}
  fan: {command_topic: fan/set, command: "{power: state}"}
  plug: {tasmota: plug}
  meter: {tasmota: plug, value: payload.ENERGY.Power}
  key: {tasmota: plug, kind: button, channel: 1}
  old: {shelly: shellies/old}
  old_light: {shelly: shellies/old, kind: dimmer}
  old_key: {shelly: shellies/old, kind: button}
  new: {shelly: new}
  new_light: {shelly: new, kind: dimmer}
  shutter: {tasmota: plug, class: cover, channel: 1}
  old_blind: {shelly: shellies/old, class: cover}
  old_bulb: {shelly: shellies/old, component: color}
  new_blind: {shelly: new, class: cover}
  new_bulb: {shelly: new, component: rgbcct}
  new_meter: {shelly: new, component: em1}
  new_key: {shelly: new, kind: button}
switches:
  guests: {}
  level: {kind: dimmer}
  mode: {options: [day, night]}

variables:
  heard: {}
groups:
  everything: {select: entity.available}
rules:
  listen:
    on: {changed: everything}
    then: [set: {heard: "${{ trigger.value }}"}]
  message:
    on: {mqtt: doors/#}
    then: [set: {heard: "${{ trigger }}"}]
  ask:
    on: {request: /ask}
    then: [respond: {body: "${{ trigger }}"}]
