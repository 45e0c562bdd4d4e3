# One machine: `docker compose up --detach`. Settings come from .env; see docs/operating.md.
services:
  serve:
    build: .
    env_file: .env
    environment: # whatever .env says for runs outside Docker
      ARBITER_DATA_DIR: /data
      ARBITER_WEBHOOK_HOST: 0.0.0.0
      ARBITER_HEALTH_HOST: 0.0.0.0
    init: true
    restart: unless-stopped
    volumes:
      - data:/data
    ports:
      - 127.0.0.1:8080:8080 # webhooks, for a reverse proxy on this host
      - 127.0.0.1:9464:9464 # /healthz and /metrics

volumes:
  data:
