scenarios:
  - name: the light follows the door
    given: {door: off, white_light: off, enlarger: off}
    steps:
      - report: {door: on}
      - report: {door: off}
      - sent: [{white_light: on}, {white_light: off}]

  - name: the enlarger runs only in the dark, behind a shut door
    given: {door: off, white_light: on, enlarger: off}
    steps:
      - set: {enlarger: on}
        refused: darkroom
      - report: {door: on}
      - set: {white_light: off}
      - set: {enlarger: on}
        refused: darkroom
      - report: {door: off}
      - set: {enlarger: on}
      - set: {white_light: on}
        refused: darkroom
      - sent: [{white_light: off}, {enlarger: on}]

  - name: a door that opens during an exposure raises an alert, and the light waits for the plug
    start: 2027-01-13 18:00
    given: {door: off, white_light: off, enlarger: on}
    steps:
      - devices: {enlarger: 2s}
      - report: {door: on}
      - alert: darkroom
      - sent: [{enlarger: off}]
      - advance: 2s
      - sent: [{white_light: on, at: 18:00:02}]
