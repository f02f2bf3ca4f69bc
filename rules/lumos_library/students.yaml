# Who has enough light, and who will change tables.

variables:
  students:
    private: false
    description: Each student's letter, cell and light. `agrees` is null until they have been asked.
    expr: |
      each student in room.students: do
        local chair = seats[student.letter] ?? student.chair;
        local light = daylight_at(chair) + torchlight_at(chair);
        {letter: student.letter, x: chair.x, y: chair.y, light: light, lit: light >= threshold,
         agrees: answers[student.letter]}
      done

functions:
  student_at:
    parameters: [cell]
    expr: first student in students with student.x == cell.x and student.y == cell.y

  student_called:
    parameters: [letter]
    expr: |
      (first student in students with student.letter == letter)
        ?? refuse(format("There is no student {} here.", letter))

  # The first time takes a walk to their chair.
  ask:
    parameters: [letter]
    expr: |
      local student = student_called(letter);
      if student.agrees == null and abs(student.x - librarian.x) + abs(student.y - librarian.y) > 1 then
        refuse(format("No shouting in the library. Walk up to {} first.", letter))
      endif;
      answers[letter] = contains(room.agree, letter);
      talking_to = letter

  # The empty chairs at other tables than the student's first, and the chair that they began on.
  chairs_for:
    parameters: [letter]
    expr: |
      local own = first student in room.students with student.letter == letter: student.chair;
      each chair in room.chairs
        with student_at(chair) == null and (equal(chair, own) or not share_a_table(room.grid, own, chair))

  seat:
    parameters: [letter, chair]
    expr: |
      local agrees = student_called(letter).agrees;
      define among(chairs) any(each other in chairs: equal(other, chair));
      case
        when agrees == null: refuse(format("Ask {} first.", letter))
        when not agrees: refuse(format("{} does not want to move.", letter))
        when not among(room.chairs): refuse(format("There is no chair at {}.", where(chair)))
        when student_at(chair) != null: refuse(format("{} is sitting there.", student_at(chair).letter))
        when not among(chairs_for(letter)): refuse(format("{} agreed to another table, not another chair.", letter))
      end;
      seats[letter] = chair
