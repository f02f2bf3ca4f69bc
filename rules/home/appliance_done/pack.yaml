description: Sends one message when a washer, dryer or dishwasher has finished, going by its power.

parameters:
  power:
    type: entity
    description: The device that measures the appliance's power.
  message:
    type: text
    default: null
    description: What to say. By default the meter's name and "is done."
  running_above:
    type: number
    default: 10
    min: 0
    description: A run has begun when the power has been above this for `running_for`.
  running_for:
    type: duration
    default: 2m
    description: Longer than the display stays lit when the appliance is only opened.
  idle_below:
    type: number
    default: 5
    min: 0
    description: A run is done when the power has been below this for `idle_for`.
  idle_for:
    type: duration
    default: 5m
    description: Longer than the longest pause in a programme.
  notify:
    type: list
    default: null
    description: The notifiers that get the message. By default all.

requires:
  - test: idle_below > 0 and idle_below <= running_above
    message: idle_below must be above 0, and no higher than running_above.

variables:
  running: {initial: false, type: boolean, description: A run has begun and is not done yet.}

rules:
  # `unknown: false` voids a count: an unavailable meter shows neither work nor rest.
  begin:
    when: {test: power > running_above, unknown: false, for: "${{ running_for }}"}
    then:
      - set: {running: true}

  finish:
    when: {test: power < idle_below, unknown: false, for: "${{ idle_for }}"}
    if: running
    then:
      - set: {running: false}
      - notify: {message: "${{ message ?? power.name + ' is done.' }}", to: "${{ notify }}"}
      - emit: done
