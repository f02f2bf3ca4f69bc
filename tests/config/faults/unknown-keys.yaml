home: {time_zone: Europe/Berlin}
adapters:
  hub: {type: simulatd}
switches:
  pump: {of_after: 10m}
  lamp: {wattage: 60}
variables:
  visits: {inital: 0}
groups:
  all_off: {members: [pump], atmost: 1}
rules:
  water:
    when: {test: pump, lingers: 2m}
    Mode: queue
    then:
      - turnon: lamp
      - {turn_off: lamp, forced: true}

# expect 1:8 did you mean "timezone"
# expect 3:15 did you mean "simulated"
# expect 5:10 did you mean "off_after"
# expect 6:10 the keys here are kind
# expect 8:12 did you mean "initial"
# expect 10:30 did you mean "at_most"
# expect 13:24 did you mean "linger"
# expect 14:5 did you mean "mode"
# expect 16:9 did you mean "turn_on"
# expect 17:26 did you mean "force"
