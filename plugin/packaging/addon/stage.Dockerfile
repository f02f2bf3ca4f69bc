
# The Home Assistant add-on. `assemble` appends this to the project's Dockerfile; the Supervisor builds the last stage.
# It runs as root, who owns the folders that the Supervisor mounts. 172.30.32.2 is the Supervisor's ingress.
FROM installed
ENTRYPOINT ["lamplighter", "run", "/config", "--data", "/data/state", "--last-good", "--listen", "0.0.0.0:8111", "--trusted-proxy", "172.30.32.2", "--admins-from", "ws://supervisor/core/websocket"]
