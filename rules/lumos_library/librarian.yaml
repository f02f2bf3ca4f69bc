# Walking, and putting torches down.

rules:
  stroll:
    when: len(route) > 0
    then:
      - repeat:
          while: len(route) > 0
          every: 80ms
          then: [script: step_to(shift(route))]

functions:
  step:
    parameters: [right, down]
    expr: 'step_to({x: librarian.x + right, y: librarian.y + down})'

  # To walk into a student is to ask them.
  step_to:
    parameters: [cell]
    expr: |
      local student = student_at(cell);
      if student != null then return ask(student.letter) endif;
      need_floor(cell);
      librarian = cell

  # Plans a shortest walk, which may end by walking into a student.
  set_out:
    parameters: [goal]
    expr: |
      if student_at(goal) == null then need_floor(goal) endif;
      local steps = flood(room.grid, goal, ".@");
      local here = librarian;
      if at(steps, here) == null then refuse(format("There is no way to {}.", where(goal))) endif;
      route = [];
      while at(steps, here) > 0: do
        here = first side in sides(here) with at(steps, side) === at(steps, here) - 1;
        push(route, here)
      done

  arrive: |
    each cell in route: step_to(cell);
    route = []

  need_floor:
    parameters: [cell]
    expr: |
      local symbol = at(room.grid, cell) ?? " ";
      if symbol == " " then refuse(format("The room has no {}.", where(cell))) endif;
      if not contains(".@", symbol) then
        local thing = {"#": "wall", "w": "window", "=": "bookshelf", "t": "table"}[symbol] ?? "chair";
        refuse(format("A {} is in the way.", thing))
      endif

  torch_at:
    parameters: [cell]
    expr: 'first torch, index in torches with equal(torch, cell): index'

  place_torch: |
    if torch_at(librarian) != null then refuse("A torch stands here already.") endif;
    if len(torches) >= most.torches then refuse(format("All {} torches are placed.", most.torches)) endif;
    push(torches, librarian)

  remove_torch:
    parameters: [cell]
    expr: |
      remove(torches, torch_at(cell) ?? refuse(format("There is no torch at {}.", where(cell))))
