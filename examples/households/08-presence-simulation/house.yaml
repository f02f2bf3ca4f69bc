# While nobody is home, the lounge is lit for the evening, at slightly different times each day.
# Coming home ends the act and leaves the lamp as it is.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}

devices:
  lamp: hub>lounge_lamp

switches:
  away: {}

variables:
  lamp_on: {initial: "18:15"}
  lamp_off: {initial: "22:45"}

rules:
  draw_times:
    on: {at: 12:00, late: 6h}
    then:
      - set:
          lamp_on: 18:00 + ${{ randomInt(0, 29) }}m
          lamp_off: 22:30 + ${{ randomInt(0, 29) }}m

  look_lived_in:
    when:
      all: [away, between: ["${{ lamp_on }}", "${{ lamp_off }}"]]
    then:
      - turn_on: lamp
    reset:
      - if: away
        then: [turn_off: lamp]
