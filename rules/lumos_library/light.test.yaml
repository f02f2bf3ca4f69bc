scenarios:
  - name: light falls off with distance, adds up, and is enough from the threshold on
    with: {rooms: [{name: Corridor, floor: 9, optimum: 1, map: "tA@......"}]}
    steps:
      - set: {command: room 13}
      - expect: {"each x in 3..6: shine({x: x, y: 1}, 900, students[0])": [180, 112, 69, 45]}
      - set: {command: "go 5 1, place"}
      - expect: {"students[0].light": 69, status: dark}
      - set: {command: "go 7 1, place"}
      - expect: {"students[0].light": 100, status: lit}

  - name: walls and shelves cast shadows, and tables and students do not
    with:
      rooms:
        - name: Shadows
          floor: 9
          optimum: 2
          map: |
            ......
            .tA...
            ..#...
            B=@tC.
            t.....
            ..Dt.
            ..E..
            ..t..
    steps:
      - set: {command: "room 13, place"}
      - expect: {"each student in students: student.light": [0, 0, 112, 112, 69]}

  - name: light grazes one corner, but does not pass between two
    with:
      rooms:
        - name: Corners
          floor: 9
          optimum: 2
          map: |
            .......
            .tA=Bt.
            ..=@...
            .......
    steps:
      - set: {command: "room 13, place"}
      - expect: {"each student in students: student.light": [0, 150]}

  - name: windows glow by day, and the sun comes in from where it stands
    with:
      rooms:
        - name: Morning
          floor: 9
          time: morning
          optimum: 1
          map: &hall |
            #..AtB..#
            w...@...w
            #..tC...#
            ####w####
        - {name: Noon, floor: 9, time: noon, optimum: 1, map: *hall}
        - {name: Evening, floor: 9, time: evening, optimum: 1, map: *hall}
        - {name: Night, floor: 9, time: night, optimum: 2, map: *hall}
    steps:
      # In the morning, B gets 5 + 11 + 11 from the three windows, and 60 from the beam through the east one.
      - set: {command: room 13}
      - expect: {"each student in students: student.light": [27, 87, 46]}
      - set: {command: next}
      - expect: {"each student in students: student.light": [122, 42, 150]}
      - set: {command: next}
      - expect: {"each student in students: student.light": [57, 12, 22]}
      - set: {command: next}
      - expect: {"each student in students: student.light": [0, 0, 0]}

  - name: the light that is drawn at a student's chair is the light that judges them
    steps:
      - set: {command: "room 3, go 7 3, place, go 3 7"}
      - expect:
          - len(torchlight("anyone")) == 9 * room.width * room.height
          - |
            local day = daylight("anyone"), local torch = torchlight("anyone"), local carried = carried_light("anyone");
            all(each student in game("anyone").students: do
              local spot = (3 * student.y - 2) * 3 * room.width + 3 * student.x - 2;
              day[spot] + torch[spot] == student.light and carried[spot] == student.preview
            done)
          - 'any(each student in students: student.light > 0 and not student.lit)'

  - name: the light of the largest room can be drawn with every torch as far off as can be
    with:
      rooms:
        - name: Barn
          floor: 9
          optimum: 1
          map: |
            @..................
            ...................
            ...................
            ...................
            ...................
            ...................
            ...................
            ...................
            ...................
            ...................
            ...................
            ..................A
            ..................t
    steps:
      - set: {command: "room 13, place"}
      - repeat: {times: 3, steps: [set: {command: "down, place"}]}
      - repeat: {times: 3, steps: [set: {command: "right, place, up, place, up, place, up, place, down, down, down"}]}
      - expect: {len(torches): 16, len(torchlight("anyone")): 2223}
