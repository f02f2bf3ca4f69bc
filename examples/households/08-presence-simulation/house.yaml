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

invariants:
  dark_at_night:
    description: the lounge is lit at an hour when nobody would be up
    never: {all: [away, lamp, between: [23:00, 18:00]]}
    inputs: []   # leaving with the lamp on is not the rules' doing
    given: {away: on}
