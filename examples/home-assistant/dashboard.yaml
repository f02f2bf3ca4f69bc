# Paste this into the raw configuration editor of a new dashboard in Home Assistant.
# Its entities come through MQTT discovery while the house beside this file runs.

title: Lights Out
views:
  - title: Lights Out
    path: game
    cards:
      - type: vertical-stack
        cards:
          - type: markdown
            text_only: true
            content: |
              {% set status = states("sensor.lamplighter_game_status") %}
              {% set count = states("sensor.lamplighter_game_moves") %}
              {% set moves = count ~ (" move" if count == "1" else " moves") %}
              {% if status == "won" %} **Won in {{ moves }}.**
              {% elif status == "playing" %} **Turn every light off.** {{ moves }} so far.
              {% elif status == "idle" %} **Press New game.**
              {% else %} **Lamplighter is not running.**
              {% endif -%}
              A tap flips a light and its neighbours.

          - type: grid
            columns: 3
            square: true
            cards:
              - &cell
                type: button
                entity: switch.lamplighter_game_cells_0
                name: Top left
                show_name: false
                icon: mdi:lightbulb
                icon_height: 72px
                # Without this, a double tap is two presses.
                double_tap_action: {action: toggle}
              - {<<: *cell, entity: switch.lamplighter_game_cells_1, name: Top}
              - {<<: *cell, entity: switch.lamplighter_game_cells_2, name: Top right}
              - {<<: *cell, entity: switch.lamplighter_game_cells_3, name: Left}
              - {<<: *cell, entity: switch.lamplighter_game_cells_4, name: Centre}
              - {<<: *cell, entity: switch.lamplighter_game_cells_5, name: Right}
              - {<<: *cell, entity: switch.lamplighter_game_cells_6, name: Bottom left}
              - {<<: *cell, entity: switch.lamplighter_game_cells_7, name: Bottom}
              - {<<: *cell, entity: switch.lamplighter_game_cells_8, name: Bottom right}

          - type: horizontal-stack
            cards:
              - &control
                type: button
                entity: button.lamplighter_undo
                name: Undo
                icon: mdi:undo
                icon_height: 24px
                tap_action: {action: toggle}
                double_tap_action: {action: toggle}
              - {<<: *control, entity: button.lamplighter_hint, name: Hint, icon: "mdi:help-circle"}
              - <<: *control
                entity: button.lamplighter_new_game
                name: New game
                icon: mdi:dice-multiple
                tap_action: &ask_first {action: toggle, confirmation: {text: "Replace this board with a new one?"}}
                double_tap_action: *ask_first
