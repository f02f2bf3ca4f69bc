scenarios:
  - name: get has every field of the original, and test lets nobody in
    steps:
      - request: /apps/maze3D/maze3D.php?action=test
      - response: Success
      - expect: len(keys(players)) == 0
      - request: /apps/maze3D/maze3D.php?action=get
      - response:
          body: {name: "", posX: 0, posZ: 0, angle: 0, dist: 8.5, distLabel: wall, cellX: 0, cellZ: 0,
                 dir0: 1, dir90: 1, dir180: 0, dir270: 0, move: 0, left: 0, right: 0,
                 animate: -1, rotate: 0, forward: 0, game: default, state: ""}

  - name: isReady answers when the orders are done, and holds nobody up
    steps:
      - request: /apps/maze3D/maze3D.php?action=set&rotate=90&forward=1.5
      - response: Success
      - request: /apps/maze3D/maze3Dasync.php?name=&action=isReady
      - request: /apps/maze3D/maze3Dasync.php?name=Ada&action=isReady
      - response: {body: {name: Ada}}
      - advance: 1499ms
      - response: none
      - advance: 2ms
      - response: {body: {name: "", posX: 1.5, angle: 90, rotate: 0, forward: 0}}

  - name: a player is an address and a name, in which case counts
    steps:
      - request: {path: "/apps/maze3D/maze3D.php?name=Ada&action=set&forward=1", address: 10.0.0.1}
      - request: {path: "/apps/maze3D/maze3D.php?name=ada&action=set&forward=2", address: 10.0.0.1}
      - request: {path: "/apps/maze3D/maze3D.php?name=Ada&action=set&animate=90", address: 10.0.0.2}
      - repeat: {times: 3, steps: [response: Success]}
      - advance: 2s
      - request: /apps/maze3D/maze3D.php?name=Observer&action=getAll
      - response: {body: [Ada, "", 0, 1, ada, "", 0, 2, Ada, "", 1, 0]}

  - name: getAll lists the players of one game who were active in the last minute
    steps:
      - set: {command: name=early&move=0}
      - advance: 30s
      - set: {command: name=late&move=0}
      - set: {command: name=apart&game=other&move=0}
      - advance: 29s
      - request: /apps/maze3D/maze3D.php?name=Observer&action=getAll
      - response: {body: [early, "", 0, 0, late, "", 0, 0]}
      - advance: 1s
      - request: /apps/maze3D/maze3D.php?name=Observer&action=getAll
      - response: {body: [late, "", 0, 0]}
      - advance: 1s
      - request: /apps/maze3D/maze3D.php?name=Observer&action=getAll&game=other
      - response: {body: [apart, "", 0, 0]}

  - name: a bad request gets 400 and the reason
    steps:
      - request: /apps/maze3D/maze3D.php
      - response: {status: 400, body: {error: 'action is one of get, getAll, set, isReady and test.'}}
      - request: /apps/maze3D/maze3D.php?action=GET
      - response: {status: 400, body: {error: 'action is one of get, getAll, set, isReady and test.'}}
      - request: /apps/maze3D/maze3D.php?action=set&left=yes
      - response: {status: 400, body: {error: 'left is 0 or 1.'}}
      - expect: len(keys(players)) == 0

  - name: requests over the maximum frequency are slowed, and other players are not
    with: {max_frequency: 4}
    steps:
      - repeat: {times: 3, steps: [request: "/apps/maze3D/maze3D.php?name=hasty&action=get"]}
      - request: /apps/maze3D/maze3D.php?name=calm&action=get
      - response: {body: {name: hasty}}
      - response: {body: {name: calm}}
      - repeat:
          times: 2
          steps: [advance: 249ms, response: none, advance: 1ms, response: {body: {name: hasty}}]

  - name: a player who keeps the pace on average is never held
    with: {max_frequency: 20}
    steps:
      - repeat:
          times: 10
          steps:
            - request: /apps/maze3D/maze3D.php?action=getAll
            - response: {status: 200}
            - advance: 90ms
            - request: /apps/maze3D/maze3D.php?action=getAll
            - response: {status: 200}
            - advance: 10ms

  - name: players and games are limited, and the idle make room
    with: {max_players: 3, max_games: 2, forget_after: 1m}
    steps:
      - set: {command: name=a&game=one}
      - set: {command: name=b&game=two}
      - request: /apps/maze3D/maze3D.php?name=c&game=three&action=get
      - response: {status: 429, body: {error: "The maze is full: it takes 2 games."}}
      - set: {command: name=c&game=one}
      - {set: {command: name=d&game=one}, refused: it takes 3 players}
      - advance: 50s
      - set: {command: name=a&move=0}
      - advance: 15s
      - expect: {keys(players): [house a], keys(games): [one]}
      - set: {command: name=d&game=three}

  - name: a robot is not forgotten in the middle of its orders, and at last nothing is left
    with: {speed: 0.1, forget_after: 1m}
    steps:
      - set: {command: rotate=1800}
      - advance: 95s
      - expect: len(keys(players)) == 1
      - advance: 15s
      - expect: toJSON([players, turns, robots, scores, games, yetis, progress]) == "[{},{},{},{},{},{},{}]"
      - expect: legs == null

  - name: a game's settings are its own, restart it, and outlast its players
    steps:
      - set: {command: name=a&game=small&forward=1}
      - set: {command: name=b&forward=1}
      - advance: 1s
      - request: {path: "/apps/maze3D/settings?game=small", method: POST, body: {map: "XX", objective: visit_all}}
      - response: {body: {map: XX, objective: visit_all, speed: 1, wall: brick}}
      - expect: {report("house a").posZ: 0, report("house a").dir0: 0, report("house b").posZ: 1}
      - advance: 3m
      - set: {command: name=c&game=small}
      - expect: {progress.small.goal: 2}

  - name: the settings of an empty game outlast newer ones and a restart, until they are set back
    with: {max_games: 2}
    steps:
      - set: {command: game=busy}
      - request: {path: "/apps/maze3D/settings?game=busy", method: POST, body: {speed: 2}}
      - request: {path: "/apps/maze3D/settings?game=old", method: POST, body: {map: XX}}
      - request: {path: "/apps/maze3D/settings?game=new", method: POST, body: {speed: 4}}
      - request: {path: "/apps/maze3D/settings?game=restarted", method: POST, body: {}}
      - advance: 3m
      - restart: {down: 1s}
      - expect: {chosen_settings: {busy: {speed: 2}, old: {map: XX}, new: {speed: 4}}}
      - set: {command: game=old}
      - expect: {report("house ").dir0: 0, report("house ").dir90: 1}
      - request: {path: "/apps/maze3D/settings?game=busy", method: POST, body: {speed: 1}}
      - expect: {keys(chosen_settings): [old, new]}

  - name: a bad setting is refused, and a bad map names its row and column
    steps:
      - request: {path: /apps/maze3D/settings, method: POST, body: {speed: 2, map: "XXX\nX X\nX#X"}}
      - response:
          status: 400
          body: {error: 'The map, row 3, column 2: "#" is not a space, X, Y, L, a, b, c or d.'}
      - request: /apps/maze3D/settings
      - response: {body: {speed: 1}}
      - expect:
          - 'contains(settings_problem({speed: 0}), "speed is a number from 0.1")'
          - 'contains(settings_problem({objective: "win"}), "objective is one of")'
          - 'contains(settings_problem({wall: "glass"}), "wall is one of brick")'
          - 'contains(settings_problem({floor: pad("data:image/", 100001)}), "at most 100,000")'
          - 'contains(settings_problem({colour: "red"}), "There is no setting")'
          - contains(settings_problem([1]), "a JSON object")
          - contains(map_problem(" X"), "row 1, column 1")
          - map_problem(pad("", 64, "X")) == null and map_problem("X\r\n\r\n  a\r\n") == null
          - contains(map_problem("X\n" + pad("", 65, "X")), "row 2, column 65")
          - map_problem(join(filled(64, "X"), "\n")) == null
          - contains(map_problem(join(filled(65, "X"), "\n")), "row 65, column 1")
          - contains(map_problem(pad("X", 34, "Y")), "row 1, column 34")
          - contains(map_problem(pad("X", 10001)), "at most 10,000 characters")
          - contains(map_problem(""), "row 1, column 1")

  - name: another speed or look, from the house or with keep, leaves a game as it is
    house: "packs: {maze: {use: maze, with: {speed: 1, objective: visit_all}}}"
    steps:
      - set: {maze.command: forward=1}
      - advance: 1s
      - reload: {edit: {"speed: 1": "speed: 2, floor: grass"}}
      - request: {path: "/apps/maze3D/settings?keep=1", method: POST, body: {wall: hedge}}
      - set: {maze.command: forward=3}
      - advance: 1001ms
      - expect: {maze.report("house ").posZ: 4, "maze.progress.default.players[0].count": 5}
      - request: {path: "/apps/maze3D/settings?keep=1", method: POST, body: {map: XX}}
      - expect: {maze.report("house ").posZ: 0, maze.progress.default.goal: 2}

  - name: editing the house's objective restarts the games, which then move on
    house: "packs: {maze: {use: maze, with: {speed: 1}}}"
    steps:
      - set: {maze.command: forward=5}
      - advance: 1s
      - reload: {edit: {"speed: 1": "speed: 2, objective: visit_all"}}
      - set: {maze.command: forward=3}
      - advance: 1001ms
      - expect: {maze.report("house ").posZ: 3, maze.is_ready("house "): true}
      - advance: 3m
      - expect: len(keys(maze.players)) == 0

  - name: after a restart, a program's robot begins again
    steps:
      - set: {command: forward=5}
      - advance: 1s
      - restart: {down: 1s}
      - set: {command: forward=1}
      - advance: 1s
      - expect: {report("house ").posZ: 1}

  - name: a view is fed its own game, and never an address
    steps:
      - expect: world("ada") == null
      - request: {path: /apps/maze3D/watch, method: POST}
      - response: {status: 400, body: {error: This needs a viewer key.}}
      - request: {path: "/apps/maze3D/watch?name=Ada&game=one", method: POST, viewer: ada, address: 10.0.0.1}
      - set: {command: name=near&game=one}
      - set: {command: name=far&game=two}
      - expect: {world("ada").player.name: Ada, len(bodies("ada").robots): 2, len(bodies("ada").yetis): 2}
      - expect: 'equal(each player in standings("ada").players: player.name, ["Ada", "near"])'
      - expect: not contains(toJSON([world("ada"), bodies("ada"), standings("ada"), progress]), "10.0.0.1")

  - name: a view that takes another name leaves no ghost, but leaves a program's robot alone
    steps:
      - request: {path: "/apps/maze3D/watch?name=first", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?name=driven", method: POST, viewer: ada}
      - request: /apps/maze3D/maze3D.php?name=driven&action=get
      - request: {path: "/apps/maze3D/watch?name=last", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?name=Observer", method: POST, viewer: ada}
      - expect: {"each player in players: player.name": [driven, Observer]}

  - name: a request that waits for a player who leaves gets 410
    steps:
      - request: {path: "/apps/maze3D/watch?name=a", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/maze3D.php?name=a&action=set&rotate=90", viewer: ada}
      - request: {path: "/apps/maze3D/maze3Dasync.php?name=a&action=isReady", viewer: ada}
      - advance: 100ms
      - request: {path: "/apps/maze3D/watch?name=b", method: POST, viewer: ada}
      - repeat: {times: 3, steps: [response: {status: 200}]}
      - response: {status: 410}
