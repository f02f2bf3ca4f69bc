# Room 1, and room 4:   #########     #############
#                       #==...==#     #..CD...===.#
#                       #.......#     w..tt.......#
#                       #.AtB...#     w..G..=..hH.#
#                       #.....h.#     #.....=..tt.#
#                       #..h..t.#     #.==......h.#
#                       #@.tC.h.#     w......M....#
#                       #########     w.Ph..hth.h.#
#                                     #.tt..@...tZ#
#                                     #############

scenarios:
  - name: the carried torch is a preview, and only a placed one counts
    steps:
      - set: {command: "right, up, up, right"}
      - expect:
          librarian: {x: 4, y: 5}
          "each student in report().students: [student.light, student.preview]": [[0, 150], [0, 150], [0, 100]]
          status: dark
      - set: {command: place}
      - expect: {"each student in students: student.light": [150, 150, 100], status: lit}
      - set: {command: remove}
      - expect: {status: dark, result: null, torches: []}

  - name: the librarian cannot pass walls, shelves or furniture
    steps:
      - {set: {command: left}, refused: A wall is in the way.}
      - {set: {command: "go 2 3, up"}, refused: A bookshelf is in the way.}
      - {set: {command: "right, right"}, refused: A table is in the way.}
      - {set: {command: go 7 5}, refused: A chair is in the way.}
      - {set: {command: go 40 2}, refused: "The room has no column 40, row 2."}
      - {set: {command: go 4 40}, refused: "The room has no column 4, row 40."}
      - {set: {command: "room 3, go 12 3"}, refused: A window is in the way.}
      - {set: {command: "room 2, go 2 8"}, refused: A table is in the way.}
      - expect: {librarian: {x: 2, y: 7}, room.name: The Reading Nook}

  - name: a walk takes the shortest way at a steady pace, even across a restart
    steps:
      - set: {command: walk 4 3}
      - expect: {len(route): 5}
      - advance: 160ms
      - expect: {len(route): 3}
      - restart: {down: 10ms}
      - advance: 1s
      - expect: {librarian: {x: 4, y: 3}, route: []}

  - name: a torch is placed where the walk ends, and any other move ends the walk
    steps:
      - set: {command: walk 8 3}
      - set: {command: place}
      - expect: {torches: [{x: 8, y: 3}], route: []}
      - set: {command: walk 2 3}
      - set: {command: remove 8 3}
      - advance: 1s
      - expect: {librarian: {x: 7, y: 3}, torches: []}

  - name: floor that is shut in cannot be walked to
    with: {rooms: [{name: Cupboard, floor: 9, optimum: 1, map: "tA@#."}]}
    steps:
      - {set: {command: "room 13, walk 5 1"}, refused: "There is no way to column 5, row 1."}

  - name: a cell holds one torch, and there are sixteen
    steps:
      - {set: {command: "place, place"}, refused: A torch stands here already.}
      - {set: {command: remove 3 3}, refused: "There is no torch at column 3, row 3."}
      - set: {command: "room 5, go 2 10, place"}
      - repeat: {times: 12, steps: [set: {command: "right, place"}]}
      - repeat: {times: 3, steps: [set: {command: "up, place"}]}
      - {set: {command: "up, place"}, refused: All 16 torches are placed.}

  - name: what is no move is refused, with the moves before it
    steps:
      - {set: {command: "right, jump"}, refused: '"jump" is not one of up, down'}
      - {set: {command: ""}, refused: '"" is not one of'}
      - {set: {command: go 3}, refused: '"go 3" is not one of'}
      - {set: {command: go -1 3}, refused: is not one of}
      - {set: {command: go 2.5 3}, refused: is not one of}
      - {set: {command: ask 1}, refused: is not one of}
      - {set: {command: room 0}, refused: There is no room 0. They go from 1 to 12.}
      - {set: {command: room 13}, refused: There is no room 13.}
      - expect: {librarian: {x: 2, y: 7}}
      - set: {command: "  Go  3 3 ,PLACE"}
      - expect: {torches: [{x: 3, y: 3}]}

  - name: an answer is secret until the student is asked, and always the same
    steps:
      - set: {command: room 4}
      - expect: 'count(each student in report().students: student.agrees) == 0'
      - {set: {command: ask M}, refused: Walk up to M first.}
      - {set: {command: ask Q}, refused: There is no student Q here.}
      - {set: {command: seat Z 10 4}, refused: Ask Z first.}
      - set: {command: "go 7 7, right"}
      - expect: {answers: {M: false}, talking_to: M, librarian: {x: 7, y: 7}, report().chairs: []}
      - set: {command: "left, ask M"}
      - {set: {command: seat M 10 4}, refused: M does not want to move.}
      - set: {command: walk 12 9}
      - advance: 2s
      - expect: {answers: {M: false, Z: true}, talking_to: Z, librarian: {x: 12, y: 8}}

  - name: a student who agrees takes an empty chair at another table, or their own again
    steps:
      - set: {command: "room 4, go 12 9"}
      - expect: {report().chairs: [{x: 10, y: 4}, {x: 11, y: 6}, {x: 4, y: 8}, {x: 7, y: 8}, {x: 9, y: 8}]}
      - {set: {command: seat Z 11 8}, refused: "Z agreed to another table, not another chair."}
      - {set: {command: seat Z 11 4}, refused: H is sitting there.}
      - {set: {command: seat Z 2 2}, refused: "There is no chair at column 2, row 2."}
      - set: {command: "place, seat Z 10 4"}
      - expect: {student_called("Z").x: 10, student_called("Z").lit: false}
      - {set: {command: seat Z 11 8}, refused: another table}
      - set: {command: seat Z 12 9}
      - expect: student_called("Z").lit
      - set: {command: "seat Z 10 4, restart"}
      - expect: {student_called("Z").x: 12, answers: {}, torches: [], librarian: {x: 7, y: 9}}

  - name: the score follows the difference from the optimum, and the best is kept
    steps:
      - set: {command: "place, right, place, go 4 5, place"}
      - expect: {result: {torches: 3, score: 60, stars: 1}, total: 60}
      - set: {command: remove 2 7}
      - expect: {result: {torches: 2, score: 80, stars: 2}, total: 80}
      - set: {command: "remove 3 7, up"}
        refused: in the way
      - expect: {total: 80}
      - set: {command: "remove 3 7, left, place, next"}
      - expect: {room.name: The Card Catalogue, result: null, "progress[0].best": {torches: 1, score: 100, stars: 3}}
      - set: {command: "room 4, go 12 9, seat Z 10 4, go 5 7, place, go 9 3, place"}
      - restart: {down: 1h}
      - expect: {result: {torches: 2, score: 150, stars: 4}, total: 250}
      - set: {command: "room 12, next"}
      - expect: {room_number(): 1}

  - name: nobody can write the game's state but by playing
    steps:
      - {set: {fewest: {The Stacks: 0}}, refused: fewest}
      - {set: {torches: [{x: 4, y: 5}]}, refused: torches}
      - expect: {total: 0, status: dark}

  - name: the scoring can be changed, and never goes below nothing
    with: {points: 10, bonus: 1, penalty: 6}
    steps:
      - expect: {"each used in 2..5: rate(used, 3).score": [11, 10, 4, 0]}

  - name: the route answers with the game as it is after the moves
    with: {path: /read}
    steps:
      - request: {path: /read, query: {command: "go 4 5, place, left"}}
      - response:
          body:
            status: lit
            picture: ["#########", "#==...==#", "#.......#", "#.AtB...#", "#.@*..h.#", "#..h..t.#", "#..tC.h.#",
                      "#########"]
      - request: {path: /read, method: POST, body: remove 4 5}
      - response: {body: {status: dark}}
      - {request: {path: /read, query: {command: "place, left, left"}}, refused: A wall is in the way.}
      - request: /read
      - response: {body: {torches: []}}

  - name: editing the room being played starts it afresh, and other edits leave the game alone
    house: |
      packs:
        game: {use: lumos_library, with: {bonus: 50, rooms: [{name: Den, floor: 9, optimum: 1, map: "tA...@"}]}}
    steps:
      - set: {game.command: "room 13, place"}
      - reload: {edit: {"bonus: 50": "bonus: 60"}}
      - expect: {game.torches: [{x: 6, y: 1}]}
      - reload: {edit: {"tA...@": "tA@"}}
      - expect: {game.room.name: Den, game.torches: [], game.librarian: {x: 3, y: 1}}
      - reload: {edit: {Den: Study}}
      - expect: {game.room.name: The Reading Nook}
