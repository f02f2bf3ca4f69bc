scenarios:
  - name: the ring shows who owns each arc, and lights those that are set
    steps:
      - expect: 'equal(ring, filled(60, "000000"))'
      - request: {path: /lumos/start, method: POST, viewer: onlooker}
      - sent: any
      - expect: {'len(each led in ring with led == "0F0B03")': 30, 'len(each led in ring with led == "030C0F")': 30}
      - advance: 30s
      - expect:
          - sum(game.arcs) > 0
          - 'all(each arc, n in game.arcs: arc == (ring[n] == ["FFB52E", "35C8FF"][game.owners[n]]))'

  - name: a deal is one message
    steps:
      - sent: [publish: wled/lumos/api]
      - request: {path: /lumos/start, method: POST, viewer: onlooker}
      - sent: [publish: {topic: wled/lumos/api, retain: true}]
