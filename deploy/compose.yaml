name: suchlike

# What every suchlike service shares.
x-settings: &settings
  SUCHLIKE_STORE: mongodb://suchlike:${MONGO_PASSWORD:?set it in .env}@mongodb:27017/suchlike?authSource=admin
  SUCHLIKE_BROKER: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
  SUCHLIKE_SEARXNG_URL: http://searxng:8080
  SUCHLIKE_CONTACT: ${SUCHLIKE_CONTACT:-}
  SUCHLIKE_BRAVE_KEY: ${SUCHLIKE_BRAVE_KEY:-}
  SUCHLIKE_HOST_DELAY: ${SUCHLIKE_HOST_DELAY:-0.5}
  SUCHLIKE_PATIENCE: ${SUCHLIKE_PATIENCE:-100}

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # rotates, unlike the default

x-suchlike: &suchlike
  <<: *service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment: *settings
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    mongodb: {condition: service_healthy}
    redis: {condition: service_healthy}

x-timing: &timing
  interval: 30s
  timeout: 20s
  start_period: 60s

x-worker: &worker
  <<: *suchlike
  # A crawl that outlasts this is killed, and another worker takes it up.
  stop_grace_period: 30s
  healthcheck:
    <<: *timing
    test: [CMD, python, /opt/health.py, worker]

services:
  crawl:
    <<: *worker
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      target: browser # with Chromium, for pages that are built by scripts
    command: [worker, --queue, crawl, --concurrency, "4"]

  mine:
    <<: *worker
    command: [worker, --queue, mine, --concurrency, "2"]

  rank:
    <<: *worker
    command: [worker, --queue, rank, --concurrency, "1"]

  beat:
    <<: *suchlike
    command: [beat]
    healthcheck:
      <<: *timing
      test: [CMD, python, /opt/health.py, beat]

  flower:
    <<: *suchlike
    command: [flower, --address, 0.0.0.0]
    environment:
      <<: *settings
      SUCHLIKE_FLOWER_AUTH: ${SUCHLIKE_FLOWER_AUTH:?set it in .env, as user:password}
    ports: ["127.0.0.1:5555:5555"]
    healthcheck:
      <<: *timing
      test: [CMD, python, /opt/health.py, flower]

  web:
    <<: *suchlike
    command: [serve, --address, 0.0.0.0]
    environment:
      <<: *settings
      SUCHLIKE_WEB_TOKEN: ${SUCHLIKE_WEB_TOKEN:?set it in .env}
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      <<: *timing
      test: [CMD, python, /opt/health.py, web]

  # For single commands: docker compose run --rm cli runs list
  cli:
    <<: *suchlike
    profiles: [cli]
    restart: "no"
    command: [doctor]

  mongodb:
    <<: *service
    image: mongo:8
    command: [mongod, --quiet, --wiredTigerCacheSizeGB, "1"]
    environment:
      MONGO_INITDB_ROOT_USERNAME: suchlike
      MONGO_INITDB_ROOT_PASSWORD: ${MONGO_PASSWORD:?set it in .env}
    volumes: ["mongodb:/data/db"]
    ports: ["127.0.0.1:27017:27017"]
    healthcheck:
      <<: *timing
      # By name, because the image first runs a set-up server on loopback.
      test: [CMD, mongosh, --quiet, --host, mongodb, --eval, "db.adminCommand('ping')"]

  # No volume: the store knows what is undone, and refills the queues.
  redis:
    <<: *service
    image: redis:8
    user: redis
    command: [sh, -c, 'exec redis-server --save "" --requirepass "$$REDISCLI_AUTH"']
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    ports: ["127.0.0.1:6379:6379"]
    healthcheck:
      <<: *timing
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]

  searxng:
    <<: *service
    # Its engines stop working as sites change, so an old version is of little use.
    image: searxng/searxng:latest
    environment:
      # Its default, ::, fails where there is no IPv6.
      GRANIAN_HOST: 0.0.0.0
      SEARXNG_SECRET: ${SEARXNG_SECRET:?set it in .env}
    volumes: ["./searxng.yml:/etc/searxng/settings.yml:ro", "searxng:/var/cache/searxng"]
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      <<: *timing
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8080/healthz"]

volumes:
  mongodb:
  searxng:
