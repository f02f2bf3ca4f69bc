# Lights Out for ImperiHome, and for any dashboard whose buttons can only GET a URL. README.md has both layouts.

adapters:
  app:
    type: imperihome
    switches: [game.cells]
    variables: [game.status, game.moves]
    routines: [new_game, hint, undo]

packs:
  game: {use: lights_out}

routines:
  new_game: [set: {LightsOutGame: start}]
  hint:
    - set: {LightsOutGame: hint}
      else: [log: There is nothing to solve.]
  undo:
    - set: {LightsOutGame: undo}
      else: [log: There is nothing to undo.]
