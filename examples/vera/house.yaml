# Lights Out on nine virtual switches of the Switchboard plugin, kept in step both ways: tap one in the Vera app,
# and its neighbours change too.
#
# In Switchboard, add nine binary switches and a scene controller with four buttons. Then put your hub's address
# and their device numbers here. `lamplighter entities` on this folder lists the numbers.

adapters:
  vera: {type: vera, url: "http://vera.local:3480"}

devices:
  top_left: vera>5
  top: vera>6
  top_right: vera>7
  left: vera>8
  centre: vera>9
  right: vera>10
  bottom_left: vera>11
  bottom: vera>12
  bottom_right: vera>13
  keypad: vera>22

packs:
  game:
    use: lights_out
    with:
      devices: [top_left, top, top_right, left, centre, right, bottom_left, bottom, bottom_right]

rules:
  # `reported`, not `changed`: the same button twice is two presses.
  buttons:
    on: {reported: keypad}
    if: trigger.value >= 1 and trigger.value <= 4
    then:
      - set: {LightsOutGame: "${{ ['start', 'hint', 'undo', 'reset'][trigger.value - 1] }}"}
        else: [log: That button has nothing to do just now.]
