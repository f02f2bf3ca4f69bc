description: A small pack for the scenarios in games.test.yaml.

parameters:
  doors: {type: integer, default: 2}
  journal: {type: boolean, default: true}

journal: ${{ journal }}

constants:
  last: ${{ doors - 1 }}
  prizes: [goat, car, goat]

requires:
  - {test: fits(doors), message: "${{ doors }} doors are too many"}

functions:
  fits: {parameters: [wanted], expr: wanted <= len(prizes)}

switches:
  open: {count: "${{ doors }}"}

variables:
  holder: {initial: null, private: true}

feeds:
  prize: 'viewer == holder ? prizes[last] : "hidden"'
  opened: {expr: sum(open), description: The same for everybody.}

rules:
  claim:
    private: true
    on: {request: /claim}
    then:
      - script: |
          if trigger.viewer == null then refuse("say who you are") endif;
          holder = trigger.viewer
      - respond: ${{ prize(trigger.viewer) }}
  remind:
    on: {event: remind}
    then: [delay: 1m, notify: Choose a door.]
