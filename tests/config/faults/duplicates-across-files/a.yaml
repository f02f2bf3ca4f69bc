home: {timezone: Europe/Berlin}
switches: {lamp: {}, guests: {}}
rules:
  lit: {when: lamp, then: [{log: one}]}
