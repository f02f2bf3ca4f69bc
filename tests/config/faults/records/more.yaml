variables:
  leader_now: {holds: Seat}
