# A member with no CA: its users enrol at another member's. Replace the names and addresses with yours.
# docs/operating/deployment.md says how to make the Secrets.
image:
  registry: registry.example.com

consortium:
  id: banks
  organisation: Org2MSP
  channels: [pqtrust]

trustList:
  existingConfigMap: pqtrust-trust-list

database:
  host: postgresql.bank-b.example.com
  ca: {existingSecret: pqtrust-database-ca}

kafka:
  bootstrapServers: ["kafka.bank-b.example.com:9093"]
  topicPrefix: pqtrust.
  tls:
    ca: {existingSecret: pqtrust-kafka-ca}
  sasl:
    mechanism: SCRAM-SHA-512

ledger:
  fabric:
    peers: ["peer0.bank-b.example.com:7051", "peer1.bank-b.example.com:7051"]
    ca: {existingSecret: pqtrust-fabric-ca}
    identity: {existingSecret: pqtrust-fabric-identity}

ca:
  enabled: false

kex:
  audience: kex.bank-b.example.com
  autoscaling: {enabled: true}
  masterKey: {existingSecret: pqtrust-master-keys, key: kex-service}
  adminToken: {existingSecret: pqtrust-kex-service-admin-token}
  tls: {existingSecret: pqtrust-kex-service-tls}
  kafka:
    username: pqtrust-kex-service
    password: {existingSecret: pqtrust-kex-service-kafka}
  database: {existingSecret: pqtrust-kex-service-database}
  ingress: {host: kex.bank-b.example.com, grpcHost: kex-grpc.bank-b.example.com}

# One replica submits for each contract and channel, so more would only stand by. Operators reach it by port-forward.
ledgerAdapter:
  masterKey: {existingSecret: pqtrust-master-keys, key: ledger-adapter}
  adminToken: {existingSecret: pqtrust-ledger-adapter-admin-token}
  tls: {existingSecret: pqtrust-ledger-adapter-tls}
  kafka:
    username: pqtrust-ledger-adapter
    password: {existingSecret: pqtrust-ledger-adapter-kafka}
  database: {existingSecret: pqtrust-ledger-adapter-database}

ingress:
  className: nginx
  tlsSecret: pqtrust-ingress-tls
  # Other controllers read the Service's appProtocol, or have annotations of their own.
  annotations:
    nginx.ingress.kubernetes.io/backend-protocol: HTTPS
    nginx.ingress.kubernetes.io/proxy-body-size: 2m
    # An inbox is streamed.
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
  grpcAnnotations:
    # The client verifies the pod itself. The controller needs --enable-ssl-passthrough.
    nginx.ingress.kubernetes.io/ssl-passthrough: "true"

networkPolicy:
  clients:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: ingress-nginx}
  scrapers:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}
