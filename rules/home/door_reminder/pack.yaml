description: Reminds you, again and again, of each door or window that has been left open.

parameters:
  doors:
    type: entities
    description: Sensors that are on while open. One that drops out counts as it last was.
  remind_after:
    type: duration
    default: 5m
    description: How long a door is open before the first reminder.
  repeat_every:
    type: duration
    default: 10m
    description: The time between reminders.
  max_reminders:
    type: integer
    default: 12
    min: 1
    description: The most reminders for one opening, so that a dead sensor does not nag for ever.
  tell_closed:
    type: boolean
    default: true
    description: Also say when a door closes, if there was a reminder of it.
  only_if:
    type: entity
    default: null
    description: A switch, variable or condition. While it is false, doors count as closed.
  notify:
    type: list
    default: null
    description: The notifiers that get its messages. By default all.

requires:
  - test: duration(repeat_every) >= duration("1s")
    message: repeat_every must be at least 1s.

rules:
  remind:
    for_each: doors
    as: door
    variables:
      reminded: {initial: false}
    when: door and (only_if ?? true)
    then:
      - let: {opened: time(), due: duration(remind_after), period: duration(repeat_every)}
      - repeat:
          times: ${{ max_reminders }}
          then:
            - delay: {for: "${{ due }}ms", from: start}
            - let: {open_for: "max(time() - opened, due)"}
            - notify:
                message: ${{ door.name }} has been open for ${{ in_words(open_for) }}.
                to: ${{ notify }}
            # Reminders that an outage swallowed are skipped, and the rhythm stays.
            - script: |
                reminded = true;
                due += period * (floor((open_for - due) / period) + 1)
    reset:
      - if: reminded and tell_closed and not (door ?? true)
        then:
          - notify: {message: "${{ door.name }} is closed.", to: "${{ notify }}"}
      - set: {reminded: false}

functions:
  in_words:
    parameters: [millis]
    expr: |
      millis < 60000 ? str(floor(millis / 1000)) + " s" : str(floor(millis / 60000)) + " min"
