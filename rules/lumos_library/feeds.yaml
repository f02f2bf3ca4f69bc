# What clients are shown. None of it tells who agrees to move before they have been asked.

feeds:
  scene: scene_to_draw()
  game: report()
  floors: '{rooms: progress, total: total}'
  daylight: 'each spot in spots(): daylight_at(spot)'
  torchlight: 'each spot in spots(): torchlight_at(spot)'
  carried_light: 'each spot in spots(): carried_light_at(spot)'
