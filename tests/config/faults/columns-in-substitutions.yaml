variables: {x: {initial: 1}}
rules:
  report:
    on: {changed: x}
    then:
      - log: Küche ${{ x }} °C, ${{ nope }}
      - log: "\"${{ '}}' + nope }}\""
      - log: 'it''s ${{x+nope}}'
      - log: |
          First ${{ x }}
          Second ${{ x +
            nope }}
      - log: Left ${{ x } open
      - emit: {event: done, data: {list: [1, "${{ nope }}"]}}
      - delay: ${{ nope }}s

# expect 6:37 unknown name "nope"
# expect 7:28 unknown name "nope"
# expect 8:26 unknown name "nope"
# expect 12:13 unknown name "nope"
# expect 13:19 never closed
# expect 14:51 unknown name "nope"
# expect 15:20 unknown name "nope"
