# The bedside button knows only one kind of press. A single one toggles the lamp, a double one the fan.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}

devices:
  button: {id: hub>bedside_button, kind: button}
  lamp: hub>bedside_lamp
  fan: hub>bedroom_fan

rules:
  bedside:
    on: {reported: button}
    mode: ignore   # the second press belongs to the run that is waiting for it
    then:
      - wait: {reported: button}
        timeout: 400ms
        then: [toggle: fan]
        else: [toggle: lamp]
