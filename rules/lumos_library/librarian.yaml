# Walking, and putting torches down.

constants:
  ways: {up: {x: 0, y: -1}, down: {x: 0, y: 1}, left: {x: -1, y: 0}, right: {x: 1, y: 0}}

variables:
  librarian: {holds: Point, private: true, read_only: true, description: The librarian's cell.}
  route: {holds: [Point], private: true, read_only: true, initial: [], description: The cells still to be walked.}
  torches: {holds: [Point], private: true, read_only: true, initial: [], description: The cells of the placed torches.}

rules:
  stroll:
    when: len(route) > 0
    then:
      - repeat:
          while: len(route) > 0
          every: 80ms
          then:
            - run: {name: step, with: {cell: "${{ route[0] }}"}}
            - script: shift(route)

routines:
  need_a_way_in:
    description: Only free floor can be walked on, and a student can be walked into.
    parameters: [cell]
    then:
      - if: is_outside(cell)
        then: [refuse: "The room has no ${{ where(cell) }}."]
      - if: not is_floor(cell) and student_at(cell) == null
        then: [refuse: "A ${{ thing_at(cell) }} is in the way."]

  step:
    description: To walk into a student is to ask them.
    parameters: [cell]
    then:
      - run: {name: need_a_way_in, with: {cell: "${{ cell }}"}}
      - if: student_at(cell) == null
        then: [set: {librarian: "${{ cell }}"}]
        else: [run: {name: ask, with: {letter: "${{ student_at(cell).letter }}"}}]

  set_out:
    parameters: [goal]
    then:
      - run: {name: need_a_way_in, with: {cell: "${{ goal }}"}}
      - let: {way: "shortest_way(room.grid, librarian, goal)"}
      - if: way == null
        then: [refuse: "There is no way to ${{ where(goal) }}."]
      - set: {route: "${{ way }}"}

  arrive:
    description: Ends the walk at once. Only its last step can be into a student.
    then:
      - if: len(route) > 0
        then:
          - set: {librarian: "${{ len(route) > 1 ? route[len(route) - 2] : librarian }}"}
          - run: {name: step, with: {cell: "${{ route[len(route) - 1] }}"}}
          - set: {route: []}

  place_torch:
    - if: torch_at(librarian) != null
      then: [refuse: A torch stands here already.]
    - if: len(torches) >= most.torches
      then: [refuse: "All ${{ most.torches }} torches are placed."]
    - script: push(torches, librarian)

  remove_torch:
    parameters: [cell]
    then:
      - if: torch_at(cell) == null
        then: [refuse: "There is no torch at ${{ where(cell) }}."]
      - script: remove(torches, torch_at(cell))
