# Robots and Yetis move along legs: see scripts/motion.lamp.

constants:
  # At speed 1.
  cells_a_second: 1.5
  steered_degrees_a_second: ${{ 1.5 * 180 / pi }}
  ordered_degrees_a_second: 180

  wall_gap: 0.1
  curve_piece_degrees: 10

variables:
  robots:
    holds: {Robot}
    initial: {}
    persist: false
    private: true
    read_only: true
    description: Each player's robot.
  yetis:
    holds: "{[Yeti]}"
    initial: {}
    persist: false
    private: true
    read_only: true
    description: The living Yetis of each game.
  legs:
    holds: Span
    expr: span_of_legs()
    private: true
    description: The earliest end and the latest start among all legs, or null while nothing moves.

rules:
  keep_moving:
    private: true
    when: has_run_out(legs)
    then:
      - let:
          arrived: 'each robot, id in robots with is_over(robot.leg): id'
      - script: '(each game in keys(yetis): move_yetis(game)); each id in arrived: move_robot(id)'
