scenarios:
  - name: restart, the default, drops the waiting run after its finally
    house: |
      rules:
        r:
          on: {event: go}
          then: [notify: "begin ${{ trigger.data }}", delay: 1m, notify: "end ${{ trigger.data }}"]
          finally: [notify: "tidy ${{ trigger.data }}"]
    steps:
      - emit: {event: go, data: 1}
      - emit: {event: go, data: 2}
      - advance: 1h
      - sent: [notify: begin 1, notify: tidy 1, notify: begin 2, notify: end 2, notify: tidy 2]

  - name: ignore drops the new firing
    house: |
      rules: {r: {on: {event: go}, mode: ignore, then: [delay: 1m, notify: "${{ trigger.data }}"]}}
    steps:
      - emit: {event: go, data: 1}
      - emit: {event: go, data: 2}
      - advance: 1h
      - sent: [notify: 1]

  - name: queue runs firings one after another, through a restart
    house: |
      rules: {r: {on: {event: go}, mode: queue, then: [delay: 1m, notify: "${{ trigger.data }}"]}}
    steps:
      - emit: {event: go, data: 1}
      - emit: {event: go, data: 2}
      - emit: {event: go, data: 3}
      - restart: 10s
      - advance: 1h
      - sent: [{notify: 1, at: "12:01"}, {notify: 2, at: "12:02"}, {notify: 3, at: "12:03"}]

  - name: a firing at the moment that a delay ends comes after it
    house: |
      rules: {r: {on: {event: go}, then: [delay: 1m, notify: end]}}
    steps:
      - emit: go
      - {at: "12:01", emit: go}
      - advance: 1h
      - sent: [{notify: end, at: "12:01"}, {notify: end, at: "12:02"}]

  - name: a run that ends on the rule's own beat is finished before the next begins
    house: |
      rules: {r: {on: {every: 10m}, then: [notify: begin, delay: 10m, notify: end]}}
    steps:
      - advance: 20m
      - sent: [notify: begin, notify: end, notify: begin]

  - name: reset stops then first, and without a reset then runs to its end
    house: |
      switches: {a: {}}
      rules:
        cut: {when: a, then: [delay: 1m, notify: unreachable], reset: [notify: reset]}
        whole: {when: a, then: [delay: 1m, notify: whole]}
    steps:
      - toggle: [a, a]
      - advance: 1h
      - sent: [notify: reset, notify: whole]

  - name: a new rise stops a reset that is waiting
    house: |
      switches: {motion: {}, lamp: {}}
      rules: {r: {when: motion, then: [turn_on: lamp], reset: [delay: 1m, turn_off: lamp]}}
    steps:
      - toggle: [motion, motion, motion]
      - advance: 1h
      - expect: lamp

  - name: finally runs after a fault that ends the run
    house: |
      rules: {r: {on: {event: go}, then: [delay: "${{ trigger.data }}", notify: unreachable], finally: [notify: tidy]}}
    steps:
      - emit: {event: go, data: soon}
      - alert: soon
      - sent: [notify: tidy]

  - name: for_each gives each member its own timers
    house: |
      switches: {doors: {count: 2}}
      rules: {r: {for_each: doors, as: door, when: {test: door, for: 5m}, then: [notify: "${{ door.name }}"]}}
    steps:
      - set: {doors.1: on}
      - {at: "12:02", set: {doors.0: on}}
      - restart: 1m
      - advance: 1h
      - sent: [{notify: doors.1, at: "12:05"}, {notify: doors.0, at: "12:07"}]

  - name: the instances of a long bank run in the bank's order
    house: |
      switches: {cells: {count: 11}}
      variables: {order: {initial: []}}
      rules: {r: {for_each: cells, on: {event: go}, then: [script: "push(order, int(substr(item.name, 6)))"]}}
    steps:
      - emit: go
      - expect: {order: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]}

  - name: instances come and go with a list, and those that stay run on
    house: |
      variables: {jobs: {initial: [a, b]}}
      rules:
        r: {for_each: jobs, when: "true", then: [delay: 5m, notify: "done ${{ item }}"], finally: [notify: "end ${{ item }}"]}
    steps:
      - {at: "12:01", set: {jobs: [c, b]}}
      - sent: [notify: end a]
      - advance: 1h
      - sent: [{notify: done b, at: "12:05"}, notify: end b, {notify: done c, at: "12:06"}, notify: end c]

  - name: a dynamic group takes in new devices, keeps unavailable ones, and drops removed ones
    house: |
      adapters: {hub: {type: simulated}}
      groups: {batteries: {select: entity.battery != null}}
      rules: {low: {for_each: batteries, when: item.battery < 20, then: [notify: "${{ item.id }}"]}}
    given: {hub>a: {state: on, battery: 90}, hub>mains: on}
    steps:
      - report: {hub>b: {state: on, battery: 10}}
      - sent: [notify: b]
      - report: {hub>b: unavailable}
      - expect: {len(batteries): 2}
      - report: {hub>b: {state: on, battery: 10}}
      - restart: 1m
      - sent: []
      - report: {hub>b: removed}
      - expect: {len(batteries): 1}

  - name: changed on a dynamic group hears the change that makes a member join
    house: |
      switches: {a: {}, b: {}}
      groups: {lit: {select: entity.state == true}}
      rules: {r: {on: {changed: lit}, then: [notify: "${{ trigger.name }} ${{ trigger.value }}"]}}
    steps:
      - set: {a: on}
      - sent: [notify: a true]

  - name: for_each goes through objects that hold entities
    house: |
      switches: {a: {}, b: {}}
      rules: {r: {for_each: "[{door: a, name: 'front'}, {door: b, name: 'back'}]", when: {test: item.door, for: 1m}, then: [notify: "${{ item.name }}"]}}
    steps:
      - set: {b: on}
      - restart: 1s
      - advance: 1m
      - sent: [notify: back]

  - name: a restarted run's waiting finally does not undo the new run
    house: |
      switches: {valve: {}, pump: {}}
      rules:
        r: {on: {event: go}, then: [turn_on: [valve, pump], delay: 10m], finally: [turn_off: pump, delay: 5s, turn_off: valve]}
    steps:
      - emit: go
      - {at: "12:01", emit: go}
      - {at: "12:02", expect: {pump: on, valve: on}}

  - name: a queue behind an unsaved request run goes on after a restart
    house: |
      rules: {r: {on: [{request: /go}, {event: go}], mode: queue, then: [delay: 1m, notify: "${{ trigger.kind }}"]}}
    steps:
      - request: /go
      - emit: go
      - restart: 1s
      - advance: 1h
      - sent: [notify: event]

  - name: rules that stop each other in their finally come to rest
    house: |
      rules:
        a: {on: {event: go}, then: [delay: 1m], finally: [stop: b, notify: a]}
        b: {on: {event: go}, then: [delay: 2m], finally: [stop: a, notify: b]}
    steps:
      - emit: go
      - advance: 1h
      - sent: [notify: b, notify: a]

  - name: a member that its own finally puts back begins again
    house: |
      variables: {jobs: {initial: [a]}}
      rules: {r: {for_each: jobs, when: "true", then: [notify: begin, delay: 1h], finally: [script: "jobs = ['a']"]}}
    steps:
      - set: {jobs: []}
      - sent: [notify: begin, notify: begin]

  - name: a member that comes back during its finally begins again
    house: |
      variables: {jobs: {initial: [a]}}
      rules: {r: {for_each: jobs, when: "true", then: [notify: begin, delay: 1h], finally: [delay: 1m]}}
    steps:
      - set: {jobs: []}
      - set: {jobs: [a]}
      - advance: 5m
      - sent: [notify: begin, notify: begin]
