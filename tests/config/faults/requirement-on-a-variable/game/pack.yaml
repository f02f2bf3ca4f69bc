variables: {turn: {initial: 0}}
functions: {has_begun: {expr: turn > 0}}
requires: [{test: not has_begun(), message: it has begun}]

# expect 3:19 cannot be worked out from the parameters
