description: |
  Lumos, the library game, after the design of Ameya Patil and Yi Cai.
  Give every student enough light to read by, with as few torches as you can.

parameters:
  rooms:
    type: list
    default: []
    description: Rooms of your own, each with a name, floor, time, optimum and map.
  path:
    type: text
    default: /library
    description: The route that shows the game and takes commands.
  threshold:
    type: integer
    default: 100
    min: 1
    description: The light that a student needs. The shipped rooms' optimums hold for the default only.
  torch_power:
    type: integer
    default: 900
    min: 1
    description: A torch gives this, divided by 4 more than the square of the distance.
  points: {type: integer, default: 100, min: 0, description: The score for a room lit with its optimum.}
  bonus: {type: integer, default: 50, min: 0, description: Added for each torch under the optimum.}
  penalty: {type: integer, default: 20, min: 0, description: Taken off for each torch over it.}

requires:
  - test: fault_among(rooms) == null
    message: ${{ fault_among(rooms) }}
  - test: torch_power >= 5 * threshold
    message: torch_power must be five times the threshold, so that a torch beside a student is enough.

variables:
  # The game as it stands. Only commands change it. A cell is {x, y}: its column and row, from 1.
  plan: {private: true, read_only: true, description: "The room being played, as it was written."}
  librarian: {private: true, read_only: true, description: The librarian's cell.}
  route: {private: true, read_only: true, initial: [], description: The cells still to be walked.}
  torches: {private: true, read_only: true, initial: [], description: The cells of the placed torches.}
  answers: {private: true, read_only: true, initial: {}, description: "By letter, whether those who were asked agreed."}
  seats: {private: true, read_only: true, initial: {}, description: "By letter, the chairs of those who were moved."}
  talking_to: {private: true, read_only: true, description: The letter of the student who has just been asked.}
  fewest: {private: true, read_only: true, initial: {}, description: "By room, the fewest torches that have lit it."}

  catalogue:
    private: true
    expr: sortBy(concat(shipped_rooms, rooms), "floor")
    description: All plans, in the order of play.
  room:
    private: true
    expr: survey(plan ?? catalogue[0])
    description: The room being played, with its map worked out.

rules:
  # At the first start, and when the room being played has been edited or removed.
  open_the_library:
    when: (first listed in catalogue with equal(listed, plan)) == null
    then:
      - script: enter((first listed in catalogue with listed.name == plan?.name) ?? catalogue[0])

functions:
  enter:
    parameters: [chosen]
    expr: |
      plan = chosen;
      librarian = survey(chosen).start;
      route = [];
      torches = [];
      answers = {};
      seats = {};
      talking_to = null

  room_number: '1 + (first listed, index in catalogue with listed.name == room.name: index)'

  enter_number:
    parameters: [number]
    expr: |
      if number < 1 or number > len(catalogue) then
        refuse(format("There is no room {}. They go from 1 to {}.", number, len(catalogue)))
      endif;
      enter(catalogue[number - 1])
