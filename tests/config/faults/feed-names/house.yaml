packs: {game: ./game}
variables:
  misspelt: {expr: game.tabel("x")}
  unprefixed: {expr: table("x")}

# expect 3:20 unknown function "game.tabel"
# expect 4:22 unknown function "table"
