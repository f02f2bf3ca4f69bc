packs:
  fine: {use: ./board, with: {rows: 3}}
  large: {use: ./board, with: {rows: 5}}
  larger: {use: ./board, with: {rows: 6}}

# expect 3:3 25 cells are more than 16
# expect 4:3 36 cells are more than 16
