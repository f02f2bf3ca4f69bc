# Water three zones in turn, at five in the morning or at the press of a button.
# The pressure gets 30 seconds between zones. Rain ends the run, and so does a valve that sticks open.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}

devices:
  lawn: {id: hub>lawn_valve, confirm_within: 60s, attributes: {needs: 10m}}
  beds: {id: hub>beds_valve, confirm_within: 60s, attributes: {needs: 15m}}
  hedge: {id: hub>hedge_valve, confirm_within: 60s, attributes: {needs: 5m}}
  rain: hub>rain_sensor

switches:
  water_now: {kind: button}

groups:
  valves: {members: [lawn, beds, hedge], at_most: 1, gap: 30s}

rules:
  water:
    on: [at: 05:00, reported: water_now]
    if: not rain
    mode: ignore
    then:
      - repeat:
          for_each: valves
          as: valve
          then:
            - turn_on: valve
              else:   # having an else, it waits for the valve's report
                - turn_off: valve
                - notify: The ${{ valve.name }} valve did not open.
                - stop:
            - delay: ${{ valve.needs }}
            - turn_off: valve
              else:
                - notify: The ${{ valve.name }} valve did not close.
                - stop:

  rained_off:
    when: rain
    then:
      - stop: water
      - turn_off: valves

invariants:
  not_in_the_rain: {never: rain and any(valves), inputs: [rain]}
