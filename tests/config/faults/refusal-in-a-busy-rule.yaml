switches: {gate: {}}
routines:
  guard: [script: refuse("no")]
rules:
  queued: {on: {written: gate}, mode: queue, then: [script: refuse("no")]}
  through_a_routine: {on: {written: gate}, mode: ignore, then: [run: guard]}
  served: {on: {request: /gate}, mode: queue, then: [script: refuse("no")]}

# expect 5:33 would pass unchecked
# expect 6:44 would pass unchecked
