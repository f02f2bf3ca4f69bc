scenarios:
  - name: a Saturday morning, and then everybody leaves
    start: 2027-01-16 08:30
    steps:
      - report: {hall_motion: on, cellar_motion: on}
      - sent: [cellar_lamp: on, hall_lamp: on]
      - report: {hall_motion: off, cellar_motion: off}
      - {at: "08:45", set: {living_dial: 23}}
      - {at: "09:30", set: {away: on}}
      - sent:
          - {hall_lamp: off, at: "08:32"}
          - {cellar_lamp: off, at: "08:40"}
          - {living_heater: on, at: "08:45"}
          - {notify: "Low batteries: Back door 15%.", at: "09:00"}
          - {living_heater: off, at: "09:30"}
      - expect: {heating.status: paused, heating.goal: 5}

  - name: a whole year, with both clock changes and a restart every day
    start: 2027-01-01 00:00
    steps:
      - report: {back_door: {battery: 100}}
      - repeat:
          times: 365
          steps:
            - {at: "01:00", report: {living_temp: 20}}
            - {at: "03:30", report: {living_temp: 20}}

            # What is sent early in the day depends on the date, so the states are checked.
            - {at: "05:05", expect: "lawn == contains(5..9, dateparts().month) and not beds"}
            - {at: "05:20", expect: "beds == contains(5..9, dateparts().month) and not lawn"}
            - {at: "05:30", expect: not beds and not garden.running}
            - {at: "06:00", report: {living_temp: 20}}
            - at: "06:46"
              expect: '(bedside_lamp.brightness ?? 0) == (contains(1..5, dateparts().weekday) ? 100 : 0)'
            - report: {bedside_lamp: off}
            - sent: any

            - {at: "07:00", report: {hall_motion: on, living_temp: 19}}
            - {at: "07:01", report: {hall_motion: off}}
            - {at: "07:30", report: {living_window: on}}
            - {at: "07:45", report: {living_window: off}}
            - {at: "08:30", report: {living_temp: 21, hall_lux: 300}}
            - sent:
                - {hall_lamp: on, at: "07:00"}
                - {living_heater: on, at: "07:00"}
                - {hall_lamp: off, at: "07:03"}
                - {living_heater: off, at: "07:31"}
                - {living_heater: on, at: "07:45"}
                - {living_heater: off, at: "08:30"}

            - {at: "10:00", report: {cellar_motion: on, washer_power: 2000, living_temp: 20}}
            - {at: "10:05", report: {cellar_motion: off}}
            - {at: "11:00", report: {washer_power: 1}}
            - {at: "11:01", restart: {down: 2m}}
            - {at: "12:00", report: {back_door: on, hall_motion: on, living_temp: 20}}
            - {at: "12:07", report: {back_door: off, hall_motion: off}}
            - sent:
                - {cellar_lamp: on, at: "10:00"}
                - {cellar_lamp: off, at: "10:15"}
                - {notify: The washing is done., at: "11:05"}
                - {notify: Back door has been open for 5 min., at: "12:05"}
                - {notify: Back door is closed., at: "12:07"}

            - {at: "14:30", report: {living_temp: 20}}
            - {at: "17:00", report: {living_temp: 20, hall_lux: 10}}
            - set: {away: on}
            - {at: "19:30", report: {living_temp: 20}}
            - {at: "22:00", report: {living_temp: 20}}
            - {at: "23:30", set: {away: off}}
            - sent:
                - {living_lamp: on, at: "18:15", within: 15m}
                - {living_lamp: off, at: "22:45", within: 15m}
      - expect: strftime("%F", time()) == "2027-12-31"
