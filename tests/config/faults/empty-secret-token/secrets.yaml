phone:
