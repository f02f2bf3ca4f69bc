adapters:
  hass: {type: home_assistant, url: "http://hub", token: t}
devices:
  front: hass>lock.front
  tv: hass>media_player.tv
  blind: hass>cover.blind
  heating: hass>climate.hall
  temp: hass>sensor.temp
conditions:
  lock: front != "lockd"
  player: tv == "palying"
  cover: blind == "stopped"
  mode: heating == "heating"
  sun: hass>sun.sun == "down"
  absence: temp == "unavailible"
  listed: contains(["playing", "pasued"], tv)
  playback: tv.playback == "play"
  actor: front.last_actor == "user"
  attribute: front.changed_at == "unknown"
  right: front != "locked" and tv == "playing" and hass>person.ada == "Work" or temp == "unavailable"
rules:
  misspelt: {on: {changed: front, to: unlokced}, then: [log: open]}
  right: {on: [{changed: hass>person.ada, to: home}, {changed: temp, to: unavailable}], then: [log: home]}

# expect 10:18 did you mean "locked"
# expect 11:17 did you mean "playing"
# expect 12:19 blind is never "stopped"
# expect 13:20 heating is never "heating"
# expect 14:24 there is above_horizon, below_horizon
# expect 15:20 did you mean "unavailable"
# expect 16:32 did you mean "paused"
# expect 17:28 tv.playback is never "play"
# expect 18:30 there is person, rule, automation, call
# expect 19:34 compare the entity itself, or use isvalue()
# expect 22:19 did you mean "unlocked"
