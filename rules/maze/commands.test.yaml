# Most scenarios drive a robot through `command`, and look at it with report(), which is the reply
# to `get`. Such a player's id is "house NAME". routes.test.yaml covers the web requests.

scenarios:
  - name: move walks 1.5 cells a second until it is let go
    with: {map: "X\nX\nX\nX\nX"}
    steps:
      - set: {command: move=1}
      - advance: 200ms
      - expect: {report("house ").posZ: 0.3, report("house ").cellZ: 0, report("house ").move: 1}
      - advance: 800ms
      - expect: {report("house ").posZ: 1.5, report("house ").dist: 3}
      - advance: 1s
      - set: {command: move=0}
      - advance: 10s
      - expect: {report("house ").posZ: 3, report("house ").cellZ: 3, report("house ").posX: 0}
      - set: {command: back=1}
      - advance: 1s
      - expect: {report("house ").posZ: 1.5, report("house ").angle: 0}

  - name: move stops 0.1 from a wall, and pushing there needs no timer
    with: {map: "X\nX"}
    steps:
      - set: {command: move=1}
      - advance: 5s
      - expect: {report("house ").posZ: 1.4, report("house ").dist: 0.1, legs == null: true}

  - name: a robot that meets a wall at a slant slides along it
    with: {map: "X\nX\nX\nX"}
    steps:
      - set: {command: rotate=60}
      - advance: 1s
      - set: {command: move=1}
      - advance: 2s
      - expect: {report("house ").posX: 0.4, report("house ").posZ: 1.5, report("house ").angle: 60}

  - name: left and right turn 1.5 radians a second, and cancel each other
    steps:
      - set: {command: right=1}
      - advance: 2s
      - expect: report("house ").angle == round(3 * 180 / pi, 4)
      - set: {command: left=1}
      - advance: 5s
      - set: {command: right=0}
      - advance: 3s
      - expect: report("house ").angle == round(360 - 1.5 * 180 / pi, 4)
      - expect: {report("house ").posX: 0, report("house ").posZ: 0, report("house ").left: 1}

  - name: moving and turning together walk a circle of radius 1
    with: {map: "XXX\nXXX"}
    steps:
      - set: {command: move=1&right=1}
      - advance: 1047ms
      - expect: hypot(report("house ").posX - 1, report("house ").posZ - 1) < 0.005
      - advance: 1047ms
      - expect: hypot(report("house ").posX - 2, report("house ").posZ) < 0.005

  - name: rotate takes half a second for a quarter turn, either way
    steps:
      - set: {command: rotate=90}
      - advance: 250ms
      - expect: {report("house ").angle: 45, report("house ").rotate: 90}
      - advance: 249ms
      - expect: not is_ready("house ")
      - advance: 1ms
      - expect: {report("house ").angle: 90, report("house ").rotate: 0, is_ready("house "): true}
      - set: {command: rotate=-450}
      - advance: 1s
      - expect: {report("house ").angle: 270}
      - advance: 1500ms
      - expect: {report("house ").angle: 0, is_ready("house "): true}

  - name: forward goes so many cells, and stops 0.1 short of a wall
    with: {map: "X\nX\nX\nX\nX"}
    steps:
      - set: {command: forward=3}
      - advance: 1999ms
      - expect: {report("house ").forward: 3, is_ready("house "): false}
      - advance: 2ms
      - expect: {report("house ").posZ: 3, report("house ").forward: 0, is_ready("house "): true}
      - set: {command: forward=50}
      - advance: 934ms
      - expect: {report("house ").posZ: 4.4, report("house ").dist: 0.1, is_ready("house "): true}
      - set: {command: forward=1}
      - expect: {report("house ").posZ: 4.4, is_ready("house "): true}
      - set: {command: forward=-50}
      - advance: 4s
      - expect: {report("house ").posZ: -0.4, report("house ").angle: 0}

  - name: forward keeps to its line, and does not slip between cells that touch at a corner
    with: {map: "X\n X"}
    steps:
      - set: {command: rotate=45&forward=5}
      - advance: 5s
      - expect: {report("house ").posX: 0.4293, report("house ").posZ: 0.4293, report("house ").dist: 0.1}
      - set: {command: move=1}
      - advance: 5s
      - expect: {report("house ").cellX: 0, report("house ").cellZ: 0}

  - name: animate turns the short way, then walks to the middle of the neighbour
    with: {map: "XX\nXX"}
    steps:
      - set: {command: animate=90}
      - advance: 500ms
      - expect: {report("house ").angle: 90, report("house ").posX: 0, report("house ").animate: 90}
      - advance: 666ms
      - expect: not is_ready("house ")
      - advance: 1ms
      - expect: {report("house ").posX: 1, report("house ").cellX: 1, report("house ").animate: -1}
      - set: {command: forward=0.3}
      - advance: 1s
      - set: {command: animate=0}
      - advance: 250ms
      - expect: {report("house ").angle: 45}
      - advance: 1s
      - expect: {report("house ").posX: 1, report("house ").posZ: 1, report("house ").angle: 0}

  - name: animate towards a wall only turns
    steps:
      - set: {command: animate=270}
      - advance: 500ms
      - expect: {report("house ").angle: 270, report("house ").posX: 0, is_ready("house "): true}

  - name: orders queue up, and the controls wait for them
    with: {map: "XXXXX\n X"}
    steps:
      - set: {command: forward=1&rotate=90}
      - set: {command: {move: 1, forward: 0.5}}
      - advance: 1501ms
      - expect: is_ready("house ") and abs(report("house ").posX - 1.5) < 0.002
      - advance: 999ms
      - expect: {report("house ").posX: 3}

  - name: speed multiplies walking, turning and Yetis
    with: {speed: 4, map: "XX\nX\nX\nX\n\nYXX"}
    steps:
      - set: {command: forward=3}
      - set: {command: name=b&rotate=90}
      - set: {command: name=c&right=1}
      - advance: 125ms
      - expect: {report("house ").posZ: 0.75, report("house b").angle: 90, "pose(yetis.default[0]).x": 0.5}
      - expect: report("house c").angle == round(0.75 * 180 / pi, 4)

  - name: dist finds the nearest of wall, Yeti and player
    with: {map: "XXXY\nX\nX", speed: 0.1}
    steps:
      - set: {command: move=0}
      - expect: {report("house ").dist: 2.5, report("house ").distLabel: wall}
      - set: {command: name=other&game=elsewhere&forward=1}
      - set: {command: name=b&forward=2}
      - advance: 14s
      - expect: {report("house ").dist: 1.8, report("house ").distLabel: player}
      - set: {command: game=fresh&rotate=90}
      - advance: 5s
      - expect: {report("house ").dist: 2.2, report("house ").distLabel: yeti}

  - name: a bad command changes nothing and says why
    steps:
      - {set: {command: move=2}, refused: move is 0 or 1}
      - {set: {command: move=1&animate=45}, refused: "animate is 0, 90, 180 or 270"}
      - {set: {command: rotate=right}, refused: rotate is a number}
      - {set: {command: rotate=3601}, refused: rotate is a number}
      - {set: {command: forward=}, refused: forward is a number}
      - {set: {command: forward=Infinity}, refused: forward is a number}
      - {set: {command: {forward: [1]}}, refused: forward is a number}
      - {set: {command: jump=1}, refused: '"jump" is not one of'}
      - {set: {command: name=Ada}, refused: There is no command}
      - {set: {command: name=Observer&move=1}, refused: The Observer has no robot}
      - {set: {command: name=123456789012345678901234567890123&move=1}, refused: at most 32 characters}
      - {set: {command: {game: "a\n", move: 1}}, refused: game is one line}
      - expect: len(keys(players)) == 0

  - name: a robot holds 100 orders
    steps:
      - repeat: {times: 50, steps: [set: {command: rotate=90&forward=1}]}
      - {set: {command: rotate=1}, refused: at most 100 orders}

  - name: a clock that jumps neither freezes a robot nor throws it about
    with: {map: "X\nX\nX\nX\nX\nX\nX\nX\nX\nX", forget_after: 3h}
    steps:
      - set: {command: forward=9}
      - advance: 100ms
      - clock: -1h
      - advance: 1s
      - expect: report("house ").posZ > 1 and report("house ").posZ < 3
      - clock: +1h
      - advance: 1s
      - expect: report("house ").posZ > 2.5 and report("house ").posZ < 5
