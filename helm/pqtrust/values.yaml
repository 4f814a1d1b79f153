# These defaults need a site's own values. Start from values-evaluation.yaml, values-production.yaml or
# values-member.yaml. docs/operating/deployment.md explains them.

# Starts every object's name. By default the release's name, with -pqtrust unless it has that.
fullnameOverride: ""

image:
  # Where you pushed the images, such as registry.example.com. If it is empty they must be on the nodes already.
  registry: ""
  # By default the chart's appVersion.
  tag: ""
  # By default IfNotPresent; with no registry Never, so that a stranger's image of the same name is never run.
  pullPolicy: ""
  # Names of Secrets.
  pullSecrets: []

consortium:
  # The id in the trust list.
  id: ""
  # This member's MSP id, as the trust list spells it.
  organisation: ""
  # The CA anchors to all of them.
  channels: [pqtrust]

trustList:
  # It may be made after the install, as it must be for a new consortium. By default FULLNAME-trust-list.
  existingConfigMap: ""
  key: trust-list.pem
  # For evaluation: a Job founds a consortium of one, and leaves its governance key in a Secret.
  generate: false

tls:
  # Turning this off is insecure, unless a mesh protects the connections.
  enabled: true
  # The key in each service's TLS Secret with its CA, for `helm test`. Leave it empty for a CA that Java trusts.
  caKey: ca.crt
  # What clients must support: preferred, key-exchange or required.
  postQuantum: preferred

database:
  host: ""
  port: 5432
  # Any other is insecure.
  sslMode: verify-full
  # The server's CA. With no Secret named, those that Java trusts.
  ca: {existingSecret: "", key: ca.crt}

kafka:
  # Each is HOST:PORT.
  bootstrapServers: []
  topicPrefix: pqtrust.
  tls:
    # Turning this off is insecure, unless a mesh protects the connections.
    enabled: true
    # The brokers' CA. With no Secret named, those that Java trusts.
    ca: {existingSecret: "", key: ca.crt}
  sasl:
    # SCRAM-SHA-512, SCRAM-SHA-256 or PLAIN. Empty turns SASL off. Each service names its own user.
    mechanism: ""

ledger:
  # Or local: a single node in the adapter's database.
  kind: fabric
  moveFromLocal: false
  fabric:
    # Your organisation's peers, each as HOST:PORT.
    peers: []
    # The name in their certificates, if it is not HOST: one, or one for each peer.
    tlsNames: []
    # The authorities of those certificates.
    ca: {existingSecret: "", key: ca.crt}
    # A kubernetes.io/tls Secret with the certificate and key of a client of your MSP.
    # This, ca and clientTls are read again when they are renewed, without a restart.
    identity: {existingSecret: ""}
    # A kubernetes.io/tls Secret, for peers that ask for a client certificate.
    clientTls: {existingSecret: ""}
    # Each is [CHANNEL/]NAME:VERSION:SEQUENCE.
    pins: []

oidc:
  # Each service names its own audience.
  issuer: ""
  # The CA of its TLS certificate. With no Secret named, those that Java trusts.
  ca: {existingSecret: "", key: ca.crt}

ca:
  # A member organisation has none.
  enabled: true
  # Enrolment codes carry it. By default https://ca.ingress.host; on the local ledger, else the Service's address.
  publicUrl: ""
  # Where verifiers fetch CRLs and OCSP. Certificates carry it for life. It gets an Ingress for plain HTTP.
  statusHost: ""
  # In place of http://statusHost, for a proxy or a CDN in front of the Service's port status. With neither, publicUrl must be http.
  statusUrl: ""
  # What an empty database gets. An empty value takes the service's default.
  firstIssuers:
    enabled: true
    root: {subject: "", algorithm: ""}
    issuer: {subject: "", algorithm: ""}
  # From here on, kex and ledgerAdapter have the same keys. No two services may share a secret or an audience.
  image:
    repository: pqtrust/ca-service
    # Wins over image.tag.
    digest: ""
  replicas: 2
  # Takes the place of replicas.
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 6
    targetCpuPercent: 70
  # The heap follows the memory limit. A CPU limit would only slow the start.
  resources:
    requests: {cpu: 500m, memory: 1Gi}
    limits: {memory: 1Gi}
  # 32 bytes in base64. With no Secret named, one is generated, and kept for good.
  masterKey: {existingSecret: "", key: master-key}
  # The key being replaced, during a rotation.
  previousMasterKey: {existingSecret: "", key: master-key}
  # The first admin token. With no Secret named, one is generated.
  adminToken: {existingSecret: "", key: token}
  # A kubernetes.io/tls Secret for this Service's names alone. With none named, one is generated under a private CA.
  # A renewed certificate is used without a restart.
  tls: {existingSecret: ""}
  # With oidc.issuer, the aud of the tokens that this service takes.
  oidc: {audience: ""}
  # With kafka.sasl.mechanism, this service's user.
  kafka:
    username: ""
    password: {existingSecret: "", key: password}
  database:
    # If this service has a server of its own. Otherwise database.host.
    host: ""
    name: ca_service
    # Holds username and password, as a kubernetes.io/basic-auth Secret does.
    existingSecret: ""
    # Connections of each replica.
    poolSize: 16
  service: {type: ClusterIP, annotations: {}}
  # Each host that is set gets an Ingress.
  ingress: {host: "", grpcHost: ""}
  # Further settings, as a container's env. They win over the chart's.
  extraEnv: []

