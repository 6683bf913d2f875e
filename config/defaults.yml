# Every setting's default. Arguments, the environment and an application.yml override these; see docs/settings.md.
reviewloop:
  data-dir: ${user.home}/.reviewloop
  max-rounds: 30
  quiet-period: 2m
  checks:
    timeout: 60m
  status:
    enabled: false
  spend:
    per-loop: 50
    tokens-per-loop: 20000000
  privacy:
    private-repositories: allow
    embargo-labels: embargo
  github:
    url: https://github.com
    # GitHub itself gives up on a request after ten seconds.
    timeout: 30s
    read-lag: 2m
    write-gap: 1s
    writes-per-minute: 60
    writes-per-hour: 400
  poll:
    interval: 15s
  keep:
    logs: 90d
    mirrors: 14d
  retry:
    initial: 5s
  review:
    timeout: 20m
    quota-retry: 1h
    start-timeout: 5m
  recap:
    interval: 10
  coding-agent:
    timeout: 60m
  commit:
    sign-off: false
  sign-in:
    recheck: 5m
  verify:
    mode: confined
    timeout: 30m
    network: true
    cache-size: 20GB
    limits:
      memory: 16GB
      processes: 8192
      disk: 30GB
  worker:
    kind: auto
    confined: true
    input: json
    timeout: 5m
    claim-timeout: 30m
    slots: 4
    fixers: 8
    copilot:
      program: copilot
      max-turns: 60
    claude-code:
      program: claude
      max-turns: 60
    codex:
      program: codex
      max-turns: 60
    model:
      max-turns: 60
      max-tokens: 2000000
      max-output-tokens: 16000

server:
  address: 127.0.0.1
  port: 8080
  tomcat.max-http-form-post-size: 64KB
  servlet.session:
    timeout: 12h
    tracking-modes: cookie
    cookie: {name: REVIEWLOOP_SESSION, http-only: true, same-site: lax}

spring:
  application.name: reviewloop
  main.banner-mode: "off"
  # How long a stop waits for running passes. Supervisors commonly allow 30 s in all.
  lifecycle.timeout-per-shutdown-phase: 20s
  web.resources.add-mappings: false
  thymeleaf.prefix: classpath:/dashboard/
  # Timers, the outbox and clean-up. Nothing here may wait for the network: couriers have their own threads.
  task.scheduling.pool.size: 3
  jackson.datatype.enum.fail-on-numbers-for-enums: true
  jackson.deserialization:
    # A misspelt option would otherwise start a loop that spends differently from what was asked.
    fail-on-unknown-properties: true
  # Without these, a mail server that hangs would be waited for without end.
  mail.properties.mail:
    smtp: {connectiontimeout: 10000, timeout: 30000, writetimeout: 10000}
    smtps: {connectiontimeout: 10000, timeout: 30000, writetimeout: 10000}
  datasource.hikari:
    # A request learns of an outage soon, and a pass gives its thread back.
    connection-timeout: 5000
    # Each connection is a PostgreSQL process and a slow password check, so the rest are opened when they are needed.
    minimum-idle: 3
    # A node that freezes inside a transaction would otherwise keep its locks, Quartz's among them, from all the others.
    connection-init-sql: SET idle_in_transaction_session_timeout = '20s'
    # For a server that vanishes without a word. Longer than any migration takes.
    data-source-properties.socketTimeout: 300
  quartz:
    job-store-type: jdbc
    jdbc.initialize-schema: never
    overwrite-existing-jobs: true
    properties.org.quartz:
      # How soon a node sees work that another node scheduled.
      scheduler.idleWaitTime: 1000
      # For passes, and as many again for the jobs of the credentials.
      threadPool.threadCount: 32
      jobStore.isClustered: true
      # A node that misses its check-in by 7.5 s is taken for dead, and its passes move.
      jobStore.clusterCheckinInterval: 2500
      jobStore.dbRetryInterval: 1000
      # Has the scheduler wait for the transaction that is adding a trigger, rather than miss it until its next look.
      jobStore.acquireTriggersWithinLock: true
      jobStore.driverDelegateClass: org.quartz.impl.jdbcjobstore.PostgreSQLDelegate

# Timing each of Spring Security's filters costs more than most of them do.
management.observations.enable.spring.security: false
management.endpoints.web.exposure.include: health,prometheus
# A restart repairs neither a database server nor GitHub. Liveness fails only while the embedded PostgreSQL cannot be restarted.
management.endpoint.health:
  probes.enabled: true
  group.readiness.include: readinessState,db

logging:
  pattern.console: "%d{HH:mm:ss} %-5p %replace([loop %X{loop}] ){'^.loop . $', ''}%m%n%wEx"
  level:
    root: WARN
    io.reviewloop: INFO
    # One warning for each broken connection, where the service says once that the database is gone.
    com.zaxxer.hikari: ERROR
    org.springframework.web.servlet.PageNotFound: ERROR
    # It would print every failed start a second time, with the cause buried in bean names.
    org.springframework.boot.web.server.servlet.context: ERROR
    # These two log a stack trace when a signal ends a start.
    org.springframework.boot.SpringApplication: ERROR
    io.zonky.test.db.postgres.util.LinuxUtils: "OFF"
