# The words that games need: constants, feeds, refusals from scripts, and what only rules may write.
scenarios:
  - name: constants are read in expressions and in fields that are fixed at load
    house: |
      constants: {size: 3, pause: 90s, colours: {day: white, night: red}}
      switches: {cells: {count: "${{ size }}"}}
      rules: {tell: {on: {event: go}, then: [delay: "${{ pause }}", notify: "${{ colours.night }}"]}}
    steps:
      - expect: {len(cells): 3, size * 2: 6}
      - emit: go
      - advance: 1h
      - sent: [{notify: red, at: "12:01:30"}]

  - name: an edited constant takes effect, since no constant is saved
    house: |
      constants: {limits: [1, 2]}
      variables: {highest: {expr: max(limits)}}
    steps:
      - reload: {edit: {"[1, 2]": "[1, 5]"}}
      - expect: {highest: 5}
      - restart: {down: 1m, edit: {"[1, 5]": "[7]"}}
      - expect: {highest: 7}

  - name: each instance has its own constants, functions and feeds, and the house may call them
    house: |
      packs: {small: ./vault, large: {use: ./vault, with: {doors: 3}}}
      variables: {total: {expr: small.opened(null) + large.opened(null)}}
    steps:
      - expect: {small.last: 1, large.last: 2, small.fits(4): false}
      - set: {small.open.0: on, large.open: [on, off, on]}
      - expect: {'small.opened("x")': 1, 'large.opened("x")': 2, total: 3}

  - name: a feed shows each viewer their own, and a private rule serves its path all the same
    house: "packs: {game: ./vault}"
    steps:
      - request: {path: /claim, viewer: first}
      - response: car
      - expect: {'game.prize("first")': car, 'game.prize("second")': hidden}
      - {request: /claim, refused: say who you are}
      - response: none
      - expect: {game.holder: first}

  - name: a requirement calls a function, and its message is substituted
    house: "packs: {game: {use: ./vault, with: {doors: 3}}}"
    steps:
      - {reload: {edit: {"doors: 3": "doors: 4"}}, refused: 4 doors are too many}
      - expect: {len(game.open): 3}

  - name: a bank may be empty, and grow
    house: |
      switches: {extras: {count: 0}}
      rules:
        each_one: {for_each: extras, when: item, then: [notify: lit]}
        all_on: {on: {event: go}, then: [turn_on: extras]}
    steps:
      - emit: go
      - expect: {len(extras): 0, sum(extras): 0}
      - sent: []
      - reload: {edit: {"count: 0": "count: 1"}}
      - emit: go
      - sent: [notify: lit]

  - name: without a journal, a pack's runs end with the program, but not with a reload
    house: |
      variables: {other: {initial: 1}}
      packs: {kept: ./vault, passing: {use: ./vault, with: {journal: false}}}
    steps:
      - emit: passing.remind
      - reload: {edit: {"initial: 1": "initial: 2"}}
      - advance: 5m
      - sent: [{notify: Choose a door., at: "12:01"}]
      - emit: passing.remind
      - advance: 10s
      - emit: kept.remind
      - restart: 10s
      - advance: 5m
      - sent: [{notify: Choose a door., at: "12:06:10"}]

  - name: refuse() in a function takes back the write and all that the script did
    house: |
      variables: {move: {initial: 0}, moves: {initial: []}}
      functions:
        check: {parameters: [cell], expr: 'cell > 8 ? refuse("there is no cell " + cell) : cell'}
      rules:
        play: {on: {written: move}, then: [script: "push(moves, move); check(move)", notify: played]}
        watch: {on: {changed: move}, then: [notify: seen]}
    steps:
      - {set: {move: 9}, refused: there is no cell 9}
      - expect: {move: 0, moves: []}
      - sent: []
      - set: {move: 4}
      - expect: {moves: [4]}
      - sent: [notify: played, notify: seen]

  - name: refuse() in a routine refuses for the rule that runs it
    house: |
      switches: {gate: {}}
      routines: {guard: [script: refuse("it is locked")]}
      rules: {check: {on: {written: gate}, then: [run: guard]}}
    steps:
      - {set: {gate: on}, refused: it is locked}
      - expect: not gate

  - name: refused beside a request takes any error's text, and leaves other answers to be checked
    house: |
      rules:
        fine: {on: {request: /fine}, then: [respond: fine]}
        plain: {on: {request: /plain}, then: [respond: {status: 403, body: keep out}]}
        shaped: {on: {request: /shaped}, then: [respond: {status: 409, body: {error: not your turn}}]}
    steps:
      - request: /fine
      - {request: /plain, refused: keep out}
      - {request: /shaped, refused: not your turn}
      - response: fine
      - response: none

  - name: only rules write what is read-only
    house: |
      adapters: {hub: {type: simulated}}
      devices: {siren: {id: hub>1, read_only: true}}
      switches: {lights: {count: 2, read_only: true}, free: {}}
      variables: {score: {initial: 0, read_only: true}}
      rules: {win: {on: {event: win}, then: [script: score += 1, turn_on: [lights, siren]]}}
    given: {siren: off}
    steps:
      - {set: {score: 5}, refused: "score: only rules may write it"}
      - {toggle: lights.1, refused: only rules may write it}
      - {set: {siren: on}, refused: only rules may write it}
      - {set: {free: on, lights: [on, on]}, refused: only rules may write it}
      - expect: {score: 0, lights: [off, off], free: off}
      - emit: win
      - expect: {score: 1, lights: [on, on]}
      - report: {siren: off}
      - sent: [siren: on]
      - expect: not siren

  - name: alarm() never wakes early, however short the time
    house: |
      variables:
        due: {initial: 0}
        is_due: {expr: "due > 0 and (time() >= due or do alarm((due - time()) / 1000); false done)"}
      rules:
        arm: {on: {event: arm}, then: [script: due = time() + trigger.data]}
        ring: {when: is_due, then: [script: due = 0, notify: ring]}
    steps:
      - emit: {event: arm, data: 0.2}
      - advance: 1ms
      - sent: [notify: ring]
      - emit: {event: arm, data: 1100.5}
      - advance: 1100ms
      - sent: []
      - advance: 1ms
      - sent: [notify: ring]
