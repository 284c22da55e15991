# A shared lab. It needs a password in .env first: see docs/operations.md.
name: neatlab

x-lab: &lab
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 15s # Workers save a checkpoint before they stop.
  environment:
    DATABASE_URL: postgres://neatlab:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/neatlab
    REDIS_URL: redis://redis
    NEATLAB_URL: ${NEATLAB_URL:-http://localhost:8000}
    NEATLAB_TIME_ZONE: ${NEATLAB_TIME_ZONE:-UTC}

services:
  web:
    <<: *lab
    command: neatlab serve --host 0.0.0.0 --workers 0 --no-browser
    ports:
      - ${NEATLAB_LISTEN:-127.0.0.1:8000}:8000
    volumes:
      - data:/data
      - kernels:/home/neatlab/.cache
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:8000/healthz", timeout=5)
      interval: 10s
      start_period: 60s

  worker:
    <<: *lab
    command: neatlab worker --workers 1
    deploy:
      replicas: ${NEATLAB_WORKERS:-2}
    volumes:
      - kernels:/home/neatlab/.cache # Only so that a new container need not compile again.
    depends_on:
      web: { condition: service_healthy }
    healthcheck:
      test: [CMD, neatlab, worker, --check]
      interval: 60s
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: neatlab
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, neatlab]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # It holds nothing that the database cannot send again.
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  database:
  kernels:
