scenarios:
  - name: a typed variable converts each write, or refuses it
    house: |
      variables:
        n: {type: number, initial: 0}
        b: {type: boolean, initial: false}
        t: {type: text, initial: ""}
        l: {type: list, initial: []}
    steps:
      - set: {n: "12.5", b: "on", t: 5}
      - expect: [n === 12.5, b === true, t === "5"]
      - {set: {n: many}, refused: many}
      - {set: {b: perhaps}, refused: perhaps}
      - {set: {l: 5}, refused: "l:"}

  - name: a derived variable follows its inputs, and cannot be set
    house: |
      variables: {a: {expr: b * 2}, b: {expr: c + 1}, c: {initial: 1}}
    steps:
      - expect: {a: 4}
      - set: {c: 4}
      - expect: {a: 10}
      - {set: {a: 1}, refused: cannot be set}

  - name: a value derived by two paths never shows half an update
    house: |
      variables: {x: {initial: 1}, up: {expr: x + 1}, down: {expr: 0 - x}, total: {expr: up + down}}
      rules: {tell: {on: {changed: total}, then: [notify: glitch]}}
    steps:
      - set: {x: 7}
      - sent: []
      - expect: {total: 1, up: 8}

  - name: a derived value follows the branch that it now reads
    house: |
      variables: {pick: {initial: true}, a: {initial: 1}, b: {initial: 2}, out: {expr: "pick ? a : b"}}
    steps:
      - set: {pick: false}
      - set: {b: 9}
      - expect: {out: 9}

  - name: variables are saved, unless they say persist false
    house: |
      variables: {kept: {initial: 0}, fleeting: {initial: 0, persist: false}, both: {expr: kept + fleeting}}
    steps:
      - set: {kept: 3, fleeting: 4}
      - restart: 1h
      - expect: {kept: 3, fleeting: 0, both: 3}

  - name: nested data comes through a restart as it was
    house: |
      variables: {data: {}}
    steps:
      - set: {data: {list: [1, 0.1, null, "é\n"], $entity: x, empty: {}}}
      - restart: 1s
      - expect: {data: {list: [1, 0.1, null, "é\n"], $entity: x, empty: {}}}

  - name: a stored list is a copy, not a link
    house: |
      variables: {a: {initial: [1]}, b: {}}
      rules: {copy: {on: {event: go}, then: [script: b = a, script: "push(a, 2)"]}}
    steps:
      - emit: go
      - expect: {a: [1, 2], b: [1]}

  - name: a script that fails writes nothing, and the reaction goes on
    house: |
      variables: {a: {initial: 0}, list: {initial: []}, nothing: {}}
      rules:
        broken:
          on: {event: go}
          then:
            - script: a = 1; push(list, 1); nothing.inner.deeper = 1
            - notify: went on
    steps:
      - emit: go
      - alert: in broken
      - expect: {a: 0, list: []}
      - sent: [notify: went on]

  - name: a cycle cannot be stored
    house: |
      variables: {a: {initial: 0}}
      rules: {knot: {on: {event: go}, then: [script: "local l = []; push(l, l); a = l"]}}
    steps:
      - emit: go
      - alert: in knot
      - expect: {a: 0}

  - name: each instance of a rule has its own variables, and they are saved
    house: |
      switches: {keys: {count: 2, kind: button}}
      rules:
        tally:
          for_each: keys
          as: key
          variables: {n: {initial: 0}, twice: {expr: n * 2}}
          on: {reported: key}
          then: [script: n += 1, notify: "${{ key.name }} ${{ twice }}"]
    steps:
      - press: [keys.0, keys.0]
      - restart: 1s
      - press: [keys.1, keys.0]
      - sent: [notify: keys.0 2, notify: keys.0 4, notify: keys.1 2, notify: keys.0 6]

  - name: let keeps its value through a wait and a restart, for that run alone
    house: |
      rules:
        echo:
          on: {event: go}
          mode: parallel
          then: [let: {n: trigger.data * 2}, delay: 1m, notify: "${{ n }}"]
    steps:
      - emit: {event: go, data: 1}
      - emit: {event: go, data: 2}
      - restart: 10s
      - advance: 1m
      - sent: [notify: 2, notify: 4]

  - name: a function reads the house, and what calls it follows
    house: |
      variables: {base: {initial: 1}, out: {expr: above(10)}}
      functions: {above: {parameters: [n], expr: base + n}}
    steps:
      - set: {base: 5}
      - expect: {out: 15}

  - name: a rule's when follows its own variables
    house: |
      rules:
        r:
          variables: {n: {initial: 0}}
          when: n < 3
          then: [repeat: {times: 5, then: [script: n += 1, delay: 1s]}]
          reset: [notify: "${{ n }}"]
    steps:
      - advance: 1m
      - sent: [notify: 3]

  - name: a derived value that fails is unknown until it works again
    house: |
      variables: {d: {initial: {a: 1}}, v: {expr: d.a}}
    steps:
      - set: {d: null}
      - alert: in v
      - expect: {v: unknown}
      - set: {d: {a: 2}}
      - expect: {v: 2}

  - name: a variable can be set to unknown, and a switch cannot
    house: |
      adapters: {hub: {type: simulated}}
      devices: {t: hub>t}
      variables: {v: {initial: 1}}
      switches: {s: {initial: on}}
      rules: {r: {on: {event: go}, then: [set: {v: "${{ t }}"}, set: {s: "${{ t > 3 }}"}]}}
    steps:
      - emit: go
      - alert: "s:"
      - restart: 1s
      - expect: {v: unknown, s: on}
