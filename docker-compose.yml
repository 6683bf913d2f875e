# An external PostgreSQL, in place of the embedded one. See docs/operations.md.
services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_DB: reviewloop
      POSTGRES_USER: reviewloop
      POSTGRES_PASSWORD: ${SPRING_DATASOURCE_PASSWORD:?Set SPRING_DATASOURCE_PASSWORD to a password of your choice}
    ports:
      - 127.0.0.1:5432:5432
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -U, reviewloop]
      interval: 5s
    restart: unless-stopped

volumes:
  postgres:
