#   objective     count             the timer starts           and stops
#   none          cells visited     never
#   visit_all     cells visited     on leaving the first cell  in the last cell not yet visited
#   tag           tags made         on becoming IT             on passing it on
#   hunt_yetis    Yetis killed      on leaving the first cell  when the last Yeti within reach is killed
#   avoid_yetis   cells visited     on joining                 when a Yeti shares the cell

variables:
  scores:
    holds: {Score}
    initial: {}
    persist: false
    private: true
    read_only: true
    description: Each player's score.
  arrivals:
    holds: [Arrival]
    initial: []
    persist: false
    private: true
    read_only: true
    description: What the referee has yet to judge. A fast robot may pass several cells in one step.
  progress:
    holds: {Progress}
    expr: progress_of_all()
    private: false
    description: For each game, its objective and how its players are doing.

rules:
  referee:
    private: true
    on: {changed: arrivals}
    if: len(arrivals) > 0
    then:
      - repeat:
          for_each: each arrival in arrivals with arrival.player in scores
          as: arrival
          then:
            - let: {id: arrival.player, game: "players[id].game", playing: objective_of(game)}
            - choose:
                - if: playing == "tag"
                  then: [run: {name: play_tag, with: {id: "${{ id }}", others: "${{ arrival.others }}"}}]
                - if: playing == "hunt_yetis"
                  then: [run: {name: hunt, with: {id: "${{ id }}", game: "${{ game }}", met: "${{ arrival.yetis }}"}}]
                - if: scores[id].finished == null
                  then:
                    - if: arrival.is_new
                      then: [script: "scores[id].count += 1"]
                    - if: playing == "visit_all"
                      then: [run: {name: visit_all, with: {id: "${{ id }}", game: "${{ game }}"}}]
                    - if: playing == "avoid_yetis" and len(arrival.yetis) > 0
                      then: [script: 'stop_timer(id, "Caught")']
      - script: arrivals = []

routines:
  visit_all:
    description: Whoever has been in every cell that can be reached is done.
    parameters: [id, game]
    then:
      - script: start_timer(id)
      - if: scores[id].count == games[game].maze.reachable
        then: [script: 'stop_timer(id, "Done")']

  play_tag:
    description: IT tags a player by entering their cell, and goes back to the start, where everybody is safe.
    parameters: [id, others]
    then:
      - let:
          tagged: first other in others with other in robots and not is_at_start(robots[other])
      - if: scores[id].state == "TagIt" and tagged != null
        then:
          - script: scores[id].count += 1; stop_timer(id, "Tag")
          - script: send_to_start(id)
          - script: make_it(tagged)

  hunt:
    description: Entering a Yeti's cell kills it. The last kill ends the hunt for all.
    parameters: [id, game, met]
    then:
      - script: start_timer(id)
      - script: scores[id].count += kill_yetis(game, met)
      - if: is_hunt_over(game)
        then: [script: end_hunt(game)]
