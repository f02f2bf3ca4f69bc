scenarios:
  - name: a room stays as it was left, also across a restart, until it is started over
    steps:
      - set: {command: "visit 4, go 12 9, seat Z 10 4, go 5 7, place, left"}
      - set: {command: visit 4}
      - expect: &as_left
          torches: [{x: 5, y: 7}]
          librarian: {x: 4, y: 7}
          seats: {Z: {x: 10, y: 4}}
          answers: {Z: true}
      - set: {command: "next, place, room 2"}
      - expect: {torches: [], seats: {}, answers: {}}
      - restart: {down: 1h}
      - set: {command: visit 4}
      - expect: *as_left
      - set: {command: "restart, visit 5"}
      - expect: {len(torches): 1}
      - set: {command: visit 4}
      - expect: {torches: [], seats: {}}
      - {set: {command: visit 13}, refused: There is no room 13.}

  - name: a best counts only for the room as it was lit, and is back when the edit is taken back
    house: &den |
      packs:
        game:
          use: lumos_library
          with: {threshold: 100, rooms: [{name: Den, floor: 9, optimum: 1, hint: Hush, map: "tA@......"}]}
    steps:
      - set: {game.command: "go 4 5, place, visit 13, place, visit 2"}
      - expect: {game.total: 200}
      - reload: {edit: {"tA@......": "tA@....Bt", "optimum: 1": "optimum: 4"}}
      - expect: {game.total: 100, "game.progress[12].best": null}
      - reload: {edit: {"tA@....Bt": "tA@......"}}
      - expect: {game.total: 100}
      - reload: {edit: {"optimum: 4": "optimum: 1"}}
      - expect: {game.total: 200}
      - reload: {edit: {"threshold: 100": "threshold: 180"}}
      - expect: {game.total: 0}
      - reload: {edit: {"threshold: 180": "threshold: 100"}}
      - expect: {game.total: 200}

  - name: a new hint, floor or name costs neither the torches nor the best
    house: *den
    steps:
      - set: {game.command: "visit 13, place, right, place"}
      - reload: {edit: {Hush: Quiet, "floor: 9": "floor: 8"}}
      - expect: {len(game.torches): 2, game.total: 100}
      - reload: {edit: {Den: Study}}
      - set: {game.command: visit 13}
      - expect: {len(game.torches): 2, game.total: 100}
