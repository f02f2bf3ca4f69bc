# A hall and a laundry on one MQTT broker. With Mosquitto on this machine and `lamplighter run` on this folder:
#
#   mosquitto_sub -v -t 'lamplighter/#' -t 'laundry/#' &
#   mosquitto_pub -t laundry/air -m '{"humidity": 82}'          # the fan is told to start
#   mosquitto_pub -t lamplighter/switch/quiet/set -m ON         # and to stop

adapters:
  broker:
    type: mqtt
    url: mqtt://localhost:1883
    zigbee2mqtt: true
    expose: [quiet]
    read_only: [washes]
    discovery: true

devices:
  motion: broker>Hall motion
  lamp: broker>Hall lamp
  remote: broker>Hall remote
  washer: {adapter: broker, tasmota: washer}
  porch: {adapter: broker, shelly: shellyplus1-porch}
  damp: {adapter: broker, topic: laundry/air, value: payload.humidity, class: humidity, unit: "%", expire_after: 1h}
  fan: {adapter: broker, command_topic: laundry/fan/set}

switches:
  quiet: {name: Quiet hours}

variables:
  washes: {initial: 0}

rules:
  hall_light:
    when: {test: motion, linger: 2m}
    then: [set: {lamp: {brightness: "${{ quiet ? 10 : 100 }}"}}]
    reset: [turn_off: lamp]

  porch_by_remote:
    on: {reported: remote}
    if: trigger.value == "double"
    then: [toggle: porch]

  # It draws almost nothing while it soaks, so only five quiet minutes end a wash.
  washing:
    when: {test: washer.power > 10, linger: 5m}
    reset:
      - script: washes = washes + 1
      - publish: {topic: laundry/done, payload: {wash: "${{ washes }}"}, qos: 1}

  doorbell:
    on: {mqtt: doors/+/ring}
    if: not quiet
    then:
      - publish: {topic: speaker/say, payload: 'Somebody is at the ${{ split(trigger.topic, "/")[1] }} door.'}

keep:
  fan:
    - {when: quiet, state: off}
    - {when: {test: damp > 75, until: damp < 65}, state: on}
    - {state: off}
