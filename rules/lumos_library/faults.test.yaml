scenarios:
  - name: the shipped rooms have no fault
    steps:
      - expect:
          "each listed in shipped_rooms: fault_in_keys(listed, []) ?? fault_in_map(grid_of(listed.map), listed.agree ?? [])": []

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
          fault_in_map(grid_of(pad("tA@", 16, "\n") + "."), []): "row 14, column 1: a map has at most 13 rows and 19 columns."
          fault_in_map(grid_of(pad("tA@", 19, "w") + "\nw"), []): "row 2, column 1: a map has at most 16 windows."
          fault_in_map(grid_of(pad("", 17, "t") + "\nABCDEFGHIJKLMNOPQ\n" + pad("@", 17, ".")), []):
            "row 2, column 17: a map has at most 16 students."

  - name: a fault in a room's keys names the room
    steps:
      - expect:
          - |
            local den = {name: "Den", floor: 4, optimum: 1, map: "tA@"};
            define fault(changes) fault_among([merge(den, changes)]);
            each check in [
              [fault({}), null],
              [fault({name: null}), "Room 1: it needs a name."],
              [fault({name: "The Stacks"}), 'Room "The Stacks": another room has that name.'],
              [fault_among([den, den]), 'Room "Den": another room has that name.'],
              [fault_among([den, "tA@"]), "Room 2: it needs a name, floor, optimum and map."],
              [fault({flor: 2}), 'Room "Den": "flor" is not one of name, floor, time, optimum, agree, hint, map.'],
              [fault({floor: 1.5}), 'Room "Den": floor must be a whole number from 1 to 99.'],
              [fault({time: "tea"}), 'Room "Den": time must be one of morning, noon, evening, night.'],
              [fault({optimum: null}), 'Room "Den": optimum must be a whole number from 0 to 16.'],
              [fault({agree: "A"}), 'Room "Den": agree must be a list of letters.'],
              [fault({hint: [1]}), 'Room "Den": hint must be text.'],
              [fault({map: ["tA@"]}), 'Room "Den": it needs a map, as text.'],
              [fault({map: ""}), 'Room "Den": the map has no @ for the librarian.'],
              [fault({map: "tA@@"}), 'Room "Den": row 1, column 4: there is a second @.']
            ] with check[0] !== check[1]: err(format("got {}, not {}", check[0], check[1]));
            true
