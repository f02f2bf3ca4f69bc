# The moves of the game. Each changes `board`, and leaves it to its caller to show that on the cells.

routines:
  begin:
    description: Sets up a board. The game that it replaces is put aside, unless one is there already.
    parameters: [lights]
    then:
      - if: status != "idle" and earlier == null
        then: [set: {earlier: "${{ this_game() }}"}]
      - set: {board: "${{ lights }}", moves: 0, history: [], solution: [], practising: false}
      - set: {status: "${{ is_solved(board) ? 'idle' : 'playing' }}"}

  load:
    parameters: [digits]
    then:
      - let: {lights: read_board(digits)}
      - if: lights == null
        then: [refuse: "A board is ${{ len(cells) }} digits, each 0 or 1."]
      - if: solve(lights) == null
        then: [refuse: That board is unsolvable.]
      - run: {name: begin, with: {lights: "${{ lights }}"}}

  press:
    description: Presses cells, unless that is only the second half of a double press that has just won.
    parameters: [presses]
    then:
      - if: status != "won" or win_has_sunk_in or not repeats_the_last(presses)
        then:
          - run: before_a_press
          - set:
              board: ${{ pressed(board, presses) }}
              moves: ${{ moves + len(presses) }}
              history: ${{ slice(concat(history, presses), -1000) }}
          - run: judge

  before_a_press:
    then:
      - choose:
          # With nothing to solve, a press begins practice.
          - if: is_solved(board)
            then:
              - run: {name: begin, with: {lights: "${{ board }}"}}
              - set: {practising: true}
          # The first press accepts a puzzle, so that undoing too often cannot lose it.
          - if: moves == 0
            then: [set: {earlier: null}]

  judge:
    description: Only a puzzle can be won. To put out what you lit yourself is no win.
    then:
      - set: {solution: []}
      - choose:
          - if: not is_solved(board)
            then: [set: {status: playing}]
          - if: practising or moves == 0
            then: [set: {status: idle}]
          - else: [set: {status: won}]

  hint:
    description: Makes one press of a shortest solution.
    then:
      - if: is_solved(board)
        then: [refuse: There is nothing to solve. Try start.]
      - run: {name: press, with: {presses: ["${{ solve(board)[0] }}"]}}

  undo:
    description: Takes back a press. With none left, it brings back the game that was put aside.
    then:
      - choose:
          - if: len(history) > 0
            then:
              - script: board = pressed(board, [pop(history)])
              - script: moves -= 1
              - run: judge
              # That was the press which ended a win.
              - if: status == "idle" and moves == 0 and earlier?.status == "won"
                then: [run: bring_back]
          - if: earlier != null
            then: [run: bring_back]
          - else: [refuse: There is nothing to undo.]

  bring_back:
    then:
      - set:
          board: ${{ earlier.board }}
          status: ${{ earlier.status }}
          moves: ${{ earlier.moves }}
          history: ${{ earlier.history }}
          practising: ${{ earlier.practising }}
      - set: {earlier: null, solution: []}
