adapters: {hub: {type: simulated}}
access:
  tokens:
    blank: {token: "", scope: admin}
    no_scope: {token: abcdefghijklmnopqrs, scope: null}
  trusted_networks: [""]
notifiers:
  phone: {type: ntfy, url: ""}
packs:
  game: {use: ""}

# expect 4:20 16 characters
# expect 5:44 needs "scope"
# expect 6:22 is not a network
# expect 8:28 must start with http
# expect 10:15 pack
