variables:
  x: {initial: 1}
  plain: {expr: x + nope}
  double: {expr: "x + nope"}
  single: {expr: '''a'' + nope'}
  escaped: {expr: "\"a\u00e9\x41\" +\tnope"}
  größe: {expr: "'Küche 💡' + nope"}
  anchored: {expr: &sum x + nope}
  aliased: {expr: *sum}
  continued:
    expr: x +
      x + nope
  quoted_lines:
    expr: "x + \
      x +
      nope"
  folded:
    expr: >-  # a comment
      x +

      x + nope
  block:
    expr: |
      # Grüße
      local y = x;
        y + nope

# expect 3:21 unknown name "nope"
# expect 4:23 unknown name "nope"
# expect 5:27 unknown name "nope"
# expect 6:39 unknown name "nope"
# expect 7:30 unknown name "nope"
# expect 8:29 unknown name "nope"
# expect 12:11 unknown name "nope"
# expect 16:7 unknown name "nope"
# expect 21:11 unknown name "nope"
# expect 26:13 unknown name "nope"
