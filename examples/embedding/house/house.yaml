# Only the programs of the folder above know this adapter. Try: mkdir board; echo 0 >board/fan; echo 70 >board/heat
adapters:
  board: {type: folder, path: board}

devices:
  heat: board>heat
  fan: {id: board>fan, kind: binary}

rules:
  cool:
    when: {test: heat > 60, for: 2s}
    then: [turn_on: fan]
    reset: [turn_off: fan]

packs:
  game: {use: lights_out}
