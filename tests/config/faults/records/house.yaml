variables:
  seats: {initial: [{name: Ann, raedy: true}], holds: [Seat]}
  robots: {initial: {}, holds: {Robot}}
  leader: {expr: "{name: 5, ready: true}", holds: Seat}
rules:
  begin:
    when: "any(each seat in seats: seat.redy)"
    then:
      - script: 'seats[0].nmae = "Bo"; push(seats, {name: "Cy"}); seats.ready'
      - script: 'robots.one = far(); robots["two"].leg.until = "soon"; distance(robots.one, far(), 3)'
      - set: {leader_now: "${{ far() }}"}
  other: {on: start, then: [set: {leader_now: {name: Di, ready: 1}}]}

# expect 11:32 expected Seat, but this Point lacks "name", "ready"
# expect 12:29 expected boolean, but this is number
# expect 2:3 Seat has no field "raedy"
# expect 2:3 expected Seat, but this object lacks "ready"
# expect 4:26 expected text, but this is number
# expect 7:41 Seat has no field "redy"
# expect 9:27 Seat has no field "nmae"
# expect 9:52 expected Seat, but this object lacks "ready"
# expect 9:73 [Seat] is a list, and has no "ready"
# expect 10:64 expected number, but this is text
# expect 10:72 distance() takes 2 arguments, and here are 3
