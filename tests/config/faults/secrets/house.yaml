switches:
  pump: {off_after: !secret password}
  lamp: {kind: !secret password}
  fan: {name: !secret pasword}
  door: {name: !env LAMPLIGHTER_NO_SUCH_VARIABLE}
variables:
  leak: {expr: !secret password}
access:
  tokens:
    phone: {token: !secret password, scope: read}

# expect 2:21 [secret]
# expect 3:16 [secret]
# expect 4:15 there is no secret "pasword"
# expect 5:16 is not set
# expect 7:16 give values, not expressions
# expect 10:20 at least 16 characters
