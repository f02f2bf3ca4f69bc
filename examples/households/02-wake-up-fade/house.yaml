# On working days the bedside lamp brightens in ten steps, the last of them at the alarm.
# A touch ends the fade. After an outage it picks up where it ought to be by then.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}

devices:
  lamp: {id: hub>bedside_lamp, kind: dimmer}

switches:
  alarm_time: {kind: text, initial: 07:00}

rules:
  wake_up:
    on: {at: "${{ alarm_time }}", offset: -18m, days: weekdays, late: 18m}
    then:
      - fade: {entity: lamp, from: 10, to: 100, over: 18m, every: 2m, since: "${{ trigger.due }}"}
