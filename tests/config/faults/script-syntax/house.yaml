variables:
  total: {expr: first_one(1) + broken(2)}
