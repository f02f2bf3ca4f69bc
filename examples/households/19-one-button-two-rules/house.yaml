# One button ends guest mode, and also begins it unless the child lock is on.
# Both rules see the house as it was at the press, so neither undoes the other.

home: {timezone: Europe/Berlin}
adapters:
  hub: {type: simulated}

devices:
  button: {id: hub>hall_button, kind: button}

switches:
  guests: {}
  child_lock: {}

rules:
  guests_leave:
    on: {reported: button}
    if: guests
    then: [turn_off: guests]

  guests_arrive:
    on: {reported: button}
    if: not guests and not child_lock
    then: [turn_on: guests]

invariants:
  lock_keeps_guests_out:
    description: guest mode began while the child lock was on
    never: {test: guests, after: child_lock}
    inputs: [button, child_lock]
