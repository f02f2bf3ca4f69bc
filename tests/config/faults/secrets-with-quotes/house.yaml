switches:
  pump: {off_after: !secret quoted}
  lamp: {off_after: !secret long}

# expect 2:21 "[secret]"
# expect 3:21 "[secret]"
