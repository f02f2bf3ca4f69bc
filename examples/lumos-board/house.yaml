# The board game by itself. With `lamplighter run` on this folder, open http://localhost:8111/#/pack/game.

packs:
  game: {use: lumos_board, with: {turns: 20}}
