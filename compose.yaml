# The service, with its jobs kept in Redis and done by workers: docker compose up --build --scale worker=2
x-graphtell: &graphtell
  build: .
  init: true
  restart: unless-stopped
  # Longer than the 30 seconds that work under way is given.
  stop_grace_period: 45s
  volumes:
    - cache:/cache
  depends_on:
    redis:
      condition: service_healthy

services:
  serve:
    <<: *graphtell
    command: serve
    ports:
      - "127.0.0.1:8080:8080"
    environment:
      GRAPHTELL_REDIS: redis://redis:6379
      # The name by which other containers call it.
      GRAPHTELL_ALLOW_HOST: serve
      GRAPHTELL_API_KEY: ${GRAPHTELL_API_KEY:-}
      GRAPHTELL_THREADS: ${GRAPHTELL_THREADS:-}

  worker:
    <<: *graphtell
    command: worker
    environment:
      GRAPHTELL_REDIS: redis://redis:6379
      GRAPHTELL_THREADS: ${GRAPHTELL_THREADS:-}
    healthcheck:
      disable: true

  redis:
    image: redis:7
    # Jobs must survive a restart, and never be evicted.
    command: redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
    restart: unless-stopped
    volumes:
      - redis:/data
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

volumes:
  cache:
  redis:
