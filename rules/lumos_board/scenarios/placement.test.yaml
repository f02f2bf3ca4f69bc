# Ada has seat 0. With two seats that is the lower half of the board, and with six it is from 0 to 60 degrees.
# A surface is 0.26 long and needs 0.01 of room around it. Each rule is tried just within and just beyond its limit.

scenarios:
  - name: a piece lies inside the rim, with its ends and corners
    steps:
      - &join {request: {path: /lumos/join, method: POST, viewer: ada, body: {name: Ada}}}
      - &start {request: {path: /lumos/start, method: POST, viewer: ada}}
      - request:
          <<: &place {path: /lumos/place, method: POST, viewer: ada}
          body: {pieces: [{kind: mirror, x: 0, y: 0.855, angle: 0}]}
      - request: {<<: *place, body: {pieces: [{kind: mirror, x: 0, y: 0.865, angle: 0}]}}
        refused: The mirror must lie inside the rim.
      - request: {<<: *place, body: {pieces: [{kind: prism, x: 0, y: 0.9, angle: 90}]}}
      - request: {<<: *place, body: {pieces: [{kind: prism, x: 0, y: 0.9, angle: 270}]}}
        refused: The prism must lie inside the rim.
      - expect: {"layouts[0]": [{kind: prism, x: 0, y: 0.9, angle: 90}]}

  - name: a piece lies wholly in its owner's sector
    steps:
      - *join
      - request: {path: /lumos/start, method: POST, viewer: ada, body: {seats: 6}}
      - request: {<<: *place, body: {pieces: [{kind: lens, x: 0.7, y: 0.145, angle: 0}]}}
      - request: {<<: *place, body: {pieces: [{kind: lens, x: 0.7, y: 0.135, angle: 0}]}}
        refused: The lens must lie wholly in your own sector.
      - request: {<<: *place, body: {pieces: [{kind: lens, x: 0.5, y: 0.6, angle: 0}]}}
      - request: {<<: *place, body: {pieces: [{kind: lens, x: 0.42, y: 0.6, angle: 0}]}}
        refused: your own sector
      - request: {<<: *place, body: {pieces: [{kind: lens, x: -0.6, y: -0.35, angle: 0}]}}
        refused: your own sector

  - name: nothing stands in the dark centre, not even the middle of a piece whose ends are outside
    steps:
      - *join
      - *start
      - request: {<<: *place, body: {pieces: [{kind: mirror, x: 0, y: 0.205, angle: 90}]}}
      - request: {<<: *place, body: {pieces: [{kind: mirror, x: 0, y: 0.195, angle: 90}]}}
        refused: Nothing may stand in the dark centre.
      - request: {<<: *place, body: {pieces: [{kind: prism, x: 0, y: 0.34, angle: 90}]}}
        refused: dark centre

  - name: the grey ring takes one piece of each player, and any part of a piece counts
    steps:
      - *join
      - request: {path: /lumos/join, method: POST, viewer: ben, body: {name: Ben}}
      - *start
      - request: {<<: *place, viewer: ben, body: {pieces: [{kind: lens, x: 0, y: -0.3, angle: 90}]}}
      - request:
          <<: *place
          body:
            pieces: [&on_the_ring {kind: lens, x: 0.25, y: 0.2, angle: 45}, {kind: mirror, x: 0, y: 0.535, angle: 0}]
      - request: {<<: *place, body: {pieces: [*on_the_ring, {kind: mirror, x: 0, y: 0.525, angle: 0}]}}
        refused: The grey ring takes only one of your pieces.

  - name: pieces do not cross, touch or poke into each other
    steps:
      - *join
      - *start
      - request:
          <<: *place
          body: {pieces: [&mirror {kind: mirror, x: 0, y: 0.7, angle: 90}, {kind: lens, x: 0, y: 0.725, angle: 90}]}
      - request: {<<: *place, body: {pieces: [*mirror, {kind: lens, x: 0, y: 0.715, angle: 90}]}}
        refused: The lens overlaps a mirror.
      - request: {<<: *place, body: {pieces: [*mirror, {kind: lens, x: 0, y: 0.7, angle: 0}]}}
        refused: overlaps
      - request: {<<: *place, body: {pieces: [*mirror, {kind: mirror, x: 0.285, y: 0.7, angle: 90}]}}
      - request: {<<: *place, body: {pieces: [*mirror, {kind: mirror, x: 0.275, y: 0.7, angle: 90}]}}
        refused: overlaps
      - request: {<<: *place, body: {pieces: [*mirror, {kind: prism, x: 0.305, y: 0.7, angle: 0}]}}
      - request: {<<: *place, body: {pieces: [*mirror, {kind: prism, x: 0.295, y: 0.7, angle: 0}]}}
        refused: The prism overlaps a mirror.

  - name: a player has only the set of pieces
    with: {mirrors: 1, lenses: 2, prisms: 0}
    steps:
      - *join
      - *start
      - {request: {<<: *place, body: {pieces: [kind: mirror, kind: mirror]}}, refused: only 1 of the kind mirror}
      - {request: {<<: *place, body: {pieces: [kind: prism]}}, refused: only 0 of the kind prism}
      - request: {<<: *place, body: {pieces: [kind: lens, kind: lens, kind: mirror, kind: lens]}}
        refused: You have only 3 pieces.

  - name: a piece without a spot is given a free one, and the others stay
    steps:
      - *join
      - *start
      - request: {<<: *place, body: {pieces: [{<<: *mirror, angle: -270, note: dropped}, kind: prism, kind: lens]}}
      - expect:
          "layouts[0][0]": *mirror
          "keys(layouts[0][0])": [kind, x, y, angle]
          "each piece in layouts[0]: piece.kind": [mirror, prism, lens]
          "layout_problem(0, layouts[0]) == null": true
      - request: {<<: *place, body: {pieces: []}}
      - expect: {"layouts[0]": []}

  - name: a sector with no room says so
    with: {piece_size: 0.4, dark_radius: 0.5, grey_radius: 0.7, prisms: 3}
    steps:
      - *join
      - request: {path: /lumos/start, method: POST, viewer: ada, body: {seats: 6}}
      - {request: {<<: *place, body: {pieces: [kind: prism, kind: prism, kind: prism]}}, refused: No room was found}

  - name: a malformed move says what is wrong with it
    steps:
      - *join
      - *start
      - {request: {<<: *place}, refused: "Give pieces, a list"}
      - {request: {<<: *place, body: mirror}, refused: must be a JSON object}
      - {request: {<<: *place, body: [1]}, refused: must be a JSON object}
      - {request: {<<: *place, body: {pieces: {kind: lens}}}, refused: "Give pieces, a list"}
      - {request: {<<: *place, body: {pieces: [kind: wand]}}, refused: "mirror, lens or prism"}
      - {request: {<<: *place, body: {pieces: [null]}}, refused: "mirror, lens or prism"}
      - {request: {<<: *place, body: {pieces: [7]}}, refused: "mirror, lens or prism"}
      - {request: {<<: *place, body: {pieces: [{kind: lens, x: 0, y: 0.7}]}}, refused: "x, y and angle"}
      - {request: {<<: *place, body: {pieces: [{<<: *mirror, x: left}]}}, refused: "x, y and angle"}
      - {request: {<<: *place, body: {pieces: [{<<: *mirror, angle: 1.0e+300}]}}, refused: "x, y and angle"}

  - name: a test beam goes through the caller's own pieces, and changes nothing
    steps:
      - *join
      - request: {path: /lumos/join, method: POST, viewer: ben, body: {name: Ben}}
      - *start
      - request: {<<: *place, viewer: ben, body: {pieces: [{kind: mirror, x: 0, y: -0.5, angle: 60}]}}
      - request: {<<: *place, body: {pieces: [*mirror]}}
      - repeat: {times: 5, steps: [response: {status: 200}]}
      # Ada's mirror sends the beam straight back, where it would meet Ben's.
      - request: &test {path: /lumos/test, method: POST, viewer: ada}
      - response: {body: {direction: 90, set: [46, 45, 44, 43], reset: [], problem: null}}
      - request: {<<: *test, body: {direction: 90, pieces: [{<<: *mirror, y: 0.1}]}}
      - response: {body: {problem: Nothing may stand in the dark centre.}}
      - request: {<<: *test, body: {direction: 90, pieces: [{<<: *mirror, y: 1.05}]}}
      - response: {body: {problem: The mirror must lie inside the rim., set: []}}
      - {request: {<<: *test, body: {direction: 181}}, refused: from 0 to 180 degrees}
      - {request: {<<: *test, body: {direction: up}}, refused: from 0 to 180 degrees}
      - expect: {sum(arcs): 0, "layouts[0]": [*mirror]}
