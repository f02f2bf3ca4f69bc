# A hub's own words and ids, attributes that a device lacks, and values that keep their types.
x-hub: &hub |
  adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
  devices:
    front: hass>lock.front
    tv: hass>media_player.tv
    anna: hass>person.anna
    blind: hass>cover.blind
    lamp: hass>light.hall
    probe: hass>sensor.probe
  rules:
    watch:
      on:
        - {changed: tv, to: playing, id: plays}
        - {changed: tv, from: playing, to: paused, for: 5m, id: paused}
        - {changed: anna, to: home, id: home}
        - {changed: anna, to: Work, id: at_work}
        - {changed: anna, from: Work, id: left_work}
        - {changed: blind, from: closed, to: open, id: opened}
        - {changed: front, from: locked, to: unlocked, id: unlocked}
        - {changed: front, to: jammed, id: jammed}
      then: [notify: "${{ trigger.id }}"]
x-arrive: &arrive |
  adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
  devices: {front: hass>lock.front, anna: hass>person.anna}
  rules:
    welcome: {on: {changed: anna, from: Work}, then: [turn_off: front]}

scenarios:
  - name: a lock has its words, and is neither locked nor unlocked while it is away
    house: *hub
    given: {front: on}
    steps:
      - expect: {front == "locked": true, front != "locked": false, front == "unlocked": false, front.hub_state: locked}
      - report: {front: unavailable}
      - expect: {front == "locked": unknown, front != "locked": unknown, front == "unavailable": true}
      - expect: {front == "unknown": false, front.hub_state: unavailable}
      - report: {front: unknown}
      - expect: {front == "unknown": true, front == "unavailable": false, front != "locked": unknown}

  - name: a player's, a person's and a cover's words are exact, and a lamp's are truths
    house: *hub
    given:
      tv: {state: on, playback: paused}
      anna: {state: off, hub_state: Work}
      blind: {state: on, moving: opening}
      lamp: on
    steps:
      - expect: [tv == "paused", tv != "playing", tv == "on", 'contains(["playing", "paused"], tv)', tv.state === true]
      - expect: [anna == "Work", anna != "home", anna != "not_home", not anna, '"Work" == anna']
      - expect: [blind == "opening", blind != "open", blind != "closed", lamp == "on", lamp != "off"]
      - restart: 1m
      - expect: [tv == "paused", anna == "Work", blind == "opening"]

  - name: a list of words is as unknown as one word
    house: *hub
    steps:
      - expect:
          contains(["playing", "paused"], tv): unknown
          contains(["unavailable", "unknown"], tv): true
          contains(["playing", "unavailable"], tv): true
          contains(["unavailable", "unknown"], probe): true
          probe != "unavailable": false
      - report: {probe: 5}
      - expect: {probe != "unavailable": true, 'contains(["unavailable", "unknown"], probe)': false}

  - name: a change of word fires though the truth stays
    house: *hub
    given: {tv: {state: on, playback: paused}, anna: {state: off, hub_state: not_home}}
    steps:
      - report: {tv: {playback: playing}}
      - report: {tv: {volume: 30}}
      - report: {anna: {state: off, hub_state: Work}}
      - report: {anna: {state: off, hub_state: not_home}}
      - report: {anna: {state: on, hub_state: home}}
      - report: {tv: {playback: paused}}
      - {at: "12:02", report: {tv: {playback: idle}}}
      - {at: "12:10", sent: [notify: plays, notify: at_work, notify: left_work, notify: home]}
      - report: {tv: {playback: playing}}
      - report: {tv: {playback: paused}}
      - restart: 1m
      - {at: "13:00", sent: [notify: plays, {notify: paused, at: "12:15"}]}

  - name: no word fires by a load, a dropout, a restart or a retained value
    house: *hub
    given: {tv: {state: on, playback: playing}, anna: {state: off, hub_state: Work}, blind: on, front: off}
    steps:
      - link: {hass: down}
      - {at: "12:10", link: {hass: up}}
      - link: {hass: restart}
      - restart: 1h
      - reload: {}
      - retained: {anna: {state: on, hub_state: home}}
      - {at: "14:00", sent: []}

  - name: from closed to open is by way of opening
    house: *hub
    given: {blind: off}
    steps:
      - report: {blind: {state: on, moving: opening}}
      - sent: []
      - report: {blind: {state: on, moving: null}}
      - sent: [notify: opened]

  - name: a cover that moves from one open position to another was not closed
    house: *hub
    given: {blind: {state: on, position: 50}}
    steps:
      - report: {blind: {state: on, moving: opening}}
      - report: {blind: {state: on, position: 100, moving: null}}
      - report: {blind: {state: on, moving: closing}}
      - report: {blind: {state: on, position: 30, moving: null}}
      - sent: []

  - name: a lock that tries to lock and falls back was not locked
    house: *hub
    given: {front: off}
    steps:
      - report: {front: {state: off, moving: locking}}
      - report: {front: {state: off, moving: null}}
      - sent: []

  - name: a jam is a word of its own
    house: *hub
    given: {front: on}
    steps:
      - report: {front: {state: unknown, jammed: true}}
      - expect: {front == "jammed": true, front == "locked": unknown, front == "unavailable": false}
      - sent: [notify: jammed]
      - alert: front is jammed

  - name: a word that changed in a power cut does not unlock
    house: *arrive
    given: {anna: {state: off, hub_state: Work}, front: on}
    steps:
      - restart: {down: 9h, given: {anna: {state: off, hub_state: not_home}}}
      - sent: []
      - alert: held back

  - name: a word that changed in a dropout does not unlock
    house: *arrive
    given: {anna: {state: off, hub_state: Work}, front: on}
    steps:
      - report: {anna: unavailable}
      - {at: "21:00", sync: {anna: {state: off, hub_state: not_home}}}
      - sent: []
      - alert: held back

  - name: a when follows a word, and a restart does not make a device unavailable
    house: |
      adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
      devices: {tv: hass>media_player.tv}
      rules:
        film: {when: tv == "playing", then: [notify: dim], reset: [notify: bright]}
        lost: {when: tv == "unavailable", then: [notify: lost]}
    given: {tv: {state: on, playback: paused}}
    steps:
      - report: {tv: {playback: playing}}
      - restart: 1h
      - report: {tv: unavailable}
      - report: {tv: {state: on, playback: paused}}
      - sent: [notify: dim, notify: lost, notify: bright]

  - name: a constraint in words judges a write as if it had been made
    house: |
      adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
      devices: {outer: hass>lock.outer, inner: hass>lock.inner}
      groups: {sluice: {members: [outer, inner], never: outer == "unlocked" and inner != "locked"}}
    given: {outer: {state: on, hub_state: locked}, inner: {state: on, hub_state: locked}}
    steps:
      - report: {inner: {state: off, hub_state: unlocked}}
      - {set: {outer: off}, refused: sluice}
      - sent: []

  - name: words hold for the members of a group, in a function, and under a name that let gives
    house: |
      adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
      devices: {front: hass>lock.front, back: hass>lock.back}
      groups: {locks: {members: [front, back]}, undone: {select: entity == "unlocked"}}
      functions: {is_locked: {parameters: [each_lock], expr: each_lock == "locked"}}
      rules:
        tell: {for_each: locks, when: item == "unlocked", then: [notify: "${{ item.hub_state }}"]}
        ask:
          on: {changed: locks}
          then: [let: {it: trigger.entity}, notify: "${{ it == 'locked' }} ${{ is_locked(front) }}"]
    given: {front: on, back: on}
    steps:
      - report: {back: off}
      - sent: [notify: false true, notify: unlocked]
      - expect: [len(undone) == 1, 'len(each one in locks with one == "locked") == 1']

  - name: a hub's ids need no alias
    house: |
      adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
      variables: {a: {initial: 2}, b: {initial: 1}}
      rules:
        warm: {when: hass>sensor.outside>5 and a>b, then: [notify: warm]}
        dimmed:
          on: {changed: hass>light.hall.brightness, below: 50}
          then: [notify: "${{ hass>light.hall.brightness }}"]
    given: {hass>sensor.outside: 4, hass>light.hall: {state: on, brightness: 80}}
    steps:
      - {at: "12:10", report: {hass>sensor.outside: 6}}
      - report: {hass>light.hall: {brightness: 30}}
      - restart: 1m
      - sent: [notify: warm, notify: "30"]
      - expect: hass>sensor.outside.changed_at == time("12:10")

  - name: an attribute that a device lacks is no number, and can still be tested for
    house: |
      adapters: {hub: {type: simulated}}
      devices: {probe: hub>probe}
      variables: {copy: {expr: probe.temperature}}
      functions: {is_cold: {parameters: [degrees], expr: degrees < 5}}
      rules:
        frost: {when: probe.temperature < 5, then: [notify: frost]}
    given: {probe: {state: on, raw: {other: 1}}}
    steps:
      - sent: []
      - expect:
          probe.temperature < 5: unknown
          probe.temperature + 1: unknown
          -probe.temperature: unknown
          round(probe.temperature): unknown
          max(probe.temperature, 3): unknown
          probe.raw.rate >= 0: unknown
          getEntity("hub>probe").temperature < 5: unknown
          probe["temperature"] < 5: unknown
          is_cold(probe.temperature): unknown
          copy < 5: unknown
      - expect: [probe.temperature == null, isnull(probe.temperature), "(probe.temperature ?? 7) == 7"]
      - expect: not (probe.temperature == 0)
      - restart: 1m
      - expect: {copy < 5: unknown}
      - report: {probe: {temperature: 4}}
      - sent: [notify: frost]

  - name: what an event lacks is no number, also after a restart in its run
    house: |
      rules:
        frost:
          on: [event: reading]
          then:
            - let: {degrees: trigger.data.degrees}
            - {if: degrees < 5, then: [notify: at once]}
            - delay: 5m
            - {if: trigger.data.degrees < 5, then: [notify: trigger]}
            - {if: degrees < 5, then: [notify: let]}
    steps:
      - emit: {event: reading, data: {humidity: 50}}
      - restart: 1m
      - {at: "13:00", sent: []}

  - name: a member of raw is followed like any attribute
    house: |
      adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
      devices: {charger: hass>sensor.charger}
      rules:
        rate: {on: {changed: charger.raw.charging_rate}, then: [notify: "${{ trigger.from }} to ${{ trigger.to }}"]}
    given: {charger: {state: 1, raw: {charging_rate: 7, volts: 230}}}
    steps:
      - report: {charger: {raw: {charging_rate: 7, volts: 231}}}
      - restart: 1m
      - report: {charger: {raw: {charging_rate: 11, volts: 231}}}
      - sent: [notify: 7 to 11]

  - name: a hub's group of persons is a truth, as one person is
    house: |
      adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
      devices: {household: hass>group.household}
      rules:
        empty: {when: not household, then: [notify: empty]}
    given: {household: home}
    steps:
      - report: {household: not_home}
      - sent: [notify: empty]

  - name: text from outside takes the type that a variable plainly has
    house: |
      variables: {flag: {initial: false}, count: {initial: 0}, game: {initial: 0}}
      rules:
        flagged: {when: flag, then: [notify: flagged]}
        more: {on: {event: more}, then: [script: count += 1, set: {flag: off}]}
        play: {when: game == "new", then: [notify: new]}
    steps:
      - set: {flag: "false", count: "5", game: new}
      - emit: more
      - {set: {count: "many"}, refused: count}
      - expect: [count === 6, flag === false]
      - sent: [notify: new]

  - name: each name of a let sees those before it
    house: |
      rules:
        sum: {on: {event: go}, then: [let: {z: 2, m: z * 3, a: m + z}, notify: "${{ a }}"]}
    steps: [emit: go, sent: [notify: "8"]]

  - name: a keep line gives its reason
    house: |
      switches: {awning: {}, windy: {initial: on}}
      keep: {awning: [{when: windy, state: off, reason: too much wind}]}
    steps: [{set: {awning: on}, refused: too much wind}]

  - name: a command may fail, and things may be sent in any order
    house: |
      adapters: {hub: {type: simulated}}
      devices: {lamp: hub>lamp, fan: hub>fan}
      rules:
        both: {on: {event: go}, then: [turn_on: fan, {turn_on: lamp, else: [notify: no light]}]}
    given: {lamp: off, fan: off}
    steps:
      - devices: {lamp: {error: the fuse has blown}}
      - emit: go
      - {sent: [notify: no light, lamp: on, fan: on], order: any}
