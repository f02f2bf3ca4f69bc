# One switch for each L of the house's map, row by row. A game with a map of its own uses the same
# switches, as far as they go.

switches:
  lights:
    count: ${{ len(split(map, "L")) - 1 }}
    bind: lamps
    persist: false

variables:
  occupied_lights:
    expr: 'sort(each robot in robots: robot.light)'
    holds: [number]
    private: true

rules:
  light_up:
    private: true
    for_each: 'each light, number in lights: number'
    as: number
    when: contains(occupied_lights, number)
    then: [turn_on: "${{ lights[number] }}"]
    reset: [turn_off: "${{ lights[number] }}"]
