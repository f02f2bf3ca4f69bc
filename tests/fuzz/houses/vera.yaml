adapters:
  hub: {type: vera, url: "http://localhost"}
devices:
  lamp: hub>14

variables:
  heard: {}
groups:
  everything: {select: entity.available}
rules:
  listen:
    on: {changed: everything}
    then: [set: {heard: "${{ trigger.value }}"}]
