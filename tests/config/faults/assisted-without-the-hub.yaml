adapters: {hub: {type: simulated}}
conditions:
  dark: {hub_condition: {condition: sun, after: sunset}}
rules:
  wrong:
    on:
      - hub_trigger: {trigger: sun, event: sunset}
      - start: hub
    then:
      - {ask: "{{ 1 }}", result: answer}
      - turn_off: {area: Kitchen}

# expect 3:25 this needs Home Assistant, which "hub" is not
# expect 7:9 this needs Home Assistant
# expect 8:16 this needs Home Assistant
# expect 10:10 this needs Home Assistant
# expect 11:19 this needs Home Assistant
