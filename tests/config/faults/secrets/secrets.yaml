password: swordfish
several: [a, b]

# expect 2:1 a secret must be one value
