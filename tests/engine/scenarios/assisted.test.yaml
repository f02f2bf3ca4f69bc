# What Home Assistant does for a house: its triggers, conditions, templates, bus, start and areas.
x-triggers: &triggers |
  adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
  devices: {front: hass>lock.front}
  rules:
    bins:
      on: {hub_trigger: {trigger: calendar, entity_id: calendar.home}, data: {calendar_event: {summary: Bins}}}
      then: [notify: "${{ trigger.kind }} ${{ trigger.data.calendar_event.summary }}"]
    tags:
      on: [{hub_trigger: {trigger: tag, tag_id: a}, id: key}, {hub_trigger: {trigger: tag, tag_id: b}, id: toy}]
      then: [{if: trigger.id == "key", then: [turn_off: front], else: [notify: toy]}]
x-condition: &condition |
  adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
  devices: {front: hass>lock.front}
  rules:
    near:
      when: {hub_condition: "{{ distance('person.anna') < 1 }}", id: close, for: 1m}
      then: [notify: near, turn_off: front]
      reset: [notify: far]
x-start: &start |
  adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
  devices: {front: hass>lock.front}
  rules:
    hub: {on: {start: hass}, then: [notify: hub]}
    own: {on: {start: }, then: [notify: own]}
x-area: &area |
  adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
  devices: {lamp: hass>light.kitchen, gate: hass>cover.gate}
  rules:
    later: {on: {event: go}, then: [delay: 1m, turn_on: {area: "${{ trigger.data }}"}]}
    upstairs: {on: {event: up}, then: [delay: 1m, toggle: {floor: Upstairs}]}
    lights: {on: {event: lights}, then: [delay: 1m, call: {service: light.turn_on, label: Night}]}
x-rooms: &rooms {lamp: {state: off, area: Kitchen}, gate: {state: off, area: Yard}}

scenarios:
  - name: a hub's trigger fires with its data, and each of a kind by its id
    house: *triggers
    given: {front: on}
    steps:
      - hub_trigger: {id: calendar, data: {calendar_event: {summary: Dentist}}}
      - hub_trigger: {id: calendar, data: {calendar_event: {summary: Bins}}}
      - restart: 1h
      - reload: {}
      - hub_trigger: toy
      - sent: [notify: hub_trigger Bins, notify: toy]
      - hub_trigger: key
      - sent: [front: off]

  - name: a wait for a hub's trigger outlasts a restart
    house: |
      adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
      rules:
        listen:
          on: {event: go}
          then:
            - {wait: {hub_trigger: {trigger: conversation, command: yes please}}, result: heard}
            - notify: "${{ heard.value.data.sentence }}"
    steps:
      - hub_trigger: {id: conversation, data: {sentence: early}}
      - emit: go
      - restart: 1m
      - hub_trigger: {id: conversation, data: {sentence: yes please}}
      - sent: [notify: yes please]

  - name: a hub's condition is a test with options, and keeps its result while the hub is away
    house: *condition
    given: {front: on, close: off}
    steps:
      - report: {close: on}
      - {at: "12:05", link: {hass: down}}
      - {at: "12:10", link: {hass: up}}
      - restart: 1h
      - reload: {}
      - report: {close: off}
      - sent: [{notify: near, at: "12:01"}, front: off, {notify: far, at: "13:10"}]

  - name: a hub's condition that is true at the load does not unlock
    house: *condition
    given: {front: on, close: on}
    steps:
      - {at: "12:05", sent: [notify: near]}
      - alert: held back

  - name: a hub's condition that is edited, and then true, does not unlock
    house: *condition
    given: {front: on, close: off}
    steps:
      - {at: "12:10", reload: {edit: {"< 1": "< 50"}}}
      - sync: {close: on}
      - {at: "12:15", sent: [notify: near]}
      - alert: held back

  - name: an `if` that the hub has not answered does not pass
    house: |
      adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
      rules:
        work:
          on: {event: go}
          if: {not: {hub_condition: {condition: state, entity_id: calendar.leave, state: "on"}, id: on_leave}}
          then: [notify: work]
    steps:
      - emit: go
      - report: {on_leave: off}
      - sent: []
      - emit: go
      - sent: [notify: work]

  - name: a template is a device, with thresholds and a past
    house: |
      adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
      devices: {lit: {adapter: hass, template: "{{ states.light | selectattr('state', 'eq', 'on') | list | count }}"}}
      variables: {most: {max: lit, over: 1h}}
      rules:
        many: {on: {changed: lit, above: 5}, then: [notify: many]}
    given: {lit: 9}
    steps:
      - {at: "12:10", report: {lit: 2}}
      - report: {lit: 6}
      - sent: [notify: many]
      - expect: {most: 9}

  - name: ask waits for its answer, and fails by an error, an outage or a restart
    house: |
      adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
      rules:
        query:
          on: {event: go}
          then:
            - {ask: {template: "{{ n + 1 }}", variables: {n: "${{ 1 + 1 }}"}}, result: reply}
            - notify: "${{ reply.ok ? reply.value : 'failed' }}"
    steps:
      - answer: {ask: {value: 3, after: 2s}}
      - emit: go
      - {at: "12:01", sent: [ask: {template: "{{ n + 1 }}", variables: {n: 2}}, {notify: "3", at: "12:00:02"}]}
      - emit: go
      - restart: 1s
      - answer: {ask: {error: undefined}}
      - emit: go
      - sent: [ask: {}, notify: failed, ask: {}, notify: failed]

  - name: an event for the hub's bus goes there, and not to the house's own rules
    house: |
      adapters: {hass: {type: home_assistant, url: "http://x", token: t}}
      rules:
        tell: {on: {event: go}, then: [emit: {event: hass>bell, data: {times: "${{ 1 + 1 }}"}}]}
        own: {on: {event: bell}, then: [notify: own]}
    steps:
      - emit: go
      - sent: [emit: {event: hass>bell, data: {times: 2}}]

  - name: the hub's start is not the engine's, nor a reconnection
    house: *start
    steps:
      - sent: [notify: own]
      - link: {hass: down}
      - link: {hass: up}
      - reload: {}
      - restart: 1m
      - sent: [notify: own]
      - link: {hass: restart}
      - sent: [notify: hub]

  - name: the hub's start does not unlock
    house: *start
    given: {front: on}
    steps:
      - reload: {edit: {"notify: hub": "turn_off: front"}}
      - {at: "13:00", link: {hass: restart}}
      - sent: [notify: own]
      - alert: held back

  - name: areas, floors and labels are left to the hub, and a broker beside it changes nothing
    house: |
      adapters:
        hass: {type: home_assistant, url: "http://x", token: t}
        broker: {type: mqtt, url: "mqtt://x"}
      rules:
        bed:
          on: {event: go}
          then: [turn_off: {area: [Kitchen, Hall], label: Night}, call: {service: scene.reload}]
    steps:
      - emit: go
      - sent:
          - call: {service: homeassistant.turn_off, area: [Kitchen, Hall], label: [Night]}
          - call: {service: scene.reload}

  - name: a late call is held back if its area has a gate
    house: *area
    given: *rooms
    steps: [emit: {event: go, data: [Kitchen, Yard]}, restart: 1h, alert: held back, sent: []]

  - name: a late call is held back if it names that area by its id
    house: *area
    given: *rooms
    steps: [emit: {event: go, data: yard}, restart: 1h, alert: held back, sent: []]

  - name: a late call for a floor is held back, since the gate may be on it
    house: *area
    given: *rooms
    steps: [emit: up, restart: 1h, alert: held back, sent: []]

  - name: a late call is sent if it cannot move a gate, and one on time always
    house: *area
    given: *rooms
    steps:
      - emit: {event: go, data: Kitchen}
      - emit: lights
      - restart: 5m
      - emit: {event: go, data: Yard}
      - {at: "13:00", sent: [call: {area: [Kitchen]}, call: {label: [Night]}, call: {area: [Yard]}], order: any}

  - name: a call with no area left is not sent to everything
    house: *area
    given: *rooms
    steps:
      - emit: {event: go, data: []}
      - {at: "12:02", alert: there is no area}
      - emit: go
      - {at: "12:04", sent: []}
