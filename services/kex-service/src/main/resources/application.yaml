server:
  port: 8081

spring:
  application:
    name: kex-service
  config:
    import: classpath:service-kit.yaml
  grpc:
    server:
      port: 9191
