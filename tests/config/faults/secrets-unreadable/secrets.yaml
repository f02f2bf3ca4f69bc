name: "swordfish

# expect 1:7 never closed
