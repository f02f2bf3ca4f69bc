scenarios:
  - name: set writes entities and variables, and a target may be worked out
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      switches: {zones: {count: 3}}
      variables: {n: {initial: 0}}
      rules:
        r:
          on: {event: go}
          then:
            - set: {lamp: {brightness: "${{ trigger.data * 10 }}"}, n: "${{ trigger.data }}"}
            - turn_on: zones[trigger.data]
    given: {lamp: off}
    steps:
      - emit: {event: go, data: 2}
      - sent: [lamp: {brightness: 20}]
      - expect: {n: 2, zones: [off, off, on]}

  - name: a fade goes by elapsed time, also through an outage
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      rules: {r: {on: {event: go}, then: [fade: {entity: lamp, to: 60, over: 5m, every: 1m}, notify: done]}}
    given: {lamp: {brightness: 10}}
    steps:
      - emit: go
      - {at: "12:01:30", restart: 2m}
      - advance: 1h
      - sent:
          - {lamp: {brightness: 20}, at: "12:01"}
          - {lamp: {brightness: 40}, at: "12:03:30"}
          - {lamp: {brightness: 50}, at: "12:04"}
          - {lamp: {brightness: 60}, at: "12:05"}
          - notify: done

  - name: a fade ends on an outside change, but not on its own slow echoes
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      rules:
        r: {on: {event: go}, then: [{fade: {entity: lamp, to: 100, over: 100s}, result: f}, notify: "${{ f.ok }}"]}
    given: {lamp: {state: off, brightness: 100}}
    steps:
      - devices: {lamp: 2500ms}
      - emit: go
      - advance: 2m
      - expect: {lamp.brightness: 100}
      - sent: any
      - devices: {lamp: obedient}
      - report: {lamp: off}
      - emit: go
      - advance: 10s
      - sent: any
      - report: {lamp: off}
      - advance: 1h
      - sent: [notify: "false"]

  - name: a snapshot is kept until it is restored, even if it is taken again
    house: |
      switches: {dim: {kind: dimmer}}
      rules:
        flash: {on: {event: flash}, then: [snapshot: dim, set: {dim: {brightness: 100}}]}
        back: {on: {event: back}, then: [restore: dim]}
    given: {dim: {brightness: 30}}
    steps:
      - emit: flash
      - emit: flash
      - restart: 1m
      - emit: back
      - expect: {dim.brightness: 30}

  - name: restore skips what was changed from outside
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b}
      rules: {r: {on: {event: go}, then: [snapshot: [a, b], turn_on: [a, b], delay: 1m, restore: [a, b]]}}
    given: {a: off, b: {state: off, brightness: 100}}
    steps:
      - emit: go
      - sent: [a: on, b: on]
      - report: {b: {brightness: 20}}
      - advance: 1m
      - sent: [a: off]

  - name: a restore that fails keeps its snapshot for another try
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      rules:
        flash: {on: {event: flash}, then: [snapshot: lamp, turn_on: lamp]}
        back: {on: {event: back}, then: [restore: lamp]}
    given: {lamp: off}
    steps:
      - emit: flash
      - report: {lamp: unavailable}
      - emit: back
      - alert: lamp is unavailable
      - report: {lamp: on}
      - emit: back
      - sent: [lamp: on, lamp: off]

  - name: if and choose run one branch, and none while a test is unknown
    house: |
      adapters: {hub: {type: simulated}}
      devices: {t: hub>t}
      rules:
        r:
          on: {event: go}
          then:
            - {if: t > 0, then: [notify: above], else: [notify: below]}
            - choose: [{if: t > 20, then: [notify: hot]}, {if: t > 10, then: [notify: mild]}, {else: [notify: cold]}]
    steps:
      - emit: go
      - sent: []
      - report: {t: 25}
      - emit: go
      - report: {t: -1}
      - emit: go
      - sent: [notify: above, notify: hot, notify: below, notify: cold]

  - name: repeat goes by times, while and for_each
    house: |
      variables: {n: {initial: 0}}
      rules:
        r:
          on: {event: go}
          then:
            - repeat: {times: 2, as: i, then: [notify: "pass ${{ i }}"]}
            - repeat: {times: "${{ n }}", then: [notify: never]}
            - repeat: {while: n < 3, then: [script: n += 1]}
            - repeat: {for_each: "['a', 'b']", then: [notify: "${{ item }}${{ n }}"]}
    steps:
      - emit: go
      - sent: [notify: pass 0, notify: pass 1, notify: a3, notify: b3]

  - name: repeat with every keeps its rhythm, and merges missed passes
    house: |
      rules: {r: {on: {event: go}, then: [repeat: {times: 4, every: 10m, then: [notify: beat, delay: 1m]}]}}
    steps:
      - emit: go
      - {at: "12:15", restart: {until: "12:43"}}
      - advance: 1h
      - sent: [notify: beat, {notify: beat, at: "12:10"}, {notify: beat, at: "12:43"}, {notify: beat, at: "12:50"}]

  - name: parallel waits for all its branches
    house: |
      rules:
        r:
          on: {event: go}
          then:
            - parallel: [[delay: 2m, notify: slow], [delay: 1m, notify: quick], notify: at once]
            - notify: joined
    steps:
      - emit: go
      - restart: 10s
      - advance: 1h
      - sent: [notify: at once, {notify: quick, at: "12:01"}, {notify: slow, at: "12:02"}, notify: joined]

  - name: loops in parallel branches each have their own member
    house: |
      rules:
        r:
          on: {event: go}
          then:
            - parallel:
                - repeat: {for_each: "['a', 'b']", then: [delay: 2m, notify: "${{ item }}"]}
                - repeat: {for_each: "['x']", then: [delay: 3m, notify: "${{ item }}"]}
    steps:
      - emit: go
      - advance: 1h
      - sent: [notify: a, notify: x, notify: b]

  - name: an inner loop leaves the outer one's member alone
    house: |
      rules:
        r:
          on: {event: go}
          then:
            - repeat:
                for_each: "['outer']"
                then: [repeat: {for_each: "['inner']", then: [notify: "${{ item }}"]}, notify: "${{ item }}"]
    steps:
      - emit: go
      - sent: [notify: inner, notify: outer]

  - name: a delay can count from the start of the reaction
    house: |
      rules: {r: {on: {event: go}, then: [delay: 3m, delay: {for: 5m, from: start}, notify: five]}}
    steps:
      - emit: go
      - advance: 1h
      - sent: [{notify: five, at: "12:05"}]

  - name: wait passes at once on a true test, and otherwise takes then or else
    house: |
      switches: {door: {}}
      rules: {r: {on: {event: go}, then: [{wait: door, timeout: 1m, then: [notify: came], else: [notify: gave up]}]}}
    steps:
      - emit: go
      - {at: "12:05", emit: go}
      - {at: "12:05:30", set: {door: on}}
      - {at: "12:10", emit: go}
      - sent: [{notify: gave up, at: "12:01"}, {notify: came, at: "12:05:30"}, {notify: came, at: "12:10"}]

  - name: wait for an event takes only a later one
    house: |
      rules:
        r: {on: {event: knock}, mode: ignore, then: [{wait: {event: knock}, result: second}, notify: "${{ second.value.data }}"]}
    steps:
      - emit: {event: knock, data: 1}
      - sent: []
      - restart: 1m
      - emit: {event: knock, data: 2}
      - sent: [notify: 2]

  - name: wait takes a timed test, or a time of day
    house: |
      switches: {a: {}}
      rules: {r: {on: {event: go}, then: [wait: {test: a, for: 2m}, notify: held, wait: {at: "13:00"}, notify: one]}}
    steps:
      - emit: go
      - {at: "12:10", set: {a: on}}
      - advance: 2d
      - sent: [{notify: held, at: "12:12"}, {notify: one, at: "13:00"}]

  - name: run waits for a routine, with its arguments and defaults, unless in the background
    house: |
      routines: {say: {parameters: {word: hello}, then: [delay: 1m, notify: "${{ word }}"]}}
      rules:
        r: {on: {event: go}, then: [run: say, run: {name: say, with: {word: bye}, background: true}, notify: done]}
    steps:
      - emit: go
      - {at: "12:01:30", restart: 1s}
      - advance: 1h
      - sent: [{notify: hello, at: "12:01"}, notify: done, {notify: bye, at: "12:02"}]

  - name: run starts either reaction of another rule
    house: |
      switches: {a: {}}
      rules:
        caller: {on: {event: go}, then: [run: target, run: {name: target, part: reset}]}
        target: {when: a, then: [notify: then], reset: [notify: reset]}
    steps:
      - emit: go
      - sent: [notify: then, notify: reset]

  - name: stop ends this reaction, or another rule's, and finally runs
    house: |
      rules:
        long: {on: {event: go}, then: [delay: 1m, notify: unreachable], finally: [notify: long ended]}
        short: {on: {event: halt}, then: [stop: long, stop, notify: unreachable], finally: [notify: short ended]}
    steps:
      - emit: go
      - emit: halt
      - advance: 1h
      - sent: [notify: long ended, notify: short ended]

  - name: stopping a routine does not strand the firings queued behind it
    house: |
      routines: {job: [delay: 1m]}
      rules:
        worker: {on: {event: go}, mode: queue, then: [notify: "${{ trigger.data }}", run: job]}
        skip: {on: {event: skip}, then: [stop: job]}
    steps:
      - emit: {event: go, data: 1}
      - emit: {event: go, data: 2}
      - emit: skip
      - advance: 1h
      - sent: [notify: 1, notify: 2]

  - name: disable stops a rule's runs and lasts through a restart, and enable judges it afresh
    house: |
      switches: {a: {}}
      rules:
        r: {when: a, then: [notify: up, delay: 1m, notify: later]}
        pause: {on: {event: pause}, then: [disable: r]}
        resume: {on: {event: resume}, then: [enable: r]}
    steps:
      - set: {a: on}
      - emit: pause
      - restart: 1h
      - toggle: [a, a]
      - sent: [notify: up]
      - {rule: {r: run}, refused: disabled}
      - emit: resume
      - sent: [notify: up]

  - name: one-off effects carry their fields, in order
    house: |
      adapters: {hub: {type: simulated}}
      devices: {tv: hub>media.tv}
      programs: {say: /usr/bin/true}
      rules:
        r:
          on: {event: go}
          then:
            - call: {service: media.play, entity: tv, data: {volume: 3}}
            - publish: {topic: a/b, payload: {n: "${{ 1 + 1 }}"}, retain: true}
            - http: "http://127.0.0.1/find?q=${{ trigger.data }}"
            - exec: {program: say, arguments: ["${{ trigger.data }}"]}
            - notify: {message: hello, title: Note}
    given: {tv: on}
    steps:
      - emit: {event: go, data: a b&c}
      - sent:
          - call: {service: media.play, entity: [media.tv], data: {volume: 3}}
          - publish: {topic: a/b, payload: {n: 2}, retain: true}
          - http: http://127.0.0.1/find?q=a%20b%26c
          - exec: {program: say, arguments: [a b&c]}
          - notify: {message: hello, title: Note}

  - name: an action does not wait for its effect, and its failure is recorded
    house: |
      rules: {r: {on: {event: go}, then: [http: "http://127.0.0.1/", notify: next]}}
    steps:
      - answer: {http: {error: no route, after: 5s}}
      - emit: go
      - sent: [http: "http://127.0.0.1/", notify: next]
      - advance: 5s
      - alert: no route

  - name: with result it waits, and yields ok, value and error
    house: |
      variables: {got: {}}
      rules: {r: {on: {event: go}, then: [{http: "http://127.0.0.1/", result: reply}, script: got = reply]}}
    steps:
      - answer: {http: {value: 42, after: 5s}}
      - emit: go
      - expect: got == null
      - advance: 5s
      - expect: {got: {ok: true, value: 42, error: null}}
      - answer: {http: {error: no route}}
      - emit: go
      - expect: {got.ok: false, got.error: no route}

  - name: a wait hears an event of the same round
    house: |
      rules:
        a: {on: {event: go}, then: [emit: ask, {wait: {event: answer}, timeout: 1s, then: [notify: heard], else: [notify: missed]}]}
        b: {on: {event: go}, then: [emit: answer]}
    steps:
      - emit: go
      - sent: [notify: heard]

  - name: a fade of a same group takes all along
    house: |
      switches: {a: {kind: dimmer}, b: {kind: dimmer}}
      groups: {g: {members: [a, b], same: true}}
      rules: {r: {on: {event: go}, then: [{fade: {entity: g, to: 50, over: 50s}, result: f}, notify: "${{ f.ok }}"]}}
    steps:
      - emit: go
      - advance: 1m
      - expect: {a.brightness: 50, b.brightness: 50}
      - sent: [notify: "true"]

  - name: a fade of a bound device runs to its end, however slow the echoes
    house: |
      adapters: {hub: {type: simulated}}
      devices: {bulb: hub>bulb}
      switches: {dim: {kind: dimmer, bind: bulb}}
      rules: {r: {on: {event: go}, then: [fade: {entity: bulb, to: 0, over: 50s}]}}
    given: {bulb: {brightness: 50}, dim: {brightness: 50}}
    steps:
      - devices: {bulb: 1500ms}
      - emit: go
      - advance: 2m
      - expect: {bulb: off, dim: off}

  - name: a fade whose device is away at its end says so
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      rules: {r: {on: {event: go}, then: [{fade: {entity: lamp, to: 0, over: 2m, every: 1m}, result: f}, notify: "${{ f.ok }}"]}}
    given: {lamp: {brightness: 50}}
    steps:
      - emit: go
      - report: {lamp: unavailable}
      - advance: 5m
      - sent: [notify: "false"]

  - name: stop in one branch ends them all, and stop in finally ends that
    house: |
      rules: {r: {on: {event: go}, then: [parallel: [[delay: 1m, stop], [delay: 2m, notify: unreachable]]], finally: [notify: tidy, stop, notify: unreachable]}}
    steps:
      - emit: go
      - advance: 1h
      - sent: [notify: tidy]

  - name: empty branches and passes are passed over
    house: |
      rules: {r: {on: {event: go}, then: [parallel: [[], [notify: a]], repeat: {times: 2, then: []}, notify: b]}}
    steps:
      - emit: go
      - sent: [notify: a, notify: b]

  - name: a delay of nothing still ends the step
    house: |
      variables: {n: {initial: 0}}
      rules: {r: {on: {event: go}, then: [repeat: {times: 3, then: [delay: 0s, script: n += 1]}]}}
    steps:
      - emit: go
      - expect: {n: 0}
      - advance: 1s
      - expect: {n: 3}

  - name: restore brings back level and colour temperature
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      rules: {r: {on: {event: go}, then: [snapshot: lamp, turn_off: lamp, delay: 1m, restore: lamp]}}
    given: {lamp: {brightness: 30, color_temp: 2700}}
    steps:
      - emit: go
      - advance: 1m
      - sent: [lamp: off, lamp: {brightness: 30, color_temp: 2700}]

  - name: a duration that is negative or absurd is a fault, not a wait
    house: |
      rules: {r: {on: {event: go}, mode: parallel, then: [delay: "${{ trigger.data }}", notify: unreachable]}}
    steps:
      - emit: {event: go, data: -5s}
      - alert: in r
      - emit: {event: go, data: 99999999999999999999d}
      - alert: in r
      - advance: 1h
      - sent: []

  - name: a fade over no time goes straight to its end
    house: |
      switches: {d: {kind: dimmer}}
      rules: {r: {on: {event: go}, then: [fade: {entity: d, to: 40, over: "${{ '0s' }}"}, notify: done]}}
    steps:
      - emit: go
      - expect: {d.brightness: 40}
      - sent: [notify: done]

  - name: a fade that begins late catches up with where it should be
    house: |
      switches: {d: {kind: dimmer}}
      rules: {r: {on: {at: "12:10", late: 1h}, then: [fade: {entity: d, from: 0, to: 100, over: 100m, since: "${{ trigger.due }}"}]}}
    steps:
      - restart: 40m
      - expect: {d.brightness: 30}

  - name: a fade of a number keeps to its step
    house: |
      switches: {n: {kind: number, min: 0, max: 10, step: 1}}
      rules: {r: {on: {event: go}, then: [fade: {entity: n, attribute: state, to: 10, over: 1m, every: 7s}]}}
    steps:
      - emit: go
      - advance: 1m
      - expect: {n: 10}

  - name: an outside write ends a fade even if it changes nothing
    house: |
      switches: {d: {kind: dimmer}}
      rules: {r: {on: {event: go}, then: [fade: {entity: d, to: 100, over: 100s}]}}
    steps:
      - emit: go
      - {at: "12:00:00.500", set: {d: off}}
      - advance: 1h
      - expect: not d

  - name: stop ends a routine that runs in the background
    house: |
      routines: {blink: [repeat: {every: 1m, while: "true", then: [notify: beat]}]}
      rules:
        begin: {on: {event: go}, then: [run: {name: blink, background: true}]}
        halt: {on: {event: halt}, then: [stop: blink]}
    steps:
      - emit: go
      - {at: "12:01:30", emit: halt}
      - advance: 1h
      - sent: [notify: beat, notify: beat]

  - name: a routine that calls itself has its own parameters each time
    house: |
      routines: {down: {parameters: [n], then: [{if: n > 0, then: [run: {name: down, with: {n: "${{ n - 1 }}"}}]}, delay: 1s, notify: "${{ n }}"]}}
      rules: {r: {on: {event: go}, then: [run: {name: down, with: {n: 2}}]}}
    steps:
      - emit: go
      - restart: 0s
      - advance: 1m
      - sent: [notify: 0, notify: 1, notify: 2]
