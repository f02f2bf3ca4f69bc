# A first house, which plays Lights Out. Every YAML file in this folder is part of it, and saving one reloads it.

access:
  # In a container every client comes from the network, and so needs a token.
  tokens:
    owner: {token: !secret owner_token, scope: admin}

packs:
  game: {use: lights_out}
