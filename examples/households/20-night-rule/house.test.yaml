scenarios:
  - name: mistyped versions are refused by file and line, and the night runs on the last good one
    start: 2027-01-13 21:00
    given: {ventilation: on}
    steps:
      # The time twice: the error cites both lines.
      - at: 21:10
        reload: {edit: {"on: {at: 22:30}": "on:\n      at: 22:30\n      at: 23:00"}}
        refused: house.yaml:14
      - reload: {edit: {"on: {at: 22:30}": "on:\n      at: 22:30\n      at: 23:00"}}
        refused: house.yaml:15

      - at: 21:15
        reload: {edit: {"at: 22:30": "at: 25:30"}}
        refused: 'house.yaml:13:14: error: "25:30" is not a time of day'

      - at: 21:20
        reload: {edit: {"then:": "thne:"}}
        refused: 'house.yaml:14:5: error: unknown key "thne"'

      - at: Thu 07:00
        sent:
          - {at: Wed 22:30, ventilation: "off"}
          - {at: Wed 22:30, call: {service: tts.speak, data: {message: God natt, language: "no"}}}
          - {at: Thu 06:30, ventilation: "on"}
      - expect: ventilation == "on"
