name: Lamplighter
slug: lamplighter
version: "0.1.0"
description: A rule engine whose rules you can test, and that can say why anything happened
stage: experimental
arch: [aarch64, amd64]

homeassistant_api: true
# For an MQTT adapter with `url: supervisor`.
services: ["mqtt:want"]

ingress: true
ingress_port: 8111
panel_title: Lamplighter
panel_icon: mdi:lamp

ports:
  8111/tcp: null
ports_description:
  8111/tcp: The API and the dashboard for clients outside Home Assistant. They need a token.
watchdog: "http://[HOST]:[PORT:8111]/api/v1/alive"

# The house, at /config.
map:
  - {type: app_config, read_only: false}

# A copy of a database that is being written may not be whole.
backup: cold
timeout: 30
