scenarios:
  - name: the attic takes two torches, or one when C has moved
    steps:
      - set: {library.command: "room 13, go 2 3, place, go 9 2, place"}
      - expect: {library.result: {torches: 2, score: 100, stars: 3}, applause: on}
      - set: {library.command: "remove, remove 2 3, right, seat C 5 4, go 3 4, place"}
      - expect: {library.status: lit, library.total: 150}
