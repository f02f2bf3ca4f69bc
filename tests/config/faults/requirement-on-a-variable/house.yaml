packs: {game: ./game}
