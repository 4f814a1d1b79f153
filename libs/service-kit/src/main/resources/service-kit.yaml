# What the three services share. The environment overrides any of it.
server:
  address: 127.0.0.1
  shutdown: graceful
  # In Kubernetes, Spring Boot would believe any private address's X-Forwarded-For. See PQTRUST_LIMIT_PROXIES.
  forward-headers-strategy: none
  tomcat:
    keep-alive-timeout: 60s
    # Tomcat would close a connection after 100, and the next one costs a handshake.
    max-keep-alive-requests: 10000

spring:
  autoconfigure:
    exclude:
      # Requests times both protocols alike, for far less than these two cost.
      - org.springframework.boot.webmvc.autoconfigure.WebMvcObservationAutoConfiguration
      - org.springframework.boot.grpc.server.autoconfigure.GrpcServerObservationAutoConfiguration
      # TomcatLimits answers what no route does.
      - org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration
  main:
    banner-mode: off
  threads:
    virtual:
      enabled: true
  lifecycle:
    timeout-per-shutdown-phase: 10s
  servlet:
    multipart:
      enabled: false
  web:
    resources:
      add-mappings: false
  mvc:
    formcontent:
      filter:
        enabled: false
  grpc:
    server:
      address: ${server.address}
      reflection:
        # GrpcEndpoint registers it.
        enabled: false
      shutdown:
        grace-period: 10s
  datasource:
    hikari:
      minimum-idle: 2
      maximum-pool-size: 16
      connection-timeout: 5000
      validation-timeout: 1000
      # No answer may go out before its commit is on the disk. The rest frees the locks of a replica that is gone or frozen.
      connection-init-sql: >-
        SELECT set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false),
          set_config('tcp_keepalives_idle', '10', false), set_config('tcp_keepalives_interval', '3', false),
          set_config('tcp_keepalives_count', '3', false), set_config('idle_in_transaction_session_timeout', '2min', false)
      data-source-properties:
        # Of the URL's hosts, only one that takes writes will do. After a failover, the others are soon asked again.
        targetServerType: primary
        hostRecheckSeconds: 2
        # In seconds. A host that does not answer leaves time to try the next.
        connectTimeout: 3
        # In seconds. A connection that falls silent is given up.
        socketTimeout: 15
        # An error's detail quotes the row, which has no place in a log.
        logServerErrorDetail: false
        reWriteBatchedInserts: true
  flyway:
    connect-retries: 30
    connect-retries-interval: 2s
  kafka:
    properties:
      # Kafka's own limit would let one attempt to connect take 30 s.
      socket.connection.setup.timeout.ms: 5000
      socket.connection.setup.timeout.max.ms: 10000
      # Cloud load balancers drop an idle connection without a word, some after 4 minutes.
      connections.max.idle.ms: 180000
    admin:
      properties:
        request.timeout.ms: 10000
        default.api.timeout.ms: 15000
    producer:
      acks: all
      value-serializer: org.apache.kafka.common.serialization.ByteArraySerializer
      buffer-memory: 8MB
      batch-size: 256KB
      properties:
        # A Kafka that has lost its data hands out producer ids again. It would take one producer's batches for repeats of
        # another's, and acknowledge them unwritten. Every consumer bears a repeat, and one request at a time keeps the order.
        enable.idempotence: false
        max.in.flight.requests.per.connection: 1
        # Topics flushes after each list of events, which so goes in one request and never waits for this.
        linger.ms: 100
        send.buffer.bytes: -1
        max.block.ms: 10000
        # The broker is told the first, and managed clusters ask for this much. SendTimeout finds a dead connection sooner.
        request.timeout.ms: 30000
        delivery.timeout.ms: 120000
    consumer:
      value-deserializer: org.apache.kafka.common.serialization.ByteArrayDeserializer
      auto-offset-reset: earliest
      enable-auto-commit: false
      max-poll-records: 200
      properties:
        # After a replica is killed, its partitions wait this long for another.
        session.timeout.ms: 20000
        heartbeat.interval.ms: 3000
        default.api.timeout.ms: 15000
        # Short enough that a heartbeat gets through on a new connection within the session.
        request.timeout.ms: 10000
        # Also how long an unanswered request to join is waited for. Overrunning it only repeats events.
        max.poll.interval.ms: 20000
        metadata.max.age.ms: 10000
        # The kernel sizes it.
        receive.buffer.bytes: -1

management:
  endpoints:
    web:
      exposure:
        include: health, prometheus
  endpoint:
    health:
      show-details: always
      probes:
        enabled: true
      group:
        # An outage of Kafka or the ledger shows in the overall health, but takes no replica out of service.
        readiness:
          include: readinessState, db
  health:
    diskspace:
      enabled: false

logging:
  structured:
    format:
      console: logstash
    json:
      customizer: io.pqtrust.kit.telemetry.TraceIdLogFields
      exclude: "@version, level_value, tags"
      add:
        service: ${spring.application.name:pqtrust}
  level:
    org.apache.kafka: warn
    org.apache.kafka.clients.NetworkClient: error
    org.flywaydb: warn
    # These would log a caller's malformed or oversized request, some with its text, as often as it is sent.
    org.apache.coyote.http11.Http11Processor: warn
    org.apache.tomcat.util.http.parser.Cookie: warn
    io.grpc.netty.NettyServerStream: error
    io.grpc.netty.NettyServerHandler: error
    io.grpc.netty.NettyServerTransport.connections: warn
    org.bouncycastle.jsse: warn
    # It lists the entries of the JDK's java.security that it does not know, all for SHA-1, which is never offered.
    org.bouncycastle.jsse.provider.DisabledAlgorithmConstraints: error
    # It would name a key store that is not used.
    org.apache.tomcat.util.net.NioEndpoint.certificate: warn
