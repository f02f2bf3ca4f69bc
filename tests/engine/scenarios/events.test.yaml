scenarios:
  - name: changed filters by from and to, each a value or a list
    house: |
      switches: {mode: {kind: select, options: [home, away, night, off]}}
      rules:
        r:
          on: {changed: mode, from: [home, night], to: off}
          then: [notify: "${{ trigger.from }} to ${{ trigger.value }}"]
    steps:
      - set: {mode: off}
      - set: {mode: away}
      - set: {mode: off}
      - set: {mode: night}
      - set: {mode: off}
      - sent: [notify: home to off, notify: night to off]

  - name: changed follows one attribute, or availability
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      rules:
        level: {on: {changed: lamp.brightness}, then: [notify: "level ${{ trigger.value }}"]}
        lost: {on: {changed: lamp.available, to: false}, then: [notify: lost]}
        state: {on: {changed: lamp}, then: [notify: state]}
    given: {lamp: {brightness: 10}}
    steps:
      - report: {lamp: {brightness: 50}}
      - report: {lamp: unavailable}
      - sent: [notify: level 50, notify: lost]

  - name: a first value, a retained message and a return with the old value are not events
    house: |
      adapters: {hub: {type: simulated}}
      devices: {t: hub>t}
      variables: {twice: {expr: t * 2}}
      rules: {r: {on: [{changed: t}, {changed: twice}], then: [notify: "${{ trigger.value }}"]}}
    steps:
      - report: {t: 1}
      - retained: {t: 2}
      - report: {t: unavailable}
      - report: {t: 2}
      - sent: []
      - report: {t: unavailable}
      - report: {t: 3}
      - sent: [notify: 3, notify: 6]

  - name: reported fires for every live report, and for no old one
    house: |
      adapters: {hub: {type: simulated}}
      devices: {remote: {id: hub>remote, kind: button}}
      rules: {r: {on: {reported: remote, to: single}, then: [notify: pressed]}}
    steps:
      - press: [remote, remote]
      - report: {remote: double}
      - retained: {remote: single}
      - restart: 1m
      - sent: [notify: pressed, notify: pressed]

  - name: written fires for the same value again, and changed does not
    house: |
      variables: {v: {initial: 1}}
      rules:
        c: {on: {changed: v}, then: [notify: changed]}
        w: {on: {written: v}, then: [notify: written]}
    steps:
      - set: {v: 1}
      - set: {v: 2}
      - sent: [notify: written, notify: changed, notify: written]

  - name: by tells a rule's doing from anybody else's
    house: |
      switches: {a: {}}
      rules:
        flip: {on: {event: go}, then: [toggle: a]}
        person: {on: {changed: a, by: outside}, then: [notify: person]}
        robot: {on: {changed: a, by: rule}, then: [notify: "${{ trigger.by }}"]}
    steps:
      - toggle: a
      - emit: go
      - sent: [notify: person, notify: rule]

  - name: one change fires a rule once, however many of its events it matches
    house: |
      switches: {a: {}}
      rules: {r: {on: [{changed: a}, {written: a}], then: [notify: once]}}
    steps:
      - toggle: a
      - sent: [notify: once]

  - name: a hub's event and the house's own are kept apart
    house: |
      adapters: {hub: {type: simulated}}
      rules:
        own: {on: {event: ring}, then: [notify: "own ${{ trigger.data.n }}"]}
        theirs: {on: {event: ring, adapter: hub}, then: [emit: {event: ring, data: {n: 2}}]}
    steps:
      - emit: {event: ring, data: {n: 1}}
      - emit: {event: ring, adapter: hub}
      - sent: [notify: own 1, notify: own 2]

  - name: mqtt matches wildcards, reads JSON, and skips retained messages
    house: |
      adapters: {hub: {type: simulated}}
      rules:
        below: {on: {mqtt: "cellar/#"}, then: [notify: "${{ trigger.topic }}"]}
        level: {on: {mqtt: "+/temp"}, then: [notify: "${{ trigger.payload.c }}"]}
    steps:
      - mqtt: {topic: hall/temp, payload: {c: 21}}
      - mqtt: {topic: hall/temp, payload: {c: 22}, retained: true}
      - mqtt: {topic: hall/a/temp, payload: {c: 23}}
      - mqtt: {topic: cellar, payload: x}
      - mqtt: {topic: cellar/a/b, payload: x}
      - sent: [notify: 21, notify: cellar, notify: cellar/a/b]

  - name: start fires at each start with the devices caught up, and not at a reload
    house: |
      adapters: {hub: {type: simulated}}
      devices: {t: hub>t}
      rules: {r: {on: start, then: [notify: "${{ t }}"]}}
    given: {t: 1}
    steps:
      - reload: {}
      - restart: {down: 1m, given: {t: 2}}
      - sent: [notify: 1, notify: 2]

  - name: a request is routed by path and method, and answers 204 without a respond
    house: |
      rules:
        read: {on: {request: /thing, method: GET}, then: [respond: {body: {n: "${{ trigger.query.n }}"}}]}
        write: {on: {request: /thing, method: POST}, then: [notify: "${{ trigger.body.text }}"]}
    steps:
      - request: /thing?n=4
      - response: {body: {n: "4"}}
      - request: {path: /thing, method: POST, body: {text: hello}}
      - response: {status: 204}
      - sent: [notify: hello]
      - {request: {path: /thing, method: PUT}, refused: no rule}

  - name: requests run side by side, end when the client leaves, and are not saved
    house: |
      rules:
        slow:
          on: {request: /slow}
          then: [delay: 1m, respond: "${{ trigger.query.n }}"]
          finally: [notify: "end ${{ trigger.query.n }}"]
    steps:
      - request: /slow?n=1
      - request: /slow?n=2
      - hang_up:
      - sent: [notify: end 1]
      - advance: 1m
      - response: "2"
      - request: /slow?n=3
      - restart: 1s
      - advance: 1h
      - response: none
      - sent: [notify: end 2]

  - name: a request that has had its answer is still not saved after a reload
    house: |
      rules: {r: {on: {request: /go}, then: [respond: ok, delay: 1m, notify: later]}}
    steps:
      - request: /go
      - response: ok
      - reload: {}
      - restart: 1s
      - advance: 1h
      - sent: []

  - name: refuse answers a request with 400, and a fault with 500
    house: |
      rules:
        picky: {on: {request: /picky}, then: [refuse: not today, notify: unreachable]}
        faulty: {on: {request: /faulty}, then: [script: trigger.body.a.b]}
    steps:
      - request: /picky
      - response: {status: 400, body: {error: not today}}
      - sent: []
      - request: /faulty
      - response: {status: 500}
      - alert: in faulty

  - name: a request whose rule runs away is answered with an error
    house: |
      rules: {r: {on: {request: /go}, then: [repeat: {while: "true", then: [let: {x: 1}]}]}}
    steps:
      - request: /go
      - alert: runaway
      - response: {status: 500}

  - name: a request that its constraints turn down goes to the next rule
    house: |
      rules:
        a: {on: {request: /go}, if: trigger.query.n == "1", then: [respond: one]}
        b: {on: {request: /go}, then: [respond: {status: 418, body: other}]}
    steps:
      - request: /go?n=1
      - response: one
      - request: /go
      - response: {status: 418, body: other}

  - name: hanging up on a queued rule lets the next request in
    house: |
      rules: {r: {on: {request: /go}, mode: queue, then: [delay: 1m, respond: "${{ trigger.query.n }}"]}}
    steps:
      - request: /go?n=1
      - request: /go?n=2
      - hang_up:
      - advance: 1m
      - response: "2"
