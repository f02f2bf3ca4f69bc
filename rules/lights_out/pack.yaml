# This file has the board, the state of the game, and the two ways to play: by a variable, and by the switches.
# moves.yaml says what each move does. The functions that they call are in the .lamp files.

description: |
  Lights Out, after LibraSun's version for Multi-System Reactor.
  A press toggles a cell and its neighbours. Turn every light off to win.

parameters:
  rows: {type: integer, default: 3, min: 1, max: 12}
  columns: {type: integer, default: 3, min: 1, max: 12}
  pattern:
    type: choice
    options: [classic, merlin]
    default: classic
    description: merlin is Merlin's Magic Square, whose goal is all on but the centre.
  variable:
    type: text
    default: LightsOutGame
    description: The top-level name of the variable that plays the game.
  devices:
    type: entities
    default: []
    description: Real switches to keep in step with the cells, row by row.

requires:
  - test: pattern == "classic" or (rows == 3 and columns == 3)
    message: Merlin's Magic Square is played on 3 rows and 3 columns.

constants:
  dark_board: ${{ filled(rows * columns, false) }}
  layout: ${{ rows }} by ${{ columns }}, ${{ pattern }}

switches:
  # Numbered by row:  0 1 2
  #                   3 4 5
  #                   6 7 8
  cells: {count: "${{ rows * columns }}", bind: devices}

variables:
  command:
    offer_as: ${{ variable }}
    description: start, reset, hint, solve, undo, load:100101010, or cells to press, like 3,1,5
  board:
    holds: [boolean]
    initial: ${{ dark_board }}
    description: The game as it stands. The cells show it.
  status: {holds: text, initial: idle, description: "idle, playing or won"}
  moves: {holds: number, initial: 0, description: Presses so far.}
  history: {holds: [number], initial: [], description: The presses that can be undone.}
  solution: {holds: [number], initial: [], description: "After `solve`, the fewest cells to press."}
  practising: {holds: boolean, initial: false, description: Whether the player lit this board by hand.}
  earlier: {holds: Game, description: "The game that this one replaced, while `undo` can bring it back."}
  played_on: {holds: text, read_only: true, description: The size and pattern that the game belongs to.}
  can_undo: {holds: boolean, expr: len(history) > 0 or earlier != null, description: Whether `undo` would work.}

conditions:
  # Until then, the winning press is not taken a second time.
  win_has_sunk_in: {test: status == "won", for: 3s}

feeds:
  puzzle:
    description: All that the view draws.
    expr: puzzle_to_draw()

rules:
  # `written`, not `changed`: the same value twice is two presses.
  obey:
    on: {written: command}
    let: {word: lower(trim(str(trigger.value)))}
    then:
      - choose:
          - if: word == "start"
            then: [run: {name: begin, with: {lights: "${{ scramble() }}"}}]
          - if: word == "reset"
            then: [run: {name: begin, with: {lights: "${{ dark_board }}"}}, set: {status: idle}]
          - if: startsWith(word, "load:")
            then: [run: {name: load, with: {digits: "${{ trim(substr(word, 5)) }}"}}]
          - if: word == "solve"
            then: [set: {solution: "${{ solve(board) }}"}]
          - if: word == "hint"
            then: [run: hint]
          - if: word == "undo"
            then: [run: undo]
          - if: first_stray(word) == null
            then: [run: {name: press, with: {presses: "${{ read_cells(word) }}"}}]
          - else:
              - refuse: >-
                  "${{ first_stray(word) }}" is not a cell from 0 to ${{ len(cells) - 1 }},
                  nor one of start, reset, hint, solve, undo and load:BOARD
      - set: {cells: "${{ board }}"}

  # A cell that differs from the board has been tapped, in a dashboard or on the wall.
  tap:
    on: {changed: cells}
    if: cells[trigger.index] != board[trigger.index]
    then:
      - run: {name: press, with: {presses: ["${{ trigger.index }}"]}}
      - set: {cells: "${{ board }}"}

  # A saved game does not fit once `rows`, `columns` or `pattern` has been edited.
  resize:
    when: played_on != layout
    then:
      - if: played_on != null or len(board) != len(cells)
        then:
          - run: {name: begin, with: {lights: "${{ dark_board }}"}}
          - set: {status: idle, earlier: null, cells: "${{ board }}"}
      - set: {played_on: "${{ layout }}"}
