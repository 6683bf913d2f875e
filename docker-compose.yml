# See docs/deployment.md.
#   docker compose up -d                      PostgreSQL alone, for a service that runs outside
#   docker compose --profile service up -d    with the service
#   docker compose --profile cluster up -d    with two nodes

x-environment: &environment
  SPRING_DATASOURCE_URL: jdbc:postgresql://postgres:5432/reviewloop
  SPRING_DATASOURCE_USERNAME: reviewloop
  SPRING_DATASOURCE_PASSWORD: &password ${SPRING_DATASOURCE_PASSWORD:?Set SPRING_DATASOURCE_PASSWORD to a password of your choice}
  # Each is passed on if it is set.
  GITHUB_TOKEN:
  COPILOT_GITHUB_TOKEN:
  REVIEWLOOP_API_TOKEN:
  REVIEWLOOP_PUBLIC_URL:
  SERVER_FORWARD_HEADERS_STRATEGY:

x-service: &service
  build: .
  environment: *environment
  depends_on:
    postgres:
      condition: service_healthy
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Passes that are under way get to end.
  stop_grace_period: 1m
  restart: unless-stopped

x-node: &node
  <<: *service
  profiles: [cluster]
  # Each node would make a token of its own. Compose's own check would demand one for the other profiles too.
  entrypoint:
    - sh
    - -c
    - ': "$${REVIEWLOOP_API_TOKEN:?Set it to a token of your choice, for both nodes}"; exec tini -- reviewloop serve'

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_DB: reviewloop
      POSTGRES_USER: reviewloop
      POSTGRES_PASSWORD: *password
    ports:
      - 127.0.0.1:5432:5432
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the server that sets the database up does not answer.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, reviewloop]
      interval: 5s
    restart: unless-stopped

  # The host name is part of a node's identity. With a fixed one, a new container takes up the old one's passes at once.
  reviewloop:
    <<: *service
    profiles: [service]
    hostname: reviewloop
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - data:/data

  node-1:
    <<: *node
    hostname: node-1
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - node-1:/data

  node-2:
    <<: *node
    hostname: node-2
    environment:
      <<: *environment
      SERVER_PORT: 8081
    ports:
      - 127.0.0.1:8081:8081
    volumes:
      - node-2:/data

volumes:
  postgres:
  data:
  node-1:
  node-2:
