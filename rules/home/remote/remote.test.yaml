scenarios:
  - name: an IKEA rocker switches, and dims for as long as it is held
    with: &one_lamp {remote: remote, lights: lamp}
    given: &half_lit {lamp: {state: on, brightness: 50}}
    steps:
      - report: {remote: "off"}
      - {at: "12:01", report: {remote: "on"}}
      - sent: [lamp: off, lamp: on]
      - {at: "12:02:00", report: {remote: brightness_move_up}}
      - {at: "12:02:01", report: {remote: brightness_stop}}
      - {at: "12:03:00", sent: [lamp: {brightness: 60}, lamp: {brightness: 70}, lamp: {brightness: 80}]}
      - report: {remote: brightness_move_down}
      - advance: 500ms
      - report: {remote: brightness_stop}
      - {at: "12:04", sent: [lamp: {brightness: 70}, lamp: {brightness: 60}]}

  - name: a Hue dimmer's releases and repeated holds add nothing
    with: *one_lamp
    given: *half_lit
    steps:
      - report: {remote: up_press}
      - report: {remote: up_press_release}
      - sent: [lamp: {brightness: 60}]
      - {at: "12:01", report: {remote: down_press}}
      - repeat: {times: 3, steps: [advance: 300ms, report: {remote: down_hold}]}
      - report: {remote: down_hold_release}
      - {at: "12:02", sent: [lamp: {brightness: 50}, lamp: {brightness: 40}, lamp: {brightness: 30}]}
      - report: {remote: off_press}
      - report: {remote: off_press_release}
      - sent: [lamp: off]

  - name: one button toggles, goes to full on a double press, and dims each way in turn
    with: *one_lamp
    given: *half_lit
    steps:
      - report: {remote: single}
      - report: {remote: single}
      - report: {remote: double}
      - sent: [lamp: off, lamp: on, lamp: {brightness: 100}]
      - {at: "12:01:00", report: {remote: hold}}
      - {at: "12:01:01", report: {remote: release}}
      - sent: [lamp: {brightness: 90}, lamp: {brightness: 80}, lamp: {brightness: 70}]
      - {at: "12:02", report: {remote: hold}}
      - report: {remote: release}
      - {at: "12:03", sent: [lamp: {brightness: 80}]}

  - name: a hold with no release stops at the lowest level, and the next goes up
    with: {remote: remote, lights: lamp, step: 20, min_brightness: 5}
    given: *half_lit
    steps:
      - report: {remote: long}
      - {at: "12:01", sent: [lamp: {brightness: 30}, lamp: {brightness: 10}, lamp: {brightness: 5}]}
      - report: {remote: long}
      - report: {remote: single}
      - {at: "12:02", sent: [lamp: {brightness: 25}, lamp: off]}

  - name: a button that repeats its hold does not turn round at the end
    with: {remote: remote, lights: lamp, step: 30}
    given: *half_lit
    steps:
      - report: {remote: initial_press}
      - report: {remote: long_press}
      - repeat: {times: 10, steps: [advance: 800ms, report: {remote: repeat}]}
      - report: {remote: long_release}
      - {at: "12:01", sent: [lamp: {brightness: 20}, lamp: {brightness: 1}]}

  - name: down does not light a lamp, and up begins at the bottom
    with: *one_lamp
    given: {lamp: {state: off, brightness: 80}}
    steps:
      - report: {remote: brightness_step_down}
      - report: {remote: brightness_move_down}
      - {at: "12:01", sent: []}
      - report: {remote: brightness_step_up}
      - sent: [lamp: {brightness: 10}]

  - name: quick presses add up, though the lamp reports late
    with: *one_lamp
    given: *half_lit
    steps:
      - devices: {lamp: 1s}
      - repeat: {times: 3, steps: [report: {remote: rotate_right}, advance: 200ms]}
      - {at: "12:01", sent: [lamp: {brightness: 60}, lamp: {brightness: 70}, lamp: {brightness: 80}]}
      - repeat: {times: 2, steps: [report: {remote: toggle}, advance: 200ms]}
      - {at: "12:02", sent: [lamp: off, lamp: on]}

  - name: several lights toggle as one, and only the lit ones that can dim are dimmed
    with: {remote: remote, lights: [ceiling, plug, table]}
    given: {ceiling: {state: off, brightness: 20}, plug: on, table: {state: on, brightness: 50}}
    steps:
      - report: {remote: brightness_up_click}
      - sent: [table: {brightness: 60}]
      - report: {remote: toggle}
      - sent: [plug: off, table: off]
      - report: {remote: toggle}
      - sent: [ceiling: on, plug: on, table: on]

  - name: a light that is out of reach holds up no other, and is not lit later
    with: {remote: remote, lights: [ceiling, table]}
    given: {table: {state: off, brightness: 50}}
    steps:
      - report: {remote: toggle}
      - report: {remote: double}
      - sent: [table: on, table: {brightness: 100}]
      - advance: 10s
      - report: {ceiling: off}
      - {at: "12:05", sent: []}

  - name: an off for a light that is out of reach is made up for
    with: *one_lamp
    given: *half_lit
    steps:
      - report: {lamp: unavailable}
      - report: {remote: "off"}
      - alert: the command is owed
      - {at: "12:05", report: {lamp: on}}
      - sent: [lamp: off]

  - name: the wall switch ends a hold
    with: *one_lamp
    given: *half_lit
    steps:
      - report: {remote: brightness_move_up}
      - report: {lamp: off}
      - {at: "12:01", sent: [lamp: {brightness: 60}]}

  - name: another rule's off ends a hold
    house: |
      adapters: {hub: {type: simulated}}
      devices: {remote: hub>remote, lamp: hub>lamp}
      packs:
        sofa: {use: home/remote, with: {remote: remote, lights: lamp}}
      rules:
        bedtime: {on: {event: bedtime}, then: [turn_off: lamp]}
    given: *half_lit
    steps:
      - report: {remote: brightness_move_up}
      - emit: bedtime
      - {at: "12:01", sent: [lamp: {brightness: 60}, lamp: off]}

  - name: a restart ends a hold
    with: *one_lamp
    given: *half_lit
    steps:
      - report: {remote: brightness_move_up}
      - restart: {down: 1s}
      - {at: "12:01", sent: [lamp: {brightness: 60}]}

  - name: the last word is no press when it is loaded, played again or found after an outage
    house: |
      adapters: {hub: {type: simulated}}
      devices: {remote: hub>remote, lamp: hub>lamp}
      packs:
        sofa: {use: home/remote, with: {remote: remote, lights: lamp, step: 10}}
    given: {remote: toggle, lamp: off}
    steps:
      - retained: {remote: single}
      - link: {hub: down}
      - link: {hub: up}
      - sync: {remote: double}
      - restart: {down: 1h, given: {remote: toggle}}
      - reload: {edit: {"step: 10": "step: 5"}}
      - {at: "14:00", sent: []}

  - name: each instance hears only its own button
    house: |
      adapters: {hub: {type: simulated}}
      devices: {remote: hub>remote, one: hub>one, left: hub>left}
      packs:
        study: {use: home/remote, with: {remote: remote, lights: one, button: "1"}}
        hall: {use: home/remote, with: {remote: remote, lights: left, button: left}}
    given: {one: off, left: off}
    steps:
      - report: {remote: 1_single}
      - report: {remote: off_1}
      - report: {remote: button_1_single}
      - report: {remote: single_button_1}
      - report: {remote: single_left}
      - sent: [one: on, one: off, one: on, one: off, left: on]
      - report: {remote: 2_single}
      - report: {remote: 11_single}
      - report: {remote: single}
      - sent: []

  - name: Home Assistant's event entities, one for each button
    house: |
      adapters: {hass: {type: home_assistant, url: "http://hass.example", token: secret}}
      devices:
        top: hass>event.dimmer_button_1
        plus: hass>event.dimmer_button_2
        minus: hass>event.dimmer_button_3
        bottom: hass>event.dimmer_button_4
        lamp: hass>light.sofa
      packs:
        sofa:
          use: home/remote
          with: {remote: [], on_button: top, up_button: plus, down_button: minus, off_button: bottom, lights: lamp}
    given: *half_lit
    steps:
      - report: {plus: initial_press}
      - report: {plus: short_release}
      - report: {minus: multi_press_1}
      - sent: [lamp: {brightness: 60}, lamp: {brightness: 50}]
      - {at: "12:01:00", report: {bottom: long_press_start}}
      - {at: "12:01:01", report: {bottom: long_press_end}}
      - sent: [lamp: {brightness: 40}, lamp: {brightness: 30}, lamp: {brightness: 20}]
      - report: {bottom: multi_press}
      - report: {bottom: single_press}
      - report: {top: single_push}
      - report: {top: single_push}
      - sent: [lamp: off, lamp: on]

  - name: two quick presses can count as a double one
    with: {remote: remote, lights: lamp, double_within: 500ms}
    given: {lamp: {state: off, brightness: 50}}
    steps:
      - report: {remote: "on"}
      - {at: "12:00:01", report: {remote: "on"}}
      - sent: [lamp: on]
      - advance: 300ms
      - report: {remote: "on"}
      - sent: [lamp: {brightness: 100}]

  - name: words can be added and silenced
    with: {remote: remote, lights: lamp, words: {arrow_left_click: step_down, on_press: toggle, double: nothing}}
    given: *half_lit
    steps:
      - report: {remote: double}
      - report: {remote: triple}
      - report: {remote: arrow_left_click}
      - report: {remote: on_press}
      - sent: [lamp: {brightness: 40}, lamp: off]

  - name: with no lights, other rules get the presses; and a misspelt job is refused
    house: |
      adapters: {hub: {type: simulated}}
      devices: {remote: hub>remote}
      packs:
        bedside: {use: home/remote, with: {remote: remote, words: {triple: double}}}
      rules:
        tell: {on: {event: bedside.pressed, data: {job: [double, hold]}}, then: [notify: "${{ trigger.data.word }}"]}
    steps:
      - report: {remote: single}
      - report: {remote: triple}
      - report: {remote: long_press}
      - report: {remote: repeat}
      - {at: "12:01", sent: [notify: triple, notify: long_press]}
      - {reload: {edit: {"triple: double": "triple: duoble"}}, refused: must be one of turn_on}

  - name: a button with no words toggles, and truths count as on and off
    house: |
      adapters: {hub: {type: simulated}}
      devices: {rocker: hub>rocker, lamp: hub>lamp}
      switches: {knob: {kind: button}}
      packs:
        sofa: {use: home/remote, with: {remote: [knob, rocker], lights: lamp}}
    given: {lamp: off}
    steps:
      - press: knob
      - press: knob
      - report: {rocker: true}
      - report: {rocker: true}
      - report: {rocker: false}
      - sent: [lamp: on, lamp: off, lamp: on, lamp: off]