kex:
  # The URLs that clients dial, for REST and then gRPC, besides the hosts of kex.ingress. A login must name one of them.
  # With none of either, the Service's names serve, which another member's cluster may have too.
  publicUrls: []
  # The audience of the users' tokens that kex-service itself takes.
  audience: kex-service
  # By default the first of consortium.channels.
  channel: ""
  image:
    repository: pqtrust/kex-service
    digest: ""
  replicas: 2
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 6
    targetCpuPercent: 70
  resources:
    requests: {cpu: 500m, memory: 1Gi}
    limits: {memory: 1Gi}
  masterKey: {existingSecret: "", key: master-key}
  previousMasterKey: {existingSecret: "", key: master-key}
  adminToken: {existingSecret: "", key: token}
  tls: {existingSecret: ""}
  oidc: {audience: ""}
  kafka:
    username: ""
    password: {existingSecret: "", key: password}
  database:
    host: ""
    name: kex_service
    existingSecret: ""
    poolSize: 16
  service: {type: ClusterIP, annotations: {}}
  ingress: {host: "", grpcHost: ""}
  extraEnv: []

ledgerAdapter:
  image:
    repository: pqtrust/ledger-adapter
    digest: ""
  replicas: 2
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 6
    targetCpuPercent: 70
  resources:
    requests: {cpu: 500m, memory: 1Gi}
    limits: {memory: 1Gi}
  masterKey: {existingSecret: "", key: master-key}
  previousMasterKey: {existingSecret: "", key: master-key}
  adminToken: {existingSecret: "", key: token}
  tls: {existingSecret: ""}
  oidc: {audience: ""}
  kafka:
    username: ""
    password: {existingSecret: "", key: password}
  database:
    host: ""
    name: ledger_adapter
    existingSecret: ""
    poolSize: 16
  service: {type: ClusterIP, annotations: {}}
  ingress: {host: "", grpcHost: ""}
  extraEnv: []

# Runs `helm test`, and the Job of trustList.generate.
cli:
  image:
    repository: pqtrust/cli
    digest: ""

# For the pods of all three services.
pods:
  javaOptions: -XX:MaxRAMPercentage=65 -XX:+UseG1GC
  # How long a pod serves on after it is told to stop, while its Service forgets it.
  drainSeconds: 5
  # Set runAsUser, runAsGroup and fsGroup to null where the platform assigns them.
  securityContext: {runAsUser: 65532, runAsGroup: 65532, fsGroup: 65532}
  annotations: {}
  labels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  # Each service's replicas are spread over these.
  spreadOver: [kubernetes.io/hostname, topology.kubernetes.io/zone]
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []

podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

ingress:
  className: ""
  # The certificate that the controller shows for the hosts. With none named, its default.
  tlsSecret: ""
  # The chart adds those that make ingress-nginx verify the pods, against ca.crt in the Secret FULLNAME-backend-ca.
  annotations: {}
  # Added to those, for gRPC.
  grpcAnnotations: {}
  # The only ones for ca.statusHost, which is plain HTTP up to the pod. They must keep the controller from redirecting to https.
  statusAnnotations: {}

networkPolicy:
  enabled: true
  # Who may reach REST, gRPC and the status port, as NetworkPolicy peers. If it is empty anyone may, and still needs a token.
  clients: []
  # Who may reach health and metrics, which have neither TLS nor tokens.
  scrapers:
    - namespaceSelector: {}
  # Rules besides those for DNS and for the ports of PostgreSQL, Kafka, Fabric, OIDC and tracing.
  extraEgress: []

monitoring:
  # These two are made only in a cluster that has the Prometheus Operator's types.
  serviceMonitor: {enabled: true, interval: 30s, labels: {}}
  prometheusRule: {enabled: true, labels: {}}
  # A ConfigMap for Grafana's sidecar.
  dashboards:
    enabled: true
    labels: {grafana_dashboard: "1"}
  # A collector's OTLP/HTTP address, such as https://collector.monitoring:4318. With none, nothing is traced.
  # An http address needs insecure.
  tracing: {endpoint: "", insecure: false}

# One PostgreSQL and one Kafka in the release, in place of database and kafka. They have no TLS, replica or backup, and
# only a NetworkPolicy guards Kafka: never use them in production.
evaluation:
  postgresql:
    enabled: false
    image: postgres:18
    storage: {size: 8Gi, className: ""}
    resources:
      requests: {cpu: 100m, memory: 256Mi}
      limits: {memory: 1Gi}
  kafka:
    enabled: false
    image: apache/kafka:4.4.0
    storage: {size: 8Gi, className: ""}
    resources:
      requests: {cpu: 100m, memory: 512Mi}
      limits: {memory: 1Gi}
