scenarios:
  - name: the worked example is won in seven presses
    steps:
      - set: {LightsOutGame: "load:100101010"}
      - expect: {cells: [on, off, off, on, off, on, off, on, off], status: playing}
      - set: {LightsOutGame: solve}
      - expect: {solution: [0, 1, 2, 3, 4, 7, 8], moves: 0, sum(cells): 4}
      - set: {LightsOutGame: "8, 7, 0,1,2,3,4"}
      - expect: {sum(cells): 0, status: won, moves: 7, solution: []}

  - name: a press toggles a cross, and the same value twice is two presses
    steps:
      - set: {LightsOutGame: 4}
      - expect: {cells: [off, on, off, on, on, on, off, on, off], status: playing}
      - set: {LightsOutGame: 4}
      - expect: {sum(cells): 0, moves: 2}

  - name: reset turns all off, and is no win
    steps:
      - set: {LightsOutGame: start}
      - set: {LightsOutGame: reset}
      - expect: {sum(cells): 0, status: idle, moves: 0}
      - set: {LightsOutGame: "4,4"}
      - expect: {status: idle}

  - name: a bad value changes nothing and says why
    steps:
      - set: {LightsOutGame: 0}
      - {set: {LightsOutGame: "1,9,2"}, refused: '"9" is not a cell from 0 to 8'}
      - {set: {LightsOutGame: "1,,2"}, refused: '"" is not a cell'}
      - {set: {LightsOutGame: -1}, refused: is not a cell}
      - {set: {LightsOutGame: 1.5}, refused: is not a cell}
      - {set: {LightsOutGame: jump}, refused: '"jump" is not a cell'}
      - {set: {LightsOutGame: "load:101"}, refused: A board is 9 digits}
      - {set: {LightsOutGame: "load:10010101x"}, refused: A board is 9 digits}
      - expect: {cells: [on, on, off, on, off, off, off, off, off], moves: 1, LightsOutGame: 0}

  - name: tapping a switch is a press of that cell
    steps:
      - toggle: cells.0
      - expect: {cells: [on, on, off, on, off, off, off, off, off], moves: 1}
      - set: {cells.0: on}
      - expect: {moves: 1}
      - set: {cells.2: on, cells.8: on}
      - expect: {cells: [on, off, on, on, off, off, off, on, on], moves: 3}

  - name: a switch on the wall plays, and shows the board
    with: {rows: 1, columns: 3, devices: [left, middle, right]}
    given: {left: off, middle: off, right: off}
    steps:
      - report: {left: on}
      - sent: [middle: on]
      - report: {right: on}
      - sent: [middle: off]
      - expect: {cells: [on, off, on], moves: 2}

  - name: undo takes back one press at a time, a winning one too
    steps:
      - {set: {LightsOutGame: undo}, refused: nothing to undo}
      - set: {LightsOutGame: "load:110101011"}
      - set: {LightsOutGame: "0,8"}
      - expect: {status: won}
      - set: {LightsOutGame: undo}
      - expect: {cells: [off, off, off, off, off, on, off, on, on], status: playing, moves: 1}

  - name: each hint is a press of a shortest solution
    steps:
      - {set: {LightsOutGame: hint}, refused: nothing to solve}
      - set: {LightsOutGame: "load:100101010"}
      - repeat: {times: 7, steps: [expect: {status: playing}, set: {LightsOutGame: hint}]}
      - expect: {status: won, moves: 7}

  - name: start gives a lit board that can be solved, where most cannot
    with: {rows: 5, columns: 5}
    steps:
      - repeat:
          times: 20
          steps:
            - set: {LightsOutGame: start}
            - expect: any(cells) and status == "playing" and is_solved(pressed(board, solve(board)))
      - {set: {LightsOutGame: "load:1000000000000000000000000"}, refused: unsolvable}

  - name: the smallest board can be started and won
    with: {rows: 1, columns: 1}
    steps:
      - set: {LightsOutGame: start}
      - toggle: cells.0
      - expect: {status: won}

  - name: Merlin's Magic Square has its own presses and goal
    with: {pattern: merlin}
    steps:
      - set: {LightsOutGame: 0}
      - expect: {cells: [on, on, off, on, on, off, off, off, off]}
      - set: {LightsOutGame: "0,1"}
      - expect: {cells: [on, on, on, off, off, off, off, off, off]}
      - set: {LightsOutGame: "load:101010101"}
      - set: {LightsOutGame: solve}
      - expect: {solution: [4]}
      - set: {LightsOutGame: 4}
      - expect: {status: won, cells: [on, on, on, on, off, on, on, on, on]}

  - name: a game survives a restart
    steps:
      - set: {LightsOutGame: "load:110101011"}
      - set: {LightsOutGame: 0}
      - restart: {down: 1h}
      - expect: {moves: 1, sum(cells): 3}
      - toggle: cells.8
      - expect: {status: won, moves: 2}
