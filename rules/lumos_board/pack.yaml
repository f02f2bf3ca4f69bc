description: |
  Lumos, the board game, after the design by Ameya Patil and Yi Cai.
  Wizards locked in cells open their locks, the arcs of the rim, with deflected light.

parameters:
  path: {type: text, default: /lumos, description: The game's routes are below this.}
  turns: {type: integer, default: 20, min: 1, max: 100, description: After so many the most set arcs win.}
  turn_time: {type: duration, default: 2m, description: The time that a player has to arrange pieces.}
  reveal_time: {type: duration, default: 8s, description: How long the revealed board stays frozen.}
  lobby_time: {type: duration, default: 30m, description: A lobby in which nothing happens for this long is emptied.}
  absent_after: {type: integer, default: 2, min: 1, description: A bot stands in after so many turns without a move.}
  silent_after:
    type: duration
    default: 20s
    description: This far into a turn, the others may ask a bot to stand in for somebody who seems to have gone.
  bot_tries: {type: integer, default: 24, min: 1, max: 200, description: The changes that an adept bot weighs.}

  mirrors: {type: integer, default: 2, min: 0, max: 6}
  lenses: {type: integer, default: 2, min: 0, max: 6}
  prisms: {type: integer, default: 1, min: 0, max: 6}

  # Lengths are in radii of the board.
  dark_radius: {type: number, default: 0.2, min: 0.05, max: 0.5}
  grey_radius: {type: number, default: 0.4, min: 0.05, max: 0.7}
  piece_size: {type: number, default: 0.26, min: 0.1, max: 0.4, description: The length of each surface.}
  beam_width: {type: number, default: 0.24, min: 0.01, max: 1}
  rays: {type: integer, default: 11, min: 2, max: 41, description: How many parallel rays make the beam.}
  focal_length: {type: number, default: 0.24, min: 0.05, max: 2}
  refractive_index: {type: number, default: 1.5, min: 1.2, max: 2.5, description: "A prism's, for green light."}
  dispersion: {type: number, default: 0.03, min: 0, max: 0.1, description: Less for red and more for blue.}
  max_bounces: {type: integer, default: 24, min: 1, max: 100, description: A ray that would meet more surfaces is lost.}

requires:
  - test: match(path, "^(/[\\w-]+)+$") != null
    message: path must be like /lumos or /games/lumos.
  - test: mirrors + lenses + prisms > 0
    message: A player needs at least one piece.
  - test: dark_radius <= grey_radius
    message: grey_radius cannot be less than dark_radius.
  - test: beam_width <= 2 * dark_radius
    message: The beam cannot be wider than the dark centre that it comes from.

constants:
  colours: ["#ffb52e", "#35c8ff", "#ff5d8f", "#5fe08a", "#b18cff", "#f2efe4"]
  kit: {mirror: "${{ mirrors }}", lens: "${{ lenses }}", prism: "${{ prisms }}"}
  # The room that a piece needs around it. With it, neighbours' pieces do not touch across a border either.
  clearance: 0.01

switches:
  arcs: {count: 60, read_only: true, description: "The rim, clockwise from three o'clock. An arc that is set is on."}

variables:
  phase: {initial: lobby, read_only: true, description: "lobby, placing, revealed or over"}
  turn: {initial: 0, read_only: true, description: Counts from 1.}
  deadline: {initial: null, read_only: true, description: When this phase ends at the latest.}
  owners: {initial: [], holds: [number], read_only: true, description: "For each arc, the seat that it was dealt to."}
  score_sheet:
    initial: []
    holds: [[number]]
    read_only: true
    description: For each turn so far, every seat's score after it.
  last_reveal:
    initial: null
    holds: Reveal
    read_only: true
    description: The latest turn's pieces, its beam, and what that did.
  outcome: {initial: null, holds: Outcome, read_only: true, description: "The winning seats, and why they won."}

  # The secrets. The beam's direction is not among them: it is drawn only at the reveal.
  seats: {initial: [], holds: [Seat], read_only: true, private: true, description: "Who plays, clockwise."}
  layouts:
    initial: []
    holds: [[Piece]]
    read_only: true
    private: true
    description: For each seat, the pieces in its sector.
  last_game:
    initial: null
    holds: PastGame
    read_only: true
    private: true
    description: The last finished game, which its players still see when somebody has cleared the board.

  lit: {expr: "each arc in arcs: arc.state", holds: [boolean], description: "The arcs, as a list of true and false."}
  scores:
    private: false
    expr: set_arcs_by_seat()
    holds: [number]
    description: "For each seat, how many of its arcs are set."
