# Going from room to room. A room stays as it was left, until the player starts it over.

variables:
  plan: {holds: Plan, private: true, read_only: true, description: "The room being played, as it was written."}
  left_behind:
    holds: {Work}
    private: true
    read_only: true
    initial: {}
    description: By layout, how the other rooms were left.
  catalogue:
    holds: [Plan]
    private: true
    expr: sortBy(concat(shipped_rooms, rooms), "floor")
    description: All plans, in the order of play.
  room:
    holds: Room
    private: true
    expr: survey(plan ?? catalogue[0])
    description: The room being played, with its map worked out.

rules:
  # At the first start, and when a room has been added, edited or removed.
  open_the_library:
    when: not is_among(plan, catalogue) or not equal(forms, present_forms())
    then:
      - script: refile_bests()
      - if: not is_among(plan, catalogue)
        then:
          - run: {name: visit, with: {number: "${{ number_of(plan?.name) ?? 1 }}"}}
      - run: keep_best

routines:
  visit:
    parameters: [number]
    then:
      - if: number < 1 or number > len(catalogue)
        then: [refuse: "There is no room ${{ number }}. They go from 1 to ${{ len(catalogue) }}."]
      - if: plan != null
        then: [script: "left_behind[layout_of(plan)] = work_so_far()"]
      - let:
          chosen: catalogue[number - 1]
          work: left_behind[layout_of(chosen)] ?? no_work_in(chosen)
      - set:
          plan: ${{ chosen }}
          librarian: ${{ work.librarian }}
          torches: ${{ work.torches }}
          answers: ${{ work.answers }}
          seats: ${{ work.seats }}
          route: []
          talking_to: null
      - script: delete(left_behind, layout_of(chosen))

  start_over:
    - set: {librarian: "${{ room.start }}", torches: [], answers: {}, seats: {}}
