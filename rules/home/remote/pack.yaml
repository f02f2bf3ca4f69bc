description: |
  Switches and dims lights from a remote control. It knows the words that most remotes send,
  through zigbee2mqtt or as Home Assistant's event entities.

parameters:
  remote:
    type: entities
    description: Remotes or buttons whose state is the word for what was pressed. It may be `[]` if buttons are given.
  lights:
    type: entities
    default: []
    description: The lights to switch and dim. Without any, the pack only emits its event.
  button:
    type: text
    default: null
    description: Which of a remote's buttons to listen to, such as `1` for `1_single` or `left` for `single_left`.
  on_button:
    type: entities
    default: []
    description: Buttons that are entities of their own. A press turns on, and a hold brightens.
  off_button:
    type: entities
    default: []
    description: Likewise. A press turns off, and a hold dims.
  up_button:
    type: entities
    default: []
    description: Likewise. A press is a step up, and a hold brightens.
  down_button:
    type: entities
    default: []
    description: Likewise. A press is a step down, and a hold dims.
  words:
    type: object
    default: {}
    description: Further words and their jobs. They overrule the usual ones.
  step:
    type: integer
    default: 10
    min: 1
    max: 100
    description: One step of brightness, in percent.
  step_every:
    type: duration
    default: 400ms
    description: The time between two steps while a button is held.
  min_brightness:
    type: integer
    default: 1
    min: 1
    max: 100
    description: Dimming stops here, in percent. It never turns a light off.
  double_within:
    type: duration
    default: 0s
    description: For a remote with no word for a double press. Two presses of on or toggle within this time are one.

constants:
  # Each job, and the words that ask for it.
  usual:
    turn_on: ["on", on_press]
    turn_off: ["off", off_press]
    toggle: [toggle, single, press, single_press, single_push, short_release, multi_press_1]
    step_up: [brightness_step_up, brightness_up_click, up_press, step_up, rotate_right, clock_wise]
    step_down: [brightness_step_down, brightness_down_click, down_press, step_down, rotate_left, counter_clock_wise]
    hold_up: [brightness_move_up, brightness_up_hold, up_hold]
    hold_down: [brightness_move_down, brightness_down_hold, down_hold]
    hold: [hold, long, long_press, long_press_start, long_push, hold_press, repeat]
    release: [brightness_stop, brightness_up_release, brightness_down_release, up_hold_release, down_hold_release,
              release, hold_release, long_release, long_press_end, press_end, btn_up]
    double: [double, on_double, double_press, double_push, double_short_release, multi_press, multi_press_2]
    nothing: []

requires:
  - test: len(remote) + len(on_button) + len(off_button) + len(up_button) + len(down_button) > 0
    message: Give a remote, or at least one button.
  - test: 'all(each job in values(words): contains(keys(usual), job))'
    message: Each job under words must be one of ${{ join(keys(usual), ", ") }}.
  - test: duration(step_every) >= 100
    message: step_every must be at least 100ms.

# None is saved, so a restart ends a hold.
variables:
  holding: {initial: 0, persist: false, description: "1 while a hold brightens, -1 while it dims, and otherwise 0."}
  last_hold: {initial: 1, persist: false, description: The direction of the latest hold.}
  last_press: {persist: false, description: "The `word` and the time `at` of a press that may begin a double one."}
  asked:
    initial: {}
    persist: false
    description: The `lit` and `level` that were just asked for. Quick presses go by these, since lights report late.
  lit:
    expr: asked.lit ?? any(lights) ?? false
    description: Whether any light is on.
  level:
    expr: 'asked.level ?? max(each light in lights: light.brightness ?? 0) ?? 0'
    description: The brightness of the brightest light.

