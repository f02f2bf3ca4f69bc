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

switches:
  # Numbered by row:  0 1 2
  #                   3 4 5
  #                   6 7 8
  cells: {count: "${{ rows * columns }}", bind: devices}

variables:
  command:
    offer_as: ${{ variable }}
    description: start, reset, hint, solve, undo, load:100101010, or cells to press, like 3,1,5
  status: {initial: idle, description: "idle, playing or won"}
  moves: {initial: 0, description: Presses so far.}
  solution: {initial: [], description: "After `solve`, the fewest cells to press."}
  board:
    initial: ${{ filled(rows * columns, false) }}
    description: The game as it stands. The cells show it.
  history: {initial: [], description: The presses that can be undone.}

feeds:
  puzzle:
    description: All that the view draws.
    expr: |
      {rows: rows, columns: columns, pattern: pattern, lights: board, status: status, moves: moves,
       solution: solution, can_undo: len(history) > 0}

rules:
  # `written`, not `changed`: the same value twice is two presses.
  obey:
    on: {written: command}
    then:
      - let: {word: lower(trim(str(trigger.value)))}
      - choose:
          - if: word == "reset"
            then: [script: "begin(filled(len(cells), false)); status = 'idle'"]
          - if: word == "start"
            then: [script: begin(scramble())]
          - if: startsWith(word, "load:")
            then: [run: {name: load, with: {digits: "${{ trim(substr(word, 5)) }}"}}]
          - if: word == "solve"
            then: [script: solution = solve(board)]
          - if: word == "hint"
            then: [run: hint]
          - if: word == "undo"
            then: [run: undo]
          - else: [run: {name: press, with: {list: "${{ word }}"}}]
      - set: {cells: "${{ board }}"}

  # A cell that differs from the board has been tapped, in a dashboard or on the wall.
  tap:
    on: {changed: cells}
    if: cells[trigger.index] != board[trigger.index]
    then:
      - script: play([trigger.index])
      - set: {cells: "${{ board }}"}

routines:
  press:
    parameters: [list]
    then:
      - let:
          entries: 'each entry in split(list, ","): trim(entry)'
      - let:
          bad: first entry in entries with not is_cell(entry)
      - if: bad != null
        then:
          - refuse: >-
              "${{ bad }}" is not a cell from 0 to ${{ len(cells) - 1 }},
              nor one of start, reset, hint, solve, undo and load:BOARD
      - script: 'play(each entry in entries: int(entry))'

  load:
    parameters: [digits]
    then:
      - if: len(digits) != len(cells) or match(digits, "[^01]") != null
        then: [refuse: "A board is ${{ len(cells) }} digits, each 0 or 1."]
      - let:
          lights: 'each digit in split(digits, ""): digit == "1"'
      - if: solve(lights) == null
        then: [refuse: "That board is unsolvable."]
      - script: begin(lights)

  hint:
    - if: is_solved(board)
      then: [refuse: "There is nothing to solve. Try start."]
    - script: play([solve(board)[0]])

  undo:
    - if: len(history) == 0
      then: [refuse: "There is nothing to undo."]
    - script: |
        board = pressed(board, [pop(history)]);
        moves -= 1;
        solution = [];
        status = is_solved(board) ? "idle" : "playing"

functions:
  begin:
    parameters: [lights]
    expr: |
      board = lights;
      moves = 0;
      history = [];
      solution = [];
      status = is_solved(board) ? "idle" : "playing"

  play:
    parameters: [presses]
    expr: |
      if is_solved(board) then begin(board) endif;   # a press after a win begins a new game
      local had_a_puzzle = not is_solved(board);
      board = pressed(board, presses);
      moves += len(presses);
      each cell in presses: push(history, cell, 1000);
      solution = [];
      status = not is_solved(board) ? "playing" : had_a_puzzle ? "won" : "idle"

  is_cell:
    parameters: [text]
    expr: match(text, "^[0-9]+$") != null and int(text) < len(cells)
