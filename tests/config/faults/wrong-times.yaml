rules:
  hour: {on: {at: 25:00}, then: [{log: x}]}
  day: {on: {at: 22:30, days: [mon, thr]}, then: [{log: x}]}
  date: {on: {at: 22:30, dates: 02-30}, then: [{log: x}]}
  sun: {on: {at: sunset}, then: [{log: x}]}
  cron: {on: {cron: "0 7 * *"}, then: [{log: x}]}
  beat: {on: {every: 0s}, then: [{log: x}]}
  window: {when: {between: [22:00]}, then: [{log: x}]}
  back: {on: {every: 1h}, then: [{delay: -5s}]}

# expect 2:19 "25:00"
# expect 3:31 "thr" is not a day
# expect 4:33 "02-30"
# expect 5:18 latitude
# expect 6:21 five fields
# expect 7:22 at least 10ms
# expect 8:28 takes two times
# expect 9:42 is not a duration
