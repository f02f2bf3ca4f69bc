variables:
  visits: {initial: 0}
  flag: {initial: false}
  target: {initial: 20}
  note: {initial: ""}
rules:
  count:
    on: {event: visit}
    then:
      - set: {visits: visits + 1}
      - set: {flag: not flag}
      - set: {target: 21 °C}
      - set: {target: "21,5"}
      - set: {note: visits are counted}

# expect 10:9 write "${{ visits + 1 }}"
# expect 11:9 this sets flag to the text "not flag"
# expect 12:9 with a point and no unit
# expect 13:9 target holds a number, and "21,5" is text
