# Chime when the doorbell rings, and send word when the gate opens.
# The bell's messages are retained and the gate's hub restarts now and then; neither may set them off.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}
  broker: {type: simulated}

devices:
  gate: hub>garden_gate
  chime: {id: hub>chime, kind: button}

rules:
  doorbell:
    on: {mqtt: door/bell, adapter: broker}
    if: trigger.payload == "ring"
    then:
      - turn_on: chime

  gate_opened:
    on: {changed: gate, to: on}
    then:
      - notify: The gate has opened.
