switches: {lamp: {kind: dimmer}}
rules:
  dim:
    when: {test: lamp, count: {times: null, within: 1m}}
    then:
      - fade: {entity: lamp, to: 10, over: ~}
      - delay: {for: null}

# expect 4:32 needs "times"
# expect 6:38 needs "over"
# expect 7:17 needs "for"
