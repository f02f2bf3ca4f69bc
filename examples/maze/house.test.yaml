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

  - name: a player who comes back from observing, or from a restart, is not announced again
    steps:
      - request: {path: /apps/maze3D/settings, method: POST, body: {map: "X\nX"}}
      - request: {path: "/apps/maze3D/watch?name=Ada", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/maze3D.php?name=Ada&action=set&forward=1", viewer: ada}
      - advance: 1s
      - sent: [notify: "Every cell of the maze was visited: Ada in 0.0 s."]
      - request: {path: "/apps/maze3D/watch?name=Observer", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?name=Ada", method: POST, viewer: ada}
      - restart: {down: 1s}
      - request: {path: "/apps/maze3D/watch?name=Ada", method: POST, viewer: ada}
      - expect: maze.progress.default.players[0].state == "Done"
      - sent: []

  - name: neither the end of a hunt nor a map of one cell is announced as a tour
    steps:
      - request: {path: /apps/maze3D/settings, method: POST, body: {map: "X\nY", objective: hunt_yetis}}
      - set: {maze.command: name=Ada&forward=1}
      - set: {maze.command: move=0}
      - advance: 1s
      - expect: {maze.report_all("default"): [Ada, Done, 0, 1, "", Done, 0, 0]}
      - request: {path: /apps/maze3D/settings, method: POST, body: {map: X, objective: visit_all}}
      - expect: maze.progress.default.players[0].state == "Done"
      - sent: []
