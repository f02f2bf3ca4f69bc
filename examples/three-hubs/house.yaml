# A darkroom whose door sensor is on a Vera, its light in Home Assistant, and the enlarger's plug on an MQTT broker.
# Only hubs.yaml knows which is where.

groups:
  darkroom:
    members: [door, white_light, enlarger]
    never: enlarger and (door or white_light)

rules:
  somebody_comes_in:
    when: door
    then:
      - turn_off: enlarger
        result: enlarger_off        # waits for the plug to confirm
      - if: enlarger_off.ok
        then: [turn_on: white_light]
    reset:
      - turn_off: white_light
