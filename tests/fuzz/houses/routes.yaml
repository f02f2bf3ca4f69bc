home: {timezone: Europe/Berlin}
adapters:
  app: {type: imperihome, devices: "*", variables: "*", routines: "*"}
  hub: {type: simulated}
access:
  tokens: {reader: {token: reader-reader-reader, scope: read}}
  origins: ["http://friend"]
devices:
  lamp: {adapter: hub, kind: dimmer, initial: off, area: Hall}
  blind: {adapter: hub, initial: off, attributes: {class: cover, position: 0}}
  door: {adapter: hub, initial: off, attributes: {class: lock}}
  heating: {adapter: hub, initial: heat, attributes: {class: climate, setpoint: 20}}
  warmth: {adapter: hub, initial: 20, unit: °C, attributes: {class: temperature}}
switches:
  zones: {count: 2}
  bell: {kind: button}
  mode: {options: [day, night]}
  level: {kind: number, min: 0, max: 10, step: 0.5}
  note: {kind: text}
variables:
  anything: {}
  list: {type: list, initial: []}
  hidden: {initial: 1, private: true}
  dark: {expr: level < 3}
groups:
  one: {members: zones, at_most: 1}
routines:
  night: [turn_off: lamp]
rules:
  echo:
    on: {request: /echo}
    then: [set: {anything: "${{ trigger.body }}"}, respond: {body: "${{ trigger }}"}]
  slow:
    on: {request: /slow}
    then: [delay: 1s]
  ring:
    on: {event: ring}
    then: [set: {anything: "${{ trigger.data }}"}]
packs:
  game: {use: lights_out}
