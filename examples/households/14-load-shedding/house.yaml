# Keep the house under 7000 W by switching off the car charger, and then the water heater.
# They come back in reverse order, each when there has been room for it for a minute.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}

devices:
  meter: {id: hub>house_power, unit: W}
  charger: {id: hub>car_charger, attributes: {rating: 3700}}
  water_heater: {id: hub>water_heater, attributes: {rating: 2000}}

groups:
  loads: {members: [charger, water_heater]}

variables:
  shed: {initial: [], description: "The names of the loads that are waiting, the latest first."}
  room_for_next:
    expr: len(shed) > 0 and meter + getEntity(shed[0]).rating <= 6500

rules:
  shed_one:
    when:
      test: meter > 7000 and any(loads)
      unknown: false
      for: {at_least: 10s, restart_on: {written: loads}}
    then:
      - script: unshift(shed, (first load in loads with load).name)
      - turn_off: ${{ shed[0] }}

  bring_one_back:
    when:
      test: room_for_next
      unknown: false
      for: {at_least: 60s, restart_on: {written: loads}}
    then:
      - turn_on: ${{ shed[0] }}
      - script: shift(shed)

invariants:
  no_overload:
    never: meter > 7000 and any(loads)
    for: 2m   # ten seconds for each load, and more if one answers late or drops out
    inputs: [meter]
    given: {charger: on, water_heater: on}
