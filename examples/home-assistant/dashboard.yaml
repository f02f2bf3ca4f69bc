# Paste this into the raw configuration editor of a new dashboard in Home Assistant.
# Its entities come through MQTT discovery while the house beside this file runs.

title: Lights Out
views:
  - title: Lights Out
    path: game
    cards:
      - type: vertical-stack
        cards:
          - type: grid
            columns: 3
            square: true
            cards:
              - {type: button, entity: switch.lamplighter_game_cells_0, icon: "mdi:lightbulb", show_name: false}
              - {type: button, entity: switch.lamplighter_game_cells_1, icon: "mdi:lightbulb", show_name: false}
              - {type: button, entity: switch.lamplighter_game_cells_2, icon: "mdi:lightbulb", show_name: false}
              - {type: button, entity: switch.lamplighter_game_cells_3, icon: "mdi:lightbulb", show_name: false}
              - {type: button, entity: switch.lamplighter_game_cells_4, icon: "mdi:lightbulb", show_name: false}
              - {type: button, entity: switch.lamplighter_game_cells_5, icon: "mdi:lightbulb", show_name: false}
              - {type: button, entity: switch.lamplighter_game_cells_6, icon: "mdi:lightbulb", show_name: false}
              - {type: button, entity: switch.lamplighter_game_cells_7, icon: "mdi:lightbulb", show_name: false}
              - {type: button, entity: switch.lamplighter_game_cells_8, icon: "mdi:lightbulb", show_name: false}
          - type: entities
            entities:
              - {entity: sensor.lamplighter_game_status, name: Status, icon: "mdi:flag-checkered"}
              - {entity: sensor.lamplighter_game_moves, name: Moves, icon: "mdi:counter"}
              - {entity: button.lamplighter_new_game, name: New game, icon: "mdi:dice-multiple"}
              - {entity: button.lamplighter_hint, name: Hint, icon: "mdi:help-circle"}
