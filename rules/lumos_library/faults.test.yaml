scenarios:
  - name: the shipped rooms have no fault
    steps:
      - expect:
          "each listed in shipped_rooms: fault_in_keys(listed, [])": []
          "each listed in shipped_rooms: fault_in_map(grid_of(listed.map), listed.agree ?? [])": []

  - name: a fault in a map comes with its row and column
    steps:
      - expect:
          fault_in_map(grid_of("#tA.\n#@.?"), []): 'row 2, column 4: "?" is not one of # w = t h . @ and A to Z.'
          fault_in_map(grid_of("tA@\n\t.."), []): 'row 2, column 1: "\t" is not one of # w = t h . @ and A to Z.'
          fault_in_map(grid_of("tA.@\n  @"), []): "row 2, column 3: there is a second @."
          fault_in_map(grid_of("AtA\n@.."), []): "row 1, column 3: there is a second A."
          fault_in_map(grid_of("tA@h"), []): "row 1, column 4: this chair is not beside a table."
          fault_in_map(grid_of("t.\n@B"), []): "row 2, column 2: this chair is not beside a table."
          fault_in_map(grid_of("tA.=@"), []): "row 1, column 2: the librarian cannot get to A."
          fault_in_map(grid_of("tA."), []): the map has no @ for the librarian.
          fault_in_map(grid_of("th@"), []): the map has no student.
          fault_in_map(grid_of("tA@"), ["A", "b"]): agree has "b", who is not on the map.
          fault_in_map(grid_of("tA@"), ["A"]): null

  - name: a map has limits
    steps:
      - expect:
          fault_in_map(grid_of(pad("tA@", 19, ".")), []): null
          fault_in_map(grid_of(pad("tA@", 20, ".")), []): "row 1, column 20: a map has at most 13 rows and 19 columns."
          fault_in_map(grid_of(pad("tA@", 16, "\n") + "."), []):
            "row 14, column 1: a map has at most 13 rows and 19 columns."
          fault_in_map(grid_of(pad("tA@", 19, "w") + "\nw"), []): "row 2, column 1: a map has at most 16 windows."
          fault_in_map(grid_of(pad("", 17, "t") + "\nABCDEFGHIJKLMNOPQ\n" + pad("@", 17, ".")), []):
            "row 2, column 17: a map has at most 16 students."

  - name: a house with a faulty room is not loaded, and the error names the room
    house: |
      packs:
        game:
          use: lumos_library
          with:
            rooms:
              - {name: Den, floor: 4, optimum: 1, map: tA@}
              - {name: Snug, floor: 5, time: noon, optimum: 2, agree: [B], hint: Hush, map: tB.@}
    steps:
      - reload: {edit: {tB.@: tBx@}}
        refused: 'Room "Snug": row 1, column 3: "x" is not one of'
      - reload: {edit: {"name: Snug, ": ""}}
        refused: 'Room 2: it needs a name.'
      - reload: {edit: {Snug: Den}}
        refused: 'Room "Den": another room has that name.'
      - reload: {edit: {Snug: The Stacks}}
        refused: 'Room "The Stacks": another room has that name.'
      - reload: {edit: {"{name: Den, floor: 4, optimum: 1, map: tA@}": tA@}}
        refused: 'Room 1: it needs a name, floor, optimum and map.'
      - reload: {edit: {hint: tip}}
        refused: 'Room "Snug": "tip" is not one of name, floor'
      - reload: {edit: {"floor: 4": "floor: 1.5"}}
        refused: 'Room "Den": floor must be a whole number from 1 to 99.'
      - reload: {edit: {noon: tea}}
        refused: 'time must be one of morning, noon, evening, night.'
      - reload: {edit: {"optimum: 1, ": ""}}
        refused: 'optimum must be a whole number from 0 to 16.'
      - reload: {edit: {"[B]": B}}
        refused: 'agree must be a list of letters.'
      - reload: {edit: {Hush: "[1]"}}
        refused: 'hint must be text.'
      - reload: {edit: {tB.@: "[tB.@]"}}
        refused: 'it needs a map, as text.'
      - expect: {len(game.progress): 14}
