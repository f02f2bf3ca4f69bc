# Who has enough light, and who will change tables.

variables:
  answers: {holds: {boolean}, private: true, read_only: true, initial: {}, description: "By letter, who has agreed."}
  seats: {holds: {Point}, private: true, read_only: true, initial: {}, description: "By letter, who was moved where."}
  talking_to: {holds: text, private: true, read_only: true, description: The student who has just been asked.}
  students:
    holds: [Student]
    private: false
    description: Each student's letter, cell and light. `agrees` is null until they have been asked.
    expr: 'each student in room.students: student_on(seats[student.letter] ?? student.chair, student.letter)'

routines:
  need_student:
    parameters: [letter]
    then:
      - if: student_called(letter) == null
        then: [refuse: "There is no student ${{ letter }} here."]

  ask:
    description: The first time takes a walk to their chair. The answer is fixed for each room.
    parameters: [letter]
    then:
      - run: {name: need_student, with: {letter: "${{ letter }}"}}
      - if: answers[letter] == null and steps_between(student_called(letter), librarian) > 1
        then: [refuse: "No shouting in the library. Walk up to ${{ letter }} first."]
      - script: answers[letter] = contains(room.agree, letter)
      - set: {talking_to: "${{ letter }}"}

  seat:
    description: Whoever has agreed takes any empty chair at another table, or their own again.
    parameters: [letter, chair]
    then:
      - run: {name: need_student, with: {letter: "${{ letter }}"}}
      - choose:
          - if: answers[letter] == null
            then: [refuse: "Ask ${{ letter }} first."]
          - if: not answers[letter]
            then: [refuse: "${{ letter }} does not want to move."]
          - if: not is_among(chair, room.chairs)
            then: [refuse: "There is no chair at ${{ where(chair) }}."]
          - if: student_at(chair) != null
            then: [refuse: "${{ student_at(chair).letter }} is sitting there."]
          - if: not is_among(chair, chairs_for(letter))
            then: [refuse: "${{ letter }} agreed to another table, not another chair."]
      - script: seats[letter] = chair
