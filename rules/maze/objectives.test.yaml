scenarios:
  - name: with no objective, no timer runs
    steps:
      - set: {command: game=g&forward=3}
      - advance: 3s
      - expect: {"progress.g.players": [{name: "", number: 1, state: "", count: 4, started: null, finished: null}]}

  - name: visit all cells is timed from leaving the first to entering the last that can be reached
    with: {objective: visit_all, map: "XX X\nX"}
    steps:
      - set: {command: game=g}
      - advance: 10s
      - expect: {progress.g.goal: 3, "progress.g.players[0].count": 1, "progress.g.players[0].started == null": true}
      - set: {command: forward=1}
      - advance: 1s
      - expect: progress.g.players[0].started == time() - 666
      - set: {command: forward=-1}
      - advance: 1s
      - expect: {"progress.g.players[0].count": 2, report("house ").state: ""}
      - set: {command: animate=90}
      - advance: 5s
      - set: {command: animate=270}
      - advance: 5s
      - expect: {"progress.g.players[0].count": 3, report("house ").state: Done}
      - expect: progress.g.players[0].finished - progress.g.players[0].started == 2500

  - name: IT passes the tag on by entering a player's cell, and goes back to the start
    with: {objective: tag, map: "X\nX\nX\nX"}
    steps:
      - set: {command: name=a&game=g}
      - set: {command: name=b&game=g&forward=2}
      - advance: 2s
      - set: {command: name=a&forward=3}
      - advance: 999ms
      - expect: {report("house a").state: TagIt, report("house b").state: Tag}
      - advance: 2ms
      - expect: {report("house a").state: Tag, report("house b").state: TagIt}
      - expect: {report("house a").posZ: 0, is_ready("house a"): true, "progress.g.players[0].count": 1}
      - expect: progress.g.players[0].finished == progress.g.players[1].started

  - name: the start is safe, and walking into IT is no tag
    with: {objective: tag, map: "X\nX\nX"}
    steps:
      - set: {command: name=a&forward=1}
      - set: {command: name=b&move=0}
      - advance: 1s
      - set: {command: name=a&forward=-1}
      - advance: 1s
      - expect: {report("house a").state: TagIt, report("house a").cellZ: 0}
      - set: {command: name=a&forward=1}
      - advance: 1s
      - set: {command: name=b&forward=2}
      - advance: 2s
      - expect: {report("house a").state: TagIt, report("house b").posZ: 2}

  - name: each game has an IT, who is never the Observer, and who is replaced on leaving
    with: {objective: tag}
    steps:
      - set: {command: name=Observer&game=g}
      - set: {command: name=a&game=g}
      - set: {command: name=b&game=g}
      - set: {command: name=c&game=g}
      - expect: {report_all("g"): [a, TagIt, 0, 0, b, Tag, 0, 0, c, Tag, 0, 0]}
      - set: {command: name=a&game=h}
      - expect: {report_all("g"): [b, TagIt, 0, 0, c, Tag, 0, 0], report_all("h"): [a, TagIt, 0, 0]}
      - request: {path: "/apps/maze3D/settings?game=g", method: POST, body: {}}
      - expect: {report_all("g"): [b, TagIt, 0, 0, c, Tag, 0, 0]}

  - name: entering a Yeti's cell kills it, and the last kill stops every hunter's timer
    with: {objective: hunt_yetis, map: "XXXXXY\nX\nX\nY"}
    steps:
      - set: {command: name=a&game=g&forward=2}
      - set: {command: name=b&game=g&rotate=90&forward=4}
      - advance: 999ms
      - expect: {len(yetis.g): 2, progress.g.goal: 2}
      - advance: 2ms
      - expect: {len(yetis.g): 1, "progress.g.players[0].count": 1, report("house a").state: ""}
      - advance: 5s
      - expect: {len(yetis.g): 0, report("house a").state: Done, report("house b").state: Done}
      - expect: progress.g.players[0].finished == progress.g.players[1].finished

  - name: a kill counts after its hunter has left, and whoever comes after the last has no timer running
    with: {objective: hunt_yetis, map: "XXXXXY\nX\nX\nY"}
    steps:
      - set: {command: name=a&game=g&forward=2}
      - set: {command: name=b&game=g&rotate=90&forward=4}
      - advance: 1001ms
      - set: {command: name=a&game=elsewhere}
      - expect: {progress.g.killed: 1, progress.g.goal: 2, len(progress.g.players): 1}
      - advance: 5s
      - expect: {progress.g.killed: 2, report("house b").state: Done}
      - set: {command: name=late&game=g&forward=1}
      - advance: 1s
      - expect: {report("house late").state: Done, "progress.g.players[1].count": 0}
      - expect: progress.g.players[1].finished == progress.g.players[1].started

  - name: a Yeti that is walled off is no part of the hunt
    with: {objective: hunt_yetis, map: "X Y\nY"}
    steps:
      - set: {command: game=g&forward=1}
      - advance: 1s
      - expect: {progress.g.goal: 1, progress.g.killed: 1, len(yetis.g): 1, report("house ").state: Done}

  - name: with nothing to visit or to hunt, a player is done at once
    steps:
      - request: {path: "/apps/maze3D/settings?game=cell", method: POST, body: {map: X X, objective: visit_all}}
      - request: {path: "/apps/maze3D/settings?game=den", method: POST, body: {map: "Y", objective: hunt_yetis}}
      - request: {path: "/apps/maze3D/settings?game=bare", method: POST, body: {map: XX, objective: hunt_yetis}}
      - repeat: {times: 3, steps: [response: {status: 200}]}
      - request: /apps/maze3D/maze3D.php?action=get&name=cell&game=cell
      - request: /apps/maze3D/maze3D.php?action=get&name=den&game=den
      - request: /apps/maze3D/maze3D.php?action=get&name=bare&game=bare
      - repeat: {times: 3, steps: [response: {body: {state: Done}}]}

  - name: every cell that a robot passes in one late step is judged, before isReady answers
    with: {objective: visit_all, map: "X\nX\nX\nX", speed: 50}
    steps:
      - request: /apps/maze3D/maze3D.php?action=set&forward=3
      - request: /apps/maze3D/maze3Dasync.php?action=isReady
      - stall: 200ms
      - response: Success
      - response: {body: {posZ: 3, state: Done}}
      - expect: {"progress.default.players[0].count": 4, arrivals: []}

  - name: avoid Yetis is timed until one walks into the player's cell
    with: {objective: avoid_yetis, map: "X\nY"}
    steps:
      - set: {command: game=g}
      - advance: 499ms
      - expect: {report("house ").state: ""}
      - advance: 10s
      - expect: {report("house ").state: Caught}
      - expect: progress.g.players[0].finished - progress.g.players[0].started == 500

  - name: or until the player walks into one, which lives on
    with: {objective: avoid_yetis, map: "X\nY"}
    steps:
      - set: {command: game=g&forward=1}
      - advance: 1s
      - expect: progress.g.players[0].finished - progress.g.players[0].started == 334
      - expect: {len(yetis.g): 1}

  - name: a Yeti walks a cell a second, and one that is walled in stands still
    with: {map: "X\n\nYX Y"}
    steps:
      - set: {command: game=g}
      - advance: 250ms
      - expect: {"pose(yetis.g[0]).x": 0.25, "yetis.g[0].cell_x": 0}
      - advance: 1s
      - expect: {"pose(yetis.g[0]).x": 0.75, "yetis.g[0].cell_x": 1, "pose(yetis.g[1]).x": 3}

  # In the middle of three cells it goes straight on 4/5 + 1/5 * 1/2 of the time: 9 times in 10.
  - name: a Yeti keeps its heading four times in five, and otherwise picks at random
    house: |
      packs: {maze: {use: maze, with: {map: "X\n\nYXX", speed: 50}}}
      variables: {choices: {initial: 0}, kept: {initial: 0}}
      rules:
        count:
          on: {changed: maze.yetis}
          if: maze.yetis.g?[0]?.x == 1
          then: [script: "choices += 1; kept += trigger.from.g[0].angle == trigger.to.g[0].angle"]
    steps:
      - set: {maze.command: game=g}
      - advance: 20s
      - expect: choices == 500 and abs(kept / choices - 0.9) < 0.04

  - name: a light is on while any player is in its cell, and so is its lamp
    with: {map: "XL\nL\nX", lamps: [first, second]}
    given: {first: off, second: off}
    steps:
      - set: {command: name=a&forward=1}
      - advance: 1s
      - expect: {lights: [off, on]}
      - set: {command: name=b&game=other&forward=2}
      - advance: 2s
      - expect: {lights: [off, on]}
      - set: {command: name=a&forward=1}
      - advance: 1s
      - set: {command: name=c&animate=90}
      - advance: 3m
      - sent: [second: on, second: off, first: on, first: off]
