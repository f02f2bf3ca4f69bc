# Automations that cover what people write, for test_differential.py. None of their entities needs to exist.
homeassistant:
  packages: !include_dir_named packages
automation triggers: !include triggers.yaml
automation conditions: !include conditions.yaml
automation actions: !include actions.yaml
automation templates: !include templates.yaml
script: !include scripts.yaml
