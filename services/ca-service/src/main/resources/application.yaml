server:
  port: 8080

spring:
  application:
    name: ca-service
  config:
    import: classpath:service-kit.yaml
  grpc:
    server:
      port: 9190

pqtrust:
  audit:
    every-write: true
