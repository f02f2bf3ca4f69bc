parameters:
  light: entity
  hold: {type: duration, default: 1m}
  blinks: {type: integer, default: 0, min: 0, max: 5}
  style: {type: choice, options: [hard, soft], default: hard}
requires:
  - {test: style == "hard" or blinks == 0, message: a soft light cannot blink}
rules:
  expire: {when: {test: light, for: "${{ hold }}"}, then: [{turn_off: light}]}
