# Every service in its own container, on the bundled example. See docs/deploying.md.
#   docker compose up --build --detach --wait
#   docker compose exec gateway cat token     # then open http://localhost:8000
name: genekin

x-container: &container
  image: genekin
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-settings: &settings
  GENEKIN_HOST: 0.0.0.0
  GENEKIN_METRICS_PORT: "9100"
  GENEKIN_COORDINATOR_ADDRESS: coordinator:50051
  GENEKIN_ORTHOLOGY_ADDRESS: orthology:50051
  GENEKIN_MERGE_ADDRESS: merge:50051
  GENEKIN_ANNOTATION_ADDRESS: annotation:50051
  GENEKIN_TFBS_ADDRESS: tfbs:50051
  GENEKIN_SEARCH_ADDRESSES: >-
    {"human": "search-human:50051", "worm": "search-worm:50051",
    "yeast": "search-yeast:50051", "ecoli": "search-ecoli:50051"}

x-service: &service
  <<: *container
  pull_policy: never
  init: true
  entrypoint: [sh, -c, '. /var/lib/genekin/env && exec genekin service "$$@"', sh]
  environment: *settings
  volumes: ["secrets:/var/lib/genekin:ro", "cache:/var/cache/genekin"]
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on: &after-setup
    setup: { condition: service_completed_successfully }
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:9100/readyz')"]
    interval: 10s
    start_period: 5m

x-job-service: &job-service
  <<: *service
  depends_on:
    postgres: { condition: service_healthy }
    rabbitmq: { condition: service_healthy }

services:
  setup:
    <<: *container
    build: { context: ., dockerfile: deploy/Dockerfile }
    entrypoint: [sh, /make-secrets.sh, /var/lib/genekin]
    volumes:
      - ./deploy/compose/make-secrets.sh:/make-secrets.sh:ro
      - secrets:/var/lib/genekin
      - cache:/var/cache/genekin

  gateway:
    <<: *service
    command: [gateway]
    environment:
      <<: *settings
      GENEKIN_PUBLIC: ${GENEKIN_PUBLIC:-false}
    ports: ["127.0.0.1:${GENEKIN_PORT:-8000}:8000"]

  coordinator:
    <<: *job-service
    command: [coordinator]
    ports: ["127.0.0.1:${GENEKIN_GRPC_PORT:-50051}:50051"]

  worker: { <<: *job-service, command: [worker, --queues, "search,report"] }
  batch-worker: { <<: *job-service, command: [worker, --queues, batch] }

  orthology: { <<: *service, command: [orthology] }
  merge: { <<: *service, command: [merge] }
  annotation: { <<: *service, command: [annotation] }
  tfbs: { <<: *service, command: [tfbs] }

  search-human: { <<: *service, command: [search, --species, human] }
  search-worm: { <<: *service, command: [search, --species, worm] }
  search-yeast: { <<: *service, command: [search, --species, yeast] }
  search-ecoli: { <<: *service, command: [search, --species, ecoli] }

  postgres:
    image: docker.io/library/postgres:17
    environment:
      POSTGRES_USER: genekin
      POSTGRES_PASSWORD_FILE: /secrets/database-password
    volumes: ["secrets:/secrets:ro", "database:/var/lib/postgresql/data"]
    restart: unless-stopped
    depends_on: *after-setup
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, genekin]
      interval: 5s
      start_period: 1m

  rabbitmq:
    image: docker.io/library/rabbitmq:4.2
    # RabbitMQ keeps its queues under its host name.
    hostname: rabbitmq
    environment:
      RABBITMQ_CONFIG_FILE: /secrets/rabbitmq.conf
    volumes: ["secrets:/secrets:ro", "broker:/var/lib/rabbitmq"]
    restart: unless-stopped
    depends_on: *after-setup
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/5672"]
      interval: 5s
      start_period: 1m

volumes:
  secrets:
  cache:
  database:
  broker:
