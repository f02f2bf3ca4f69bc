access:
  tokens:
    phone: {token: !secret phone, scope: admin}

# expect 3:20 16 characters
