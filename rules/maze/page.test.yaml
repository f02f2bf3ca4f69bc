# What pages ask for. The screen of the tab 1 of the browser ada is "ada 1". A page steers with its viewer key.

scenarios:
  - name: two tabs of one browser are two players, each in its own game
    with: {objective: tag}
    steps:
      - request: {path: "/apps/maze3D/watch?tab=1&name=P1&game=tabs", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?tab=2&name=P1&game=tabs", method: POST, viewer: ada}
      - expect: {"each player in progress.tabs.players: player.name": [P1, P1 2]}
      - request: {path: "/apps/maze3D/watch?tab=2&name=P2&game=tabs", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?tab=1&name=P1&game=tabs&stay=1", method: POST, viewer: ada}
      - expect: {report_all("tabs"): [P1, TagIt, 0, 0, P2, Tag, 0, 0]}
      - request: {path: "/apps/maze3D/watch?tab=2&name=Observer&game=other", method: POST, viewer: ada}
      - expect: {'worlds("ada")["1"].player.name': P1, 'worlds("ada")["1"].game': tabs}
      - expect: {'worlds("ada")["2"].player.name': Observer, 'worlds("ada")["2"].game': other}

  - name: two browsers at one address share neither a walker nor the Observer
    steps:
      - request: {path: "/apps/maze3D/watch?game=one", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/maze3D.php?action=set&forward=2", viewer: ada}
      - advance: 2s
      - request: {path: "/apps/maze3D/watch?game=two", method: POST, viewer: bo}
      - expect: {world("ada").game: one, world("bo").player.name: Unnamed 2}
      - request: {path: "/apps/maze3D/watch?name=Observer&game=one", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?name=Observer&game=two", method: POST, viewer: bo}
      - expect: {world("ada").game: one, world("bo").game: two}
      - request: {path: "/apps/maze3D/watch?game=one", method: POST, viewer: ada}
      - expect: {world("ada").player.name: "", len(standings("ada").visited): 3}

  - name: several tabs can show a program's robot, which plays on while they observe
    steps:
      - request: /apps/maze3D/maze3D.php?action=set&forward=2
      - request: {path: "/apps/maze3D/watch?tab=1", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?tab=2", method: POST, viewer: ada}
      - expect: world("ada 1").player.number == world("ada 2").player.number
      - request: {path: "/apps/maze3D/watch?tab=1&name=Observer", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?tab=2&name=Observer", method: POST, viewer: ada}
      - advance: 2s
      - expect: {report_all("default"): ["", "", 0, 2]}

  - name: a tab follows the robot that a program takes to another game
    steps:
      - request: {path: "/apps/maze3D/watch?game=one", method: POST, viewer: ada}
      - request: /apps/maze3D/maze3D.php?action=get&game=two
      - request: {path: "/apps/maze3D/watch?game=one&stay=1", method: POST, viewer: ada}
      - expect: {world("ada").game: two}

  - name: an Observer's walker is out of the game, and comes back as it was, however late
    with: {objective: visit_all, map: "X\nX\nX\nX"}
    steps:
      - request: {path: "/apps/maze3D/watch?name=Ada", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/maze3D.php?action=set&name=Ada&forward=2", viewer: ada}
      - advance: 2s
      - request: {path: "/apps/maze3D/watch?name=Observer", method: POST, viewer: ada}
      - expect: {progress.default.players: [], bodies("ada").robots: []}
      - repeat:
          times: 10
          steps:
            - advance: 20s
            - request: {path: "/apps/maze3D/watch?name=Observer&stay=1", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?name=Ada", method: POST, viewer: ada}
      - expect: {report_all("default"): [Ada, "", 0, 2], "progress.default.players[0].count": 3}
      - expect: progress.default.players[0].started == time() - 1666

  - name: IT is passed on by observing, and a mere visitor leaves nothing behind
    with: {objective: tag}
    steps:
      - request: {path: "/apps/maze3D/watch?name=Ada", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?name=Bo", method: POST, viewer: bo}
      - request: {path: "/apps/maze3D/watch?name=", method: POST, viewer: visitor}
      - request: {path: "/apps/maze3D/watch?name=Observer", method: POST, viewer: visitor}
      - expect: {breaks: {}}
      - request: {path: "/apps/maze3D/maze3D.php?action=set&name=Ada&forward=1", viewer: ada}
      - advance: 1s
      - request: {path: "/apps/maze3D/watch?name=Observer", method: POST, viewer: ada}
      - expect: {report_all("default"): [Bo, TagIt, 0, 0]}
      - request: {path: "/apps/maze3D/watch?name=Ada", method: POST, viewer: ada}
      - expect: {report_all("default"): [Bo, TagIt, 0, 0, Ada, Tag, 0, 1]}

  - name: progress follows a new name and a new address, and waits during a visit to another game
    steps:
      - request: {path: "/apps/maze3D/watch?name=", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/maze3D.php?action=set&forward=2", viewer: ada}
      - advance: 2s
      - request: {path: "/apps/maze3D/watch?name=Ada", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?name=Ada&game=other", method: POST, viewer: ada}
      - expect: {report_all("other"): [Ada, "", 0, 0]}
      - request: {path: "/apps/maze3D/watch?name=Ada&game=default", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?name=Ada", method: POST, viewer: ada, address: 10.0.0.7}
      - request: {path: "/apps/maze3D/watch?name=Observer", method: POST, viewer: ada, address: 10.0.0.7}
      - request: {path: "/apps/maze3D/watch?name=Adele", method: POST, viewer: ada, address: 10.0.0.7}
      - expect: {report_all("default"): [Adele, "", 0, 2], "progress.default.players[0].count": 3, breaks: {}}

  - name: a hunt that its only player leaves for an hour goes on from there
    with: {objective: hunt_yetis, map: "XXXXXY\nX\nX\nY"}
    steps:
      - request: {path: "/apps/maze3D/watch?name=Ada", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/maze3D.php?action=set&name=Ada&forward=2", viewer: ada}
      - advance: 1h
      - expect: {games: {}, tabs: {}}
      - request: {path: "/apps/maze3D/watch?name=Ada", method: POST, viewer: ada}
      - expect: {progress.default.killed: 1, len(yetis.default): 1, "progress.default.players[0].count": 1}

  - name: people's progress outlasts restarts of the server, whether they play, observe or steer before all else
    with: {objective: visit_all, map: "X\nX\nX\nX"}
    steps:
      - &ada_opens {request: {path: "/apps/maze3D/watch?name=Ada", method: POST, viewer: ada}}
      - &bo_opens {request: {path: "/apps/maze3D/watch?name=Bo", method: POST, viewer: bo}}
      - &ada_walks {request: {path: "/apps/maze3D/maze3D.php?action=set&name=Ada&forward=2", viewer: ada}}
      - request: {path: "/apps/maze3D/maze3D.php?action=set&name=Bo&forward=1", viewer: bo}
      - advance: 2s
      - request: {path: "/apps/maze3D/watch?name=Observer", method: POST, viewer: bo}
      - restart: {down: 1h}
      - restart: {down: 1h}
      - set: {command: name=Cy&game=other}
      - request: {path: "/apps/maze3D/maze3D.php?action=set&name=Ada&move=0", viewer: ada}
      - *bo_opens
      - expect: {report_all("default"): [Ada, "", 0, 2, Bo, "", 0, 1], breaks: {}}
      - expect:
          "each player in progress.default.players: [player.count, time() - player.started]": [[3, 1666], [2, 1666]]

  - name: progress that a player gave up does not come back with the server
    with: {objective: visit_all}
    steps:
      - *ada_opens
      - *ada_walks
      - advance: 2s
      - request: {path: /apps/maze3D/restart, method: POST, viewer: ada}
      - restart: {down: 1s}
      - *ada_opens
      - expect: {"progress.default.players[0].count": 1}

  - name: a hunter's kills outlast a restart, though somebody else is back first
    with: {objective: hunt_yetis, map: "X\nX\nX\nY"}
    steps:
      - *ada_opens
      - *bo_opens
      - *ada_walks
      - advance: 2s
      - expect: {progress.default.killed: 1}
      - restart: {down: 1s}
      - *bo_opens
      - *ada_opens
      - expect: {"each player in progress.default.players: [player.state, player.count]": [[Done, 0], [Done, 1]]}

  - name: a player keeps their colour through a break, which is at stake only while it fits the game
    steps:
      - *ada_opens
      - *ada_walks
      - advance: 2s
      - request: {path: "/apps/maze3D/watch?name=Observer", method: POST, viewer: ada}
      - *ada_opens
      - expect: {world("ada").player.number: 1}
      - advance: 3m
      - expect: {stakes(): {default: [Ada]}}
      - request: {path: "/apps/maze3D/settings?keep=1", method: POST, body: {map: XX}}
      - expect: {stakes(): {default: []}}

  - name: a second tab does not take the progress of one that observes
    steps:
      - request: {path: "/apps/maze3D/watch?tab=1&name=Ada", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/maze3D.php?action=set&name=Ada&forward=2", viewer: ada}
      - advance: 2s
      - request: {path: "/apps/maze3D/watch?tab=1&name=Observer", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?tab=2&name=Ada", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?tab=1&name=Ada", method: POST, viewer: ada}
      - expect: {report_all("default"): [Ada 2, "", 0, 0, Ada, "", 0, 2]}

  - name: a player restarts alone, and the Observer not at all
    with: {objective: visit_all}
    steps:
      - request: {path: "/apps/maze3D/watch?tab=1&name=Ada", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?tab=2&name=Observer", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/maze3D.php?action=set&name=Ada&forward=2", viewer: ada}
      - set: {command: name=Bo&forward=1}
      - advance: 2s
      - request: {path: "/apps/maze3D/restart?tab=2", method: POST, viewer: ada}
        refused: Only a player can restart
      - request: {path: "/apps/maze3D/restart?tab=1", method: POST, viewer: ada}
      - expect: {report_all("default"): [Ada, "", 0, 0, Bo, "", 0, 1]}

  - name: a game that is played together restarts together, and says beforehand whom that costs
    with: {objective: tag}
    steps:
      - request: {path: "/apps/maze3D/watch?tab=1&name=Ada", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?tab=2&name=Cy", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/maze3D.php?action=set&name=Cy&forward=2", viewer: ada}
      - set: {command: name=Bo&forward=1}
      - advance: 2s
      - request: {path: "/apps/maze3D/watch?tab=2&name=Observer", method: POST, viewer: ada}
      - expect: {stakes(): {default: [Bo, Cy]}}
      - request: {path: "/apps/maze3D/restart?tab=1", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?tab=2&name=Cy", method: POST, viewer: ada}
      - expect: {report_all("default"): [Ada, TagIt, 0, 0, Bo, Tag, 0, 0, Cy, Tag, 0, 0]}

  - name: in a full maze a tab can still observe and change games, but no other can join
    with: {max_players: 1, max_games: 1}
    steps:
      - request: {path: "/apps/maze3D/watch?name=Ada", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?name=Observer", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?name=Ada&game=other", method: POST, viewer: ada}
      - request: {path: "/apps/maze3D/watch?name=Bo&game=other", method: POST, viewer: bo}
        refused: it takes 1 players
      - expect: {"each player in progress.other.players: player.name": [Ada], keys(tabs): [ada]}

  - name: a browser that has asked for nothing is shown every game, and no address
    steps:
      - request: {path: "/apps/maze3D/maze3D.php?action=get&name=Ada&game=one", address: 10.0.0.1}
      - expect: {keys(worlds("guest")): [game one, game default]}
      - expect: len(figures("guest")["game one"].robots) == 1
      - expect: scoreboards("guest")["game one"].players[0].name == "Ada"
      - expect: not contains(toJSON([worlds("guest"), figures("guest"), scoreboards("guest")]), "10.0.0.1")
