adapters: {hub: {type: simulated}}
rules:
  answer:
    on: {request: /answer}
    then:
      - publish: {topic: a/b, qos: 3}
      - respond: {body: x, status: 42}

# expect 6:36 0, 1 or 2
# expect 7:36 200 to 599
