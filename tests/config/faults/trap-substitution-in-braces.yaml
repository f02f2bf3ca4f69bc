variables: {visits: {initial: 0}}
rules:
  count:
    on: {every: 1h}
    then:
      - set: {visits: ${{ visits + 1 }}}

# expect 6:24 put the whole value in quotes
