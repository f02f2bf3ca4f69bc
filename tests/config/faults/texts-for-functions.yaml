adapters: {hub: {type: simulated}}
devices: {lamp: hub>lamp}
variables:
  prices: {initial: []}
rules:
  tell:
    on: {event: ask}
    then:
      - log: ${{ getEntity("lmap").name }}
      - log: ${{ getEntity("hbu>lamp").name }}
      - script: performAction("lmap", "power_switch.on")
      - log: ${{ time() > time("18.30") }}
      - log: ${{ duration("5") }}
      - log: ${{ cheapest(prices, "3") }}
      - log: ${{ time() > "18:30" }}
      - log: ${{ time() - lamp.changed_at > "5m" }}
      - log: ${{ dateparts().hours }}
      - log: ${{ dateparts().weekday == 7 }}
      - log: ${{ time("4 Jul 22 19:20:00") - time("7/4/22") > duration("1h") }}

# expect 9:28 did you mean "lamp"
# expect 10:28 there is no entity "hbu>lamp"
# expect 11:31 there is no entity "lmap"
# expect 12:32 "18.30" is not a time, or a date and time
# expect 13:27 has no unit
# expect 14:35 has no unit
# expect 15:27 write time("18:30")
# expect 16:45 write duration("5m")
# expect 17:30 did you mean "hour"
# expect 18:41 it is from 0 to 6
