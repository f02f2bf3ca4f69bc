# The library game, with a room of the house's own. With `lamplighter run` on this folder,
# open http://localhost:8111/#/pack/library, or play from a terminal:
#
#   curl localhost:8111/library
#   curl localhost:8111/library -d 'command=go 4 5, place'

packs:
  library:
    use: lumos_library
    with:
      rooms:
        - name: The Attic
          floor: 4
          time: evening
          optimum: 2
          agree: [C]
          hint: One of them would rather sit by the window.
          map: |
            ###########
            w.....=..C#
            w.At..=..t#
            #..th.=...#
            #.Bt....@.#
            ###########

switches:
  applause: {off_after: 3s}

rules:
  applaud:
    on: {changed: library.status, to: lit}
    then:
      - turn_on: applause
