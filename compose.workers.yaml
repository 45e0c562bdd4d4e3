# Workers on a Postgres queue: `docker compose -f compose.yaml -f compose.workers.yaml up --detach`.
x-queue: &queue
  environment:
    ARBITER_DATA_DIR: /data
    ARBITER_QUEUE_URL: postgresql://arbiter@postgres/arbiter
    # Outside the URL, a password needs no percent-encoding.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
  depends_on:
    postgres:
      condition: service_healthy

services:
  serve:
    <<: *queue

  worker:
    <<: *queue
    build: .
    command: worker
    env_file: .env
    init: true
    restart: unless-stopped
    volumes:
      - models:/data/models
    deploy:
      replicas: 2

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: arbiter
      POSTGRES_PASSWORD: *password
    volumes:
      - queue:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username arbiter
      interval: 5s

volumes:
  models:
  queue:
