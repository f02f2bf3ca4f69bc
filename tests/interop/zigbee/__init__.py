"""The real zigbee2mqtt, with a simulated radio and simulated devices."""
