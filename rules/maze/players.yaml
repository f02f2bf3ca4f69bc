# A player is an address and a name. Their `id`, made of both, is the key to all that is theirs:
# `players`, `turns`, `robots` and `scores`. These are apart so that a request which only looks
# wakes nothing that draws or counts.

constants:
  # In milliseconds: how much lateness a player may make up for, and how long a request may be held.
  slack: 250
  longest_hold: 30000

variables:
  players:
    holds: {Player}
    initial: {}
    persist: false
    private: true
    read_only: true
    description: Everybody who is in a game.
  turns:
    holds: {number}
    initial: {}
    persist: false
    private: true
    read_only: true
    description: From when each player's next request may be served. That also tells when they were last heard from.
  joined:
    holds: number
    initial: 0
    persist: false
    private: true
    read_only: true
    description: How many players there have been.
  hand_driven:
    holds: {text}
    initial: {}
    persist: false
    private: true
    read_only: true
    description: The players whom a person drove last, rather than a program, each with that person's browser.

rules:
  forget_the_idle:
    private: true
    when: {test: len(keys(players)) > 0, pulse: {length: 1s, gap: 4s}}
    let: {patience: duration(forget_after)}
    then:
      - script: 'each id in keys(players) with not is_active(id, patience): leave(id)'
      - script: 'each key in keys(tabs) with not is_open_tab(tabs[key], patience): delete(tabs, key)'
