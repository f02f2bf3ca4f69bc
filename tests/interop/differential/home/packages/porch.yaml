automation:
  - alias: Porch from a blueprint
    use_blueprint: {path: own/follow.yaml, input: {sensor: binary_sensor.porch, lamp: {entity_id: light.porch}}}
  - alias: Cellar from a blueprint
    use_blueprint:
      path: own/follow.yaml
      input: {sensor: binary_sensor.cellar, lamp: {area_id: cellar}, linger: 20}
