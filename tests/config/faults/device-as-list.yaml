adapters: {hub: {type: simulated}}
devices:
  lamp: [hub>lamp]

# expect 3:9 a list
