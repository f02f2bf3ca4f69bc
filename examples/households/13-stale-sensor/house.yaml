# The freezer's thermometer reports every ten minutes or so, mostly the same value.
# Say once that it has been quiet for half an hour, and once that it is back.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}

devices:
  freezer: {id: hub>freezer_temperature, unit: °C}

rules:
  freezer_silent:
    when:
      not: {reported: freezer, linger: 30m}
    then:
      - notify: The freezer has been silent since ${{ strftime("%T", freezer.reported_at) }}.
    reset:
      - notify: The freezer is reporting again.
