adapters:
  hub: {type: home_assistant, url: "http://localhost", token: none}
devices:
  lamp: hub>light.lamp

variables:
  heard: {}
groups:
  everything: {select: entity.available}
rules:
  listen:
    on: {changed: everything}
    then: [set: {heard: "${{ trigger.value }}"}]
  event:
    on: {event: ring, adapter: hub}
    then: [set: {heard: "${{ trigger }}"}]
