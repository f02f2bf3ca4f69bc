# Each game name is a world of its own, which exists while it has players. Whoever names
# none is in the game "default".

constants:
  textures: [brick, stone, hedge, wood, tiles, grass, sky]   # the view paints these
  most_kept_games: 64

variables:
  games:
    holds: {Game}
    initial: {}
    persist: false
    private: true
    read_only: true
    description: Each game that has players.
  chosen_settings:
    holds: {any}
    initial: {}
    private: true
    read_only: true
    description: For each game, where its settings differ from the house's. They outlast its players, and a restart.

rules:
  follow_changed_settings:
    private: true
    when: len(outdated_games()) > 0
    then:
      - script: 'each game in outdated_games(): follow_settings(game)'
