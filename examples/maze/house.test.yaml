scenarios:
  - name: the desk lamp is on while a robot is under a light
    steps:
      - request: /apps/maze3D/maze3D.php?action=set&rotate=90&forward=3
      - advance: 3s
      - expect: desk_lamp
      - request: /apps/maze3D/maze3D.php?action=set&forward=1
      - advance: 1s
      - expect: not desk_lamp

  - name: visiting every cell is announced once
    steps:
      - request: {path: /apps/maze3D/settings, method: POST, body: {map: "X\nX\nX\nX"}}
      - set: {maze.command: name=Ada&forward=3}
      - advance: 5s
      - set: {maze.command: name=Ada&forward=-3}
      - advance: 5s
      - sent: [notify: "Every cell of the maze was visited: Ada in 1.3 s."]
