# The optics against results from a textbook. A trail's last leg runs from points[-2] to points[-1].

scenarios:
  - name: with nothing in its way, the beam is parallel, has its width and lands direct
    steps:
      - expect:
          len(beam(90, [])): 11
          "each trail in beam(90, []): round(trail.points[1][0], 9) == round(trail.points[0][0], 9) ? null : trail": []
          "round(beam(90, [])[0].points[1][0] - beam(90, [])[10].points[1][0], 9)": 0.24
          # asin(0.12) is 6.9 degrees, so the beam covers the rim from 83.1 to 96.9.
          "arrayUnion([beam(90, [])[0].arc], [beam(90, [])[10].arc])": [13, 16]
          "any(each trail in beam(90, []): trail.deflected)": false
          "[beam(0, [])[0].arc, beam(0, [])[10].arc]": [58, 1]

  - name: light leaves a mirror at the angle at which it came, from either side
    steps:
      - expect: |
          all(each tilt in [-70, -45, -10, 0, 5, 30, 60]: all(each side in [0, 180]: do
            local points = beam(0, [{kind: "mirror", x: 0.6, y: 0, angle: side + tilt}])[5].points;
            local leaves = atan2(points[2][1] - points[1][1], points[2][0] - points[1][0]) * 180 / pi;
            len(points) == 3 and abs(points[1][0] - 0.6) < 1e-9 and abs((leaves + 360) % 360 - (180 + 2 * tilt)) < 1e-6
          done))

  - name: rays that miss the end of a mirror stay direct
    steps:
      - expect:
          'each trail in beam(0, [{kind: "mirror", x: 0.6, y: 0.12, angle: 0}]): trail.deflected':
            [false, false, false, false, false, true, true, true, true, true, true]

  - name: the nearer of two pieces is met first, and a periscope sends light on parallel
    steps:
      - expect: |
          local trail = beam(0, [{kind: "lens", x: 0.8, y: 0, angle: 0}, {kind: "mirror", x: 0.5, y: 0.6, angle: 135},
                                 {kind: "mirror", x: 0.5, y: 0, angle: 135}])[5];
          equal(each point in trail.points: [round(point[0], 9) + 0, round(point[1], 9) + 0],
                [[0, 0], [0.5, 0], [0.5, 0.6], [0.8, 0.6]]) and trail.arc == 6

  - name: parallel rays meet at a lens's focus, and slanted ones in its focal plane
    with: {focal_length: 0.3, beam_width: 0.2}
    steps:
      - expect: |
          all(each slant in [0, 10, -25, 180]: do
            local axis = towards(slant);
            local focus_x = 0.5 + 0.3 / abs(axis.x);
            all(each trail in beam(0, [{kind: "lens", x: 0.5, y: 0, angle: slant}]): do
              local from = trail.points[1];
              local to = trail.points[2];
              trail.deflected and abs(from[1] + (to[1] - from[1]) * (focus_x - from[0]) / (to[0] - from[0])) < 1e-9
            done)
          done)

  - name: a lens images a point by 1/u + 1/v = 1/f
    steps:
      - expect: |
          all(each angle in [-15, -4, 9]: do
            local ray = {x: -0.4, y: 0, dx: towards(angle).x, dy: towards(angle).y, colour: "white", bounces: 0};
            local points = trace([ray], surfaces_of({kind: "lens", x: 0, y: 0, angle: 0}))[0].points;
            abs(points[1][1] * points[2][0] / (points[1][1] - points[2][1]) - 1 / (1 / 0.24 - 1 / 0.4)) < 1e-9
          done)

  # The ray meets the middle of a face of a 60 degree prism of index 1.5. At 48.59 degrees it passes symmetrically,
  # with the least deviation. Below 27.92 degrees it cannot leave by the second face, and is reflected to the third.
  - name: a prism follows Snell's law, and reflects totally beyond the critical angle
    steps:
      - expect:
          ? |
            each incidence in [70, 48.59, 30, 28, 27.8, 0]: do
              local face = towards(180 + incidence);
              local inradius = 0.26 / sqrt(12);
              local prism = {kind: "prism", x: -inradius * face.x, y: -inradius * face.y, angle: 180 + incidence};
              local ray = {x: -0.5, y: 0.001, dx: 1, dy: 0, colour: "green", bounces: 0};
              local points = reverse(trace([ray], surfaces_of(prism))[0].points);
              local deviation = atan2(points[0][1] - points[1][1], points[0][0] - points[1][0]) * 180 / pi;
              {surfaces: len(points) - 2, deviation: round(abs(deviation), 2)}
            done
          : - {surfaces: 2, deviation: 42.87}
            - {surfaces: 2, deviation: 37.18}
            - {surfaces: 2, deviation: 47.1}
            - {surfaces: 2, deviation: 55.49}
            - {surfaces: 3, deviation: 115.6}
            - {surfaces: 3, deviation: 60}

  - name: a prism parts white light, and bends blue the most
    steps:
      - expect: |
          local ray = {x: -0.5, y: 0.05, dx: 1, dy: 0, colour: "white", bounces: 0};
          local trails = trace([ray], surfaces_of({kind: "prism", x: 0, y: 0, angle: 230}));
          local turned = each trail in slice(trails, 0, 3):
            abs(atan2(trail.points[2][1] - trail.points[1][1], trail.points[2][0] - trail.points[1][0]));
          equal(each trail in trails: trail.colour, ["red", "green", "blue", "white"]) and trails[3].arc == null and
            turned[0] < turned[1] and turned[1] < turned[2]

  - name: the bots' short cut lands a ray where its trail ends
    with: {max_bounces: 3}
    steps:
      - expect: |
          local surfaces = all_surfaces([
            {kind: "mirror", x: 0.5, y: 0, angle: 0}, {kind: "mirror", x: -0.5, y: 0, angle: 0},
            {kind: "prism", x: 0, y: 0.5, angle: 10}, {kind: "lens", x: 0, y: -0.5, angle: 70}]);
          all(each step in 0..35: all(each ray in parallel_rays(10 * step, 4, "green"): do
            local trail = trace([ray], surfaces)[0];
            equal(landing_of(ray, surfaces), {arc: trail.arc, deflected: trail.deflected})
          done))

  - name: light that is trapped between two mirrors is lost
    with: {max_bounces: 7}
    steps:
      - expect: |
          local trails = beam(0, each x in [-0.5, 0.5]: {kind: "mirror", x: x, y: 0, angle: 0});
          len(trails) == 11 and all(each trail in trails: trail.arc == null and len(trail.points) == 9)
