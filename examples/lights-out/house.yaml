# Lights Out on nine virtual switches. With `lamplighter run` on this folder:
#
#   curl 'localhost:8111/api/v1/variable/LightsOutGame/set?value=start'
#   curl 'localhost:8111/api/v1/variable/LightsOutGame/set?value=4'
#   curl 'localhost:8111/api/v1/variable/game.board'

packs:
  game: {use: lights_out, with: {rows: 3, columns: 3}}
