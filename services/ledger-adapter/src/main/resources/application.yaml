server:
  port: 8082

spring:
  application:
    name: ledger-adapter
  config:
    import: classpath:service-kit.yaml
  grpc:
    server:
      port: 9192