rules:
  listen:
    on:
      - {reported: remote, id: remote}
      - {reported: on_button, id: on_button}
      - {reported: off_button, id: off_button}
      - {reported: up_button, id: up_button}
      - {reported: down_button, id: down_button}
    then:
      - let:
          said: word_for(trigger.entity, trigger.value)
          word: 'trigger.id == "remote" ? own_word(said) : said'
          plain: job_on(trigger.id, job_of(word))
          again: last_press != null and word == last_press.word and trigger.at - last_press.at < duration(double_within)
          job: 'again and plain != "nothing" ? "double" : plain'
      - if: job != "nothing" and job != "release"
        then:
          - script: 'last_press = job == "turn_on" or job == "toggle" ? {word: word, at: trigger.at} : null'
      # Some remotes repeat their word for as long as the button is held.
      - if: job != "nothing" and not (startsWith(job, "hold") and is_held(job))
        then:
          - emit: {event: pressed, data: {job: "${{ job }}", word: "${{ word }}"}}

  obey:
    on: {event: pressed}
    then:
      - let: {job: trigger.data.job}
      - set: {holding: "${{ direction_of(job) }}"}
      - choose:
          - if: job == "turn_off" or (job == "toggle" and lit)
            then:
              - set: {asked: {lit: false, level: 0}}
              - turn_off: ${{ lights }}
          - if: job == "turn_on" or job == "toggle"
            then:
              - set: {asked: {lit: true}}
              - turn_on: ${{ each light in lights with light.reachable }}
          - if: job == "double"
            then:
              - run: {name: dim, with: {which: "${{ lights }}", to: 100}}
          - if: job == "step_up" or job == "step_down"
            then:
              - run: {name: take_step, with: {direction: '${{ job == "step_up" ? 1 : -1 }}'}}
          - if: holding != 0
            then:
              - set: {last_hold: "${{ holding }}"}
              - repeat:
                  while: has_room(holding)
                  every: ${{ step_every }}
                  then:
                    - run: {name: take_step, with: {direction: "${{ holding }}"}}

  # Once all is quiet, the lights' own reports count again, and a hold that had no release is over.
  forget:
    on:
      - {reported: [remote, on_button, off_button, up_button, down_button]}
      - {written: asked, if: len(keys(asked)) > 0}
    then:
      - delay: ${{ duration(step_every) + 2000 }}ms
      - set: {asked: {}, holding: 0}

  give_way:
    on:
      - {changed: lights, by: outside}
      - {written: lights, to: off, if: asked.lit === true}
    then:
      - set: {asked: {}, holding: 0}

routines:
  take_step:
    parameters: [direction]
    then:
      - if: has_room(direction)
        then:
          - run:
              name: dim
              with:
                which: '${{ any(lights) ?? false ? (each light in lights with light ?? false) : lights }}'
                to: ${{ constrain(level + direction * step, min_brightness, 100) }}

  dim:
    parameters: [which, to]
    then:
      - set: {asked: {lit: true, level: "${{ to }}"}}
      - repeat:
          for_each: each light in which with light.reachable
          as: light
          then:
            - if: light.brightness == null
              then: [turn_on: "${{ light }}"]
              else: [set: {"${{ light }}": {brightness: "${{ to }}"}}]

functions:
  word_for:
    description: Some adapters turn on and off into truths, and a plain button has no word at all.
    parameters: [source, state]
    expr: 'typeof(state) != "boolean" ? str(state) : source.kind == "button" ? "press" : state ? "on" : "off"'

  own_word:
    description: The word without the name of the `button`, or null if it is another button's.
    parameters: [said]
    expr: |
      if button == null then return said endif;
      match(said, "^(?:button_)?" + button + "_(.+)$", 1) ?? match(said, "^(.+?)_(?:button_)?" + button + "$", 1)

  job_of:
    parameters: [word]
    expr: |
      if word == null then return "nothing" endif;
      words[word] ?? (first known, job in usual with contains(known, word): job) ?? "nothing"

  job_on:
    description: A button that is an entity of its own gives a press and a hold their direction.
    parameters: [source, job]
    expr: |
      local jobs = {
        on_button: {toggle: "turn_on", hold: "hold_up"},
        off_button: {toggle: "turn_off", hold: "hold_down", double: "turn_off"},
        up_button: {toggle: "step_up", hold: "hold_up"},
        down_button: {toggle: "step_down", hold: "hold_down", double: "step_down"}
      };
      jobs[source]?[job] ?? job

  direction_of:
    description: A plain hold goes the other way each time, unless the lights are at one end already.
    parameters: [job]
    expr: |
      case
        when job == "hold_up": 1
        when job == "hold_down": -1
        when job == "hold": has_room(-last_hold) ? -last_hold : last_hold
        else 0
      end

  is_held:
    parameters: [job]
    expr: 'job == "hold" ? holding != 0 : holding == direction_of(job)'

  has_room:
    parameters: [direction]
    expr: (direction > 0 and level < 100) or (direction < 0 and level > min_brightness)
