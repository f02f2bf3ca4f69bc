# Devices that ramp, round, travel and answer for others.
scenarios:
  - name: a ramp after a bridge's instant echo is the command's doing
    house: &lamp |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      variables: {hands: {initial: []}, changes: {initial: 0}}
      rules:
        dim: {on: {event: dim}, then: [set: {lamp: {brightness: 80}}]}
        hand: {on: {changed: lamp.brightness, by: person}, then: [script: "push(hands, trigger.to)"]}
        any: {on: {changed: lamp.brightness}, then: [script: changes += 1]}
    given: {lamp: {state: off, brightness: 10}}
    steps:
      - devices: {lamp: {ramp: 4s, optimistic: true}}
      - emit: dim
      - advance: 2s
      - expect: {lamp.brightness: 40, lamp.last_actor: rule}
      - advance: 1m
      - expect: {lamp.brightness: 80, hands: []}
      - report: {lamp: {brightness: 30}}
      - expect: {hands: [30], lamp.changed_by: outside}

  - name: a level that the command never passes is a person's at once
    house: *lamp
    given: {lamp: {state: on, brightness: 40, travel: 15}}
    steps:
      - emit: dim
      - report: {lamp: {brightness: 100}}
      - expect: {hands: [100]}

  - name: a lamp that is left on the way was dimmed by a person, which is no second change
    house: *lamp
    given: {lamp: {state: off, brightness: 10, travel: 15}}
    steps:
      - emit: dim
      - report: {lamp: {brightness: 30}}
      - advance: 14s
      - expect: {hands: [], changes: 2}
      - advance: 1s
      - expect: {hands: [30], changes: 2, lamp.last_actor: person}

  - name: the hub's word for who did it counts even on the way
    house: *lamp
    given: {lamp: {state: off, brightness: 10, travel: 15}}
    steps:
      - emit: dim
      - report: {lamp: {brightness: 30, by: person}}
      - expect: {hands: [30]}

  - name: a reload in the middle of a ramp changes nothing
    house: *lamp
    given: {lamp: {state: off, brightness: 10}}
    steps:
      - devices: {lamp: {ramp: 4s, optimistic: true}}
      - emit: dim
      - advance: 1500ms
      - reload: {}
      - advance: 1m
      - expect: {lamp.brightness: 80, hands: []}

  - name: an automation's ramp stays the automation's, though the hub tells only at first
    house: *lamp
    given: {lamp: {state: on, brightness: 90, travel: 15}}
    steps:
      - report: {lamp: {brightness: 70, by: automation}}
      - advance: 2s
      - report: {lamp: {brightness: 50}}
      - expect: {hands: [], lamp.last_actor: automation, lamp.changed_by: outside}
      - advance: 10s
      - report: {lamp: {brightness: 20}}
      - expect: {hands: [20]}

  - name: a fade goes on through its lamp's ramps and an automation, and yields to a person
    house: &fade |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      variables: {outcome: {}}
      rules:
        wake:
          on: {event: wake}
          then:
            - {fade: {entity: lamp, to: 100, over: 100s, every: 10s}, result: faded}
            - script: outcome = faded.ok
    given: {lamp: {state: off, brightness: 1}}
    steps:
      - devices: {lamp: {ramp: 2s, optimistic: true}}
      - emit: wake
      - advance: 38s
      - report: {lamp: {brightness: 5, by: automation}}
      - advance: 20s
      - expect: {lamp.brightness: 50, outcome: null}
      - report: {lamp: {brightness: 5}}
      - expect: {outcome: false}

  - name: a fade does not light a lamp that an automation has put out
    house: *fade
    given: {lamp: {state: off, brightness: 1}}
    steps:
      - emit: wake
      - advance: 35s
      - report: {lamp: {state: off, by: automation}}
      - advance: 2m
      - expect: {lamp: off, outcome: false}

  - name: a setpoint that is rounded is not sent again
    house: |
      adapters: {hub: {type: simulated}}
      devices: {valve: {id: hub>valve, rounds_to: 0.5, optimistic: true, delay: 200ms}}
      keep: {valve: [{manual: 1h}, {state: {setpoint: 20.3}}]}
    given: {valve: {state: heat, setpoint: 17}}
    steps:
      - advance: 3h
      - sent: [{valve: {setpoint: 20.3}}]
      - expect: {valve.setpoint: 20.5, valve.last_actor: rule}

  - name: a valve may take minutes to say how it has rounded
    house: |
      adapters: {hub: {type: simulated}}
      devices: {valve: hub>valve}
      keep: {valve: [{state: {setpoint: 20.3}}]}
    given: {valve: {state: heat, setpoint: 17, step: 0.5, travel: 15}}
    steps:
      - advance: 5m
      - report: {valve: {setpoint: 20.5}}
      - sent: [{valve: {setpoint: 20.3}}]
      - expect: {valve.last_actor: rule}

  - name: a blind that stops a little short has arrived, and one that stops far short has not
    house: &orders |
      adapters: {hub: {type: simulated}}
      devices: {it: hub>it}
      variables: {outcome: {}}
      rules:
        order:
          on: {event: order}
          mode: parallel
          then:
            - {set: {it: "${{ trigger.data }}"}, result: answer}
            - script: outcome = answer.error ?? "ok"
    given: {it: {state: on, class: cover, position: 100}}
    steps:
      - devices: {it: {ramp: 20s, stops_short: 4}}
      - emit: {event: order, data: {position: 30}}
      - advance: 19s
      - expect: {outcome: null}
      - advance: 17s
      - expect: {outcome: ok, it.position: 34}
      - devices: {it: {ramp: 20s, stops_short: 20}}
      - emit: {event: order, data: {position: 90}}
      - advance: 2m
      - expect: contains(outcome, "did not confirm")

  - name: a door has not opened until it has stopped moving, and is told again while it closes
    house: *orders
    given: {it: {state: on, class: cover, moving: closing}}
    steps:
      - devices: {it: deaf}
      - emit: {event: order, data: true}
      - sent: [{it: on}]
      - report: {it: {moving: opening}}
      - expect: {outcome: null}
      - report: {it: {moving: null}}
      - expect: {outcome: ok}

  - name: stop ends the command that is under way
    house: *orders
    given: {it: {state: on, class: cover, position: 100}}
    steps:
      - devices: {it: {ramp: 20s}}
      - emit: {event: order, data: false}
      - advance: 11s
      - set: {it: {stop: true}}
      - expect: {outcome: it was stopped}
      - advance: 2h
      - sent: [{it: off}, {it: {stop: true}}]
      - expect: {it.position: 50}

  - name: a hub's refusal fails the command at once
    house: *orders
    given: {it: off}
    steps:
      - devices: {it: {error: the fuse has blown}}
      - emit: {event: order, data: true}
      - expect: contains(outcome, "the fuse has blown")

  - name: a lock that jams is neither locked nor unlocked, fails its command, and takes another
    house: *orders
    given: {it: {state: on, class: lock}}
    steps:
      - devices: {it: deaf}
      - emit: {event: order, data: false}
      - report: {it: {state: off, jammed: true}}
      - expect: {it: unknown, it.jammed: true, it.reachable: true, 'contains(outcome, "jammed")': true}
      - alert: it is jammed
      - toggle: it
        refused: cannot be toggled
      - set: {it: on}
      - sent: [{it: off}, {it: on}]

  - name: a fan of three speeds that ignores the next has not obeyed
    house: *orders
    given: {it: {state: on, speed: 33, speed_step: 33.333}}
    steps:
      - devices: {it: deaf}
      - emit: {event: order, data: {speed: 66}}
      - advance: 15s
      - expect: contains(outcome, "did not confirm")
      - emit: {event: order, data: {speed: 50}}
      - report: {it: {speed: 66}}
      - expect: {outcome: ok}

  - name: a colour temperature beyond a lamp's range is confirmed at its end
    house: *orders
    given: {it: {state: on, color_temp: 3000, color_temp_min: 2200, color_temp_max: 4000}}
    steps:
      - devices: {it: deaf}
      - emit: {event: order, data: {color_temp: 6500}}
      - report: {it: {color_temp: 4000}}
      - expect: {outcome: ok}

  - name: what is outside a device's range or options is refused with them
    house: |
      adapters: {hub: {type: simulated}}
      devices: {valve: hub>valve, dial: hub>dial}
    given:
      valve: {state: heat, class: climate, options: [heat, "off"], setpoint: 20, min: 5, max: 30}
      dial: {state: 3, class: number, min: 0, max: 10}
    steps:
      - {set: {valve: {setpoint: 30.5}}, refused: its setpoint is from 5 to 30}
      - {set: {valve: {setpoint: -200}}, refused: its setpoint is from 5 to 30}
      - {set: {valve: cool}, refused: "not one of: heat, off"}
      - {set: {dial: 50}, refused: its state is from 0 to 10}
      - set: {valve: {setpoint: 30}, dial: 0}
      - expect: {valve.setpoint: 30, dial: 0}

  - name: a command is left out only if the device is surely so
    house: |
      adapters: {hub: {type: simulated}}
      devices: {plain: hub>plain, group: hub>group, dark: hub>dark, white: hub>white}
    given:
      plain: on
      group: {state: on, inexact: true}
      dark: {state: off, color: "#ff0000"}
      white: {state: on, color: "#ff0000", color_temp: 2700, color_mode: white}
    steps:
      - set: {plain: on, white: {color_temp: 2700}}
      - sent: []
      - set: {group: on}
      - set: {dark: {color: "#ff0000"}}
      - set: {white: {color: "#ff0000"}}
      - sent: [{group: on}, {dark: {color: "#ff0000"}}, {white: {color: "#ff0000"}}]

  - name: restore gives a lamp its colour or its white, and yields only to a person
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp}
      rules:
        flash:
          on: {event: flash}
          then: [snapshot: lamp, set: {lamp: {color_temp: 6000}}, delay: 1m, restore: lamp]
    given: {lamp: {state: on, color: "#0000ff", color_temp: 2000, color_mode: color}}
    steps:
      - emit: flash
      - report: {lamp: {color_temp: 5000, by: automation}}
      - advance: 1m
      - sent: [{lamp: {color_temp: 6000}}, {lamp: {state: on, color: "#0000ff"}}]
      - expect: {lamp.color_mode: color, lamp.color_temp: 5000}
      - emit: flash
      - report: {lamp: {color_temp: 4000}}
      - advance: 1m
      - sent: [{lamp: {color_temp: 6000}}]

  - name: a device with no known state takes commands, and an unavailable one does not
    house: |
      adapters: {hub: {type: simulated}}
      devices: {new: hub>new, kept: hub>kept, gone: hub>gone}
      keep: {kept: [{state: on}]}
    given: {new: unknown, kept: unknown}
    steps:
      - sent: [{kept: on}]
      - expect: {new.available: false, new.reachable: true, gone.reachable: false}
      - {set: {gone: on}, refused: unavailable}
      - toggle: new
      - sent: [{new: on}]
      - expect: {new: on}

  - name: keep's manual is for people, and an automation is undone
    house: |
      adapters: {hub: {type: simulated}}
      devices: {fan: hub>fan}
      keep: {fan: [{manual: 1h}, {state: off}]}
    given: {fan: off}
    steps:
      - report: {fan: {state: on, by: automation}}
      - sent: [{fan: off}]
      - report: {fan: on}
      - sent: []

  - name: a device that undoes every correction is corrected less and less often
    house: &kept |
      adapters: {hub: {type: simulated}}
      devices: {fan: hub>fan}
      keep: {fan: [{state: off}]}
    given: {fan: off}
    steps:
      - repeat: {times: 5, steps: [report: {fan: on}, sent: [{fan: off}]]}
      - report: {fan: on}
      - alert: fan keeps undoing what it is told
      - advance: 30s
      - sent: [{fan: off, at: "12:00:30"}]
      - report: {fan: on}
      - restart: 1s
      - sent: [{fan: off}]
      - advance: 1h
      - report: {fan: on}
      - sent: [{fan: off}]

  - name: the pause between corrections doubles
    house: *kept
    given: {fan: off}
    other_alerts: ignore
    steps:
      - repeat: {times: 6, steps: [report: {fan: on}]}
      - advance: 30s
      - sent: any
      - report: {fan: on}
      - advance: 1m
      - report: {fan: on}
      - advance: 2m
      - sent: [{fan: off, at: "12:01:30"}, {fan: off, at: "12:03:30"}]

  - name: a person who insists is corrected each time
    house: *kept
    given: {fan: off}
    steps:
      - repeat: {times: 20, steps: [report: {fan: {state: on, by: person}}, sent: [{fan: off}]]}

  - name: a binding does not fight its device for ever either
    house: |
      adapters: {hub: {type: simulated}}
      devices: {relay: hub>relay}
      switches: {pump: {bind: relay}}
      rules: {veto: {on: {written: pump, to: on}, then: [refuse: no water]}}
    given: {relay: off}
    other_alerts: ignore
    steps:
      - repeat: {times: 5, steps: [report: {relay: on}, sent: [{relay: off}]]}
      - report: {relay: on}
      - advance: 1m
      - sent: [{relay: off, at: "12:00:30"}]

  - name: a sensor's first live detection is a change, and a lamp's or an old one is not
    house: |
      adapters: {hub: {type: simulated}}
      devices: {leak: hub>leak, dry: hub>dry, old: hub>old, lamp: {id: hub>lamp, class: light}}
      rules: {tell: {on: {changed: [leak, dry, old, lamp]}, then: [notify: "${{ trigger.name }}"]}}
    steps:
      - report: {leak: on, dry: off, lamp: on}
      - sync: {old: on}
      - sent: [notify: leak]

  - name: a reading is typed by class, unit or use, and is otherwise unknown and told
    house: |
      adapters: {hub: {type: simulated}}
      devices:
        door: {id: hub>door, class: door}
        warmth: {id: hub>warmth, unit: °C}
        level: hub>level
        flag: hub>flag
        mode: {id: hub>mode, class: door}
      conditions: {all: level > 5 and flag and mode == "open"}
    steps:
      - report: {door: "Closed ", warmth: "21,5 °C", level: "7 %", flag: AUS, mode: open}
      - expect: {door: false, warmth: 21.5, level: 7, flag: false, mode == "open": true}
      - report: {door: ajar, warmth: 70 °F, level: "1,234", flag: maybe}
      - expect: {door: unknown, warmth: unknown, level: unknown, flag: unknown}
      - alert: [door reported "ajar", warmth reported "70 °F", 'level reported "1,234"', flag reported "maybe"]
      - report: {warmth: 20}
      - report: {warmth: nan}
      - expect: {warmth: unknown}

  - name: a device's text is not true for being text
    house: |
      adapters: {hub: {type: simulated}}
      devices: {a: hub>a, b: hub>b, heating: hub>heating}
      groups: {both: {members: [a, b]}}
      conditions: {either: any(both)}
    given: {a: "off ", b: closed, heating: {state: "off", class: climate}}
    steps:
      - expect: {either: false, not heating: true}
      - report: {heating: heat, b: sideways}
      - expect: {either: unknown, not heating: false}
      - alert: b is "sideways", which is neither on nor off

  - name: a device that its hub has lost has an alert
    house: *kept
    given: {fan: off}
    steps:
      - report: {fan: removed}
      - alert: hub has no device "fan"

  - name: a run waits for its call, and a failure is an alert
    house: &call |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp, front: {id: hub>front, class: lock}}
      variables: {ended: {initial: []}}
      rules:
        go:
          on: {event: go}
          then: [call: script.first, call: script.second, script: "push(ended, trigger.data)"]
        let_in: {on: {event: ring}, then: [call: script.greet, turn_off: front]}
    steps:
      - answer: {call: {after: 3s, error: it broke}}
      - emit: {event: go, data: 1}
      - advance: 5s
      - sent: [{call: {service: script.first}, at: "12:00"}, {call: {service: script.second}, at: "12:00:03"}]
      - expect: {ended: []}
      - advance: 1s
      - expect: {ended: [1]}
      - alert: it broke

  - name: two firings in quick succession lose nothing to a call, and a slow call is restarted
    house: *call
    steps:
      - answer: {call: {after: 3s}}
      - emit: {event: go, data: 1}
      - emit: {event: go, data: 2}
      - advance: 2s
      - emit: {event: go, data: 3}
      - advance: 1m
      - expect: {ended: [1, 3]}

  - name: what follows a call that an outage cut off is late
    house: *call
    given: {front: on}
    steps:
      - answer: {call: {after: 3s}}
      - emit: ring
      - restart: 3h
      - advance: 1m
      - sent: [call: {service: script.greet}]
      - alert: [a restart interrupted it, held back]

  - name: a stated confirm_within holds for a device that travels, even if it is the usual one
    house: |
      adapters: {hub: {type: simulated}}
      devices: {blind: {id: hub>blind, confirm_within: 15s}}
      variables: {outcome: {initial: null}}
      rules:
        shut: {on: {event: shut}, then: [{turn_off: blind, result: answer}, script: outcome = answer]}
    given: {blind: {state: on, class: cover, travel: 120}}
    steps:
      - devices: {blind: deaf}
      - emit: shut
      - advance: 16s
      - expect: {outcome.ok: false}

  - name: a device with no state has the actions of its class, and set takes a value beside attributes
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: {id: hub>lamp, class: light}}
      rules:
        act: {on: {event: act}, then: [script: "performAction(lamp, trigger.data.action, trigger.data.arguments)"]}
    given: {lamp: unknown}
    steps:
      - devices: {lamp: deaf}
      - emit: {event: act, data: {action: power_switch.off, arguments: {}}}
      - emit: {event: act, data: {action: set, arguments: {value: true, brightness: 30}}}
      - sent: [{lamp: off}, {lamp: {state: on, brightness: 30}}]

  - name: a bound device that missed its switch's command is put right when it reports
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: {id: hub>lamp, class: light}}
      switches: {wish: {bind: lamp}}
    given: {lamp: off}
    steps:
      - devices: {lamp: {error: no route}}
      - set: {wish: on}
      - alert: no route
      - devices: {lamp: obedient}
      - report: {lamp: off}
      - expect: {wish: on, lamp: on}

  - name: a bound gate that missed its switch's command stays shut, and the switch follows it
    house: |
      adapters: {hub: {type: simulated}}
      devices: {gate: {id: hub>gate, class: garage}}
      switches: {wish: {bind: gate}}
    given: {gate: off}
    steps:
      - devices: {gate: {error: no route}}
      - set: {wish: on}
      - alert: no route
      - devices: {gate: obedient}
      - report: {gate: off}
      - advance: 10m
      - expect: {wish: off, gate: off}

  - name: a slow lamp's late reports of quick commands do not move its switch
    house: &bound_lamp |
      adapters: {hub: {type: simulated}}
      devices: {lamp: {id: hub>lamp, class: light}}
      switches: {wish: {bind: lamp}}
      variables: {changes: {initial: 0}}
      rules: {count: {on: {changed: wish}, then: [script: changes += 1]}}
    given: {lamp: off}
    steps:
      - devices: {lamp: {delay: 2s, optimistic: true}}
      - repeat: {times: 2, steps: [set: {wish: on}, advance: 300ms, set: {wish: off}, advance: 300ms]}
      - advance: 1m
      - expect: {wish: off, lamp: off, changes: 4}

  - name: what looked like such a report moves the switch once it has lasted
    house: *bound_lamp
    given: {lamp: {state: off, travel: 1}}
    steps:
      - set: {wish: on}
      - set: {wish: off}
      - report: {lamp: on}
      - expect: {wish: off}
      - advance: 3s
      - expect: {wish: on, lamp: on, changes: 3}
