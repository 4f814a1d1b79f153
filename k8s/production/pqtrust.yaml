# Written by k8s/render from helm/pqtrust/values-production.yaml. Change it with an overlay, as k8s/site does.
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: pqtrust-ca-service
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ca-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: pqtrust
      app.kubernetes.io/instance: "pqtrust"
      app.kubernetes.io/component: ca-service
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: rest}, {port: grpc}, {port: status}]
      from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: ingress-nginx
    - ports: [{port: management}]
      from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
    - ports: [{port: rest}, {port: grpc}, {port: management}]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: pqtrust
              app.kubernetes.io/instance: "pqtrust"
              app.kubernetes.io/component: cli
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - ports:
        - port: 9093
        - port: 5432
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: pqtrust-kex-service
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: kex-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: pqtrust
      app.kubernetes.io/instance: "pqtrust"
      app.kubernetes.io/component: kex-service
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: rest}, {port: grpc}]
      from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: ingress-nginx
    - ports: [{port: management}]
      from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
    - ports: [{port: rest}, {port: grpc}, {port: management}]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: pqtrust
              app.kubernetes.io/instance: "pqtrust"
              app.kubernetes.io/component: cli
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - ports:
        - port: 9093
        - port: 5432
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: pqtrust-ledger-adapter
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ledger-adapter
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: pqtrust
      app.kubernetes.io/instance: "pqtrust"
      app.kubernetes.io/component: ledger-adapter
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: rest}, {port: grpc}]
      from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: ingress-nginx
    - ports: [{port: management}]
      from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
    - ports: [{port: rest}, {port: grpc}, {port: management}]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: pqtrust
              app.kubernetes.io/instance: "pqtrust"
              app.kubernetes.io/component: cli
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - ports:
        - port: 9093
        - port: 5432
        - port: 7051
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: pqtrust-ca-service
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ca-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: pqtrust
      app.kubernetes.io/instance: "pqtrust"
      app.kubernetes.io/component: ca-service
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: pqtrust-kex-service
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: kex-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: pqtrust
      app.kubernetes.io/instance: "pqtrust"
      app.kubernetes.io/component: kex-service
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: pqtrust-ledger-adapter
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ledger-adapter
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: pqtrust
      app.kubernetes.io/instance: "pqtrust"
      app.kubernetes.io/component: ledger-adapter
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: pqtrust-ca-service
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ca-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
data:
  JDK_JAVA_OPTIONS: "-XX:MaxRAMPercentage=65 -XX:+UseG1GC"
  MANAGEMENT_SERVER_PORT: "9464"
  PQTRUST_CA_FIRST_ISSUERS: "true"
  PQTRUST_CA_ISSUER_SUBJECT: "O=Bank A,CN=Issuing CA"
  PQTRUST_CA_KEX_AUDIENCE: "kex.bank-a.example.com"
  PQTRUST_CA_KEX_URL: "https://kex.bank-a.example.com"
  PQTRUST_CA_PUBLIC_URL: "https://ca.bank-a.example.com"
  PQTRUST_CA_ROOT_SUBJECT: "O=Bank A,CN=Root CA"
  PQTRUST_CA_STATUS_PORT: "8088"
  PQTRUST_CA_STATUS_URL: "http://status.bank-a.example.com"
  PQTRUST_CHANNELS: "pqtrust"
  PQTRUST_CONSORTIUM: "banks"
  PQTRUST_KAFKA_SASL_MECHANISM: "SCRAM-SHA-512"
  PQTRUST_KAFKA_TLS: "true"
  PQTRUST_KAFKA_TLS_TRUST: "/etc/pqtrust/files/kafka/ca.crt"
  PQTRUST_KAFKA_USERNAME: "pqtrust-ca-service"
  PQTRUST_SERVER_CLEARTEXT: "management"
  PQTRUST_SERVER_TLS_CERTIFICATE: "/etc/pqtrust/files/server/tls.crt"
  PQTRUST_SERVER_TLS_KEY: "/etc/pqtrust/files/server/tls.key"
  PQTRUST_SERVER_TLS_POST_QUANTUM: "preferred"
  PQTRUST_TOPIC_PREFIX: "pqtrust."
  PQTRUST_TRUST_LIST: "/etc/pqtrust/trust/trust-list.pem"
  SERVER_ADDRESS: "0.0.0.0"
  SERVER_PORT: "8080"
  SPRING_CONFIG_IMPORT: "configtree:/etc/pqtrust/secrets/"
  SPRING_DATASOURCE_HIKARI_MAXIMUM_POOL_SIZE: "16"
  SPRING_DATASOURCE_URL: "jdbc:postgresql://postgresql.bank-a.example.com:5432/ca_service?sslmode=verify-full&sslrootcert=/etc/pqtrust/files/database/ca.crt"
  SPRING_GRPC_SERVER_KEEPALIVE_CONNECTION_MAX_AGE: "5m"
  SPRING_GRPC_SERVER_PORT: "9090"
  SPRING_KAFKA_BOOTSTRAP_SERVERS: "kafka.bank-a.example.com:9093"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: pqtrust-kex-service
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: kex-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
data:
  JDK_JAVA_OPTIONS: "-XX:MaxRAMPercentage=65 -XX:+UseG1GC"
  MANAGEMENT_SERVER_PORT: "9464"
  PQTRUST_CHANNELS: "pqtrust"
  PQTRUST_KAFKA_SASL_MECHANISM: "SCRAM-SHA-512"
  PQTRUST_KAFKA_TLS: "true"
  PQTRUST_KAFKA_TLS_TRUST: "/etc/pqtrust/files/kafka/ca.crt"
  PQTRUST_KAFKA_USERNAME: "pqtrust-kex-service"
  PQTRUST_KEX_AUDIENCE: "kex.bank-a.example.com"
  PQTRUST_KEX_PUBLIC_URL: "https://kex.bank-a.example.com,https://kex-grpc.bank-a.example.com"
  PQTRUST_SERVER_CLEARTEXT: "management"
  PQTRUST_SERVER_TLS_CERTIFICATE: "/etc/pqtrust/files/server/tls.crt"
  PQTRUST_SERVER_TLS_KEY: "/etc/pqtrust/files/server/tls.key"
  PQTRUST_SERVER_TLS_POST_QUANTUM: "preferred"
  PQTRUST_TOPIC_PREFIX: "pqtrust."
  PQTRUST_TRUST_LIST: "/etc/pqtrust/trust/trust-list.pem"
  SERVER_ADDRESS: "0.0.0.0"
  SERVER_PORT: "8080"
  SPRING_CONFIG_IMPORT: "configtree:/etc/pqtrust/secrets/"
  SPRING_DATASOURCE_HIKARI_MAXIMUM_POOL_SIZE: "16"
  SPRING_DATASOURCE_URL: "jdbc:postgresql://postgresql.bank-a.example.com:5432/kex_service?sslmode=verify-full&sslrootcert=/etc/pqtrust/files/database/ca.crt"
  SPRING_GRPC_SERVER_KEEPALIVE_CONNECTION_MAX_AGE: "5m"
  SPRING_GRPC_SERVER_PORT: "9090"
  SPRING_KAFKA_BOOTSTRAP_SERVERS: "kafka.bank-a.example.com:9093"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: pqtrust-ledger-adapter
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ledger-adapter
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
data:
  JDK_JAVA_OPTIONS: "-XX:MaxRAMPercentage=65 -XX:+UseG1GC"
  MANAGEMENT_SERVER_PORT: "9464"
  PQTRUST_CHANNELS: "pqtrust"
  PQTRUST_FABRIC_MSP_DIR: "/etc/pqtrust/files/fabric/msp"
  PQTRUST_FABRIC_PEER: "peer0.bank-a.example.com:7051,peer1.bank-a.example.com:7051"
  PQTRUST_FABRIC_TLS_ROOT: "/etc/pqtrust/files/fabric/ca.crt"
  PQTRUST_KAFKA_SASL_MECHANISM: "SCRAM-SHA-512"
  PQTRUST_KAFKA_TLS: "true"
  PQTRUST_KAFKA_TLS_TRUST: "/etc/pqtrust/files/kafka/ca.crt"
  PQTRUST_KAFKA_USERNAME: "pqtrust-ledger-adapter"
  PQTRUST_LEDGER_KIND: "fabric"
  PQTRUST_LEDGER_MOVE_FROM_LOCAL: "false"
  PQTRUST_LEDGER_ORGANISATION: "Org1MSP"
  PQTRUST_SERVER_CLEARTEXT: "management"
  PQTRUST_SERVER_TLS_CERTIFICATE: "/etc/pqtrust/files/server/tls.crt"
  PQTRUST_SERVER_TLS_KEY: "/etc/pqtrust/files/server/tls.key"
  PQTRUST_SERVER_TLS_POST_QUANTUM: "preferred"
  PQTRUST_TOPIC_PREFIX: "pqtrust."
  PQTRUST_TRUST_LIST: "/etc/pqtrust/trust/trust-list.pem"
  SERVER_ADDRESS: "0.0.0.0"
  SERVER_PORT: "8080"
  SPRING_CONFIG_IMPORT: "configtree:/etc/pqtrust/secrets/"
  SPRING_DATASOURCE_HIKARI_MAXIMUM_POOL_SIZE: "16"
  SPRING_DATASOURCE_URL: "jdbc:postgresql://postgresql.bank-a.example.com:5432/ledger_adapter?sslmode=verify-full&sslrootcert=/etc/pqtrust/files/database/ca.crt"
  SPRING_GRPC_SERVER_KEEPALIVE_CONNECTION_MAX_AGE: "5m"
  SPRING_GRPC_SERVER_PORT: "9090"
  SPRING_KAFKA_BOOTSTRAP_SERVERS: "kafka.bank-a.example.com:9093"
---
apiVersion: v1
kind: Service
metadata:
  name: pqtrust-ca-service
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ca-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  type: ClusterIP
  selector:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ca-service
  ports:
    - {name: rest, port: 8080, targetPort: rest, appProtocol: https}
    - {name: grpc, port: 9090, targetPort: grpc, appProtocol: https}
    - {name: status, port: 8088, targetPort: status, appProtocol: http}
---
# Apart from the other, so that no load balancer exposes it.
apiVersion: v1
kind: Service
metadata:
  name: pqtrust-ca-service-management
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ca-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  selector:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ca-service
  ports:
    - {name: management, port: 9464, targetPort: management, appProtocol: http}
---
apiVersion: v1
kind: Service
metadata:
  name: pqtrust-kex-service
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: kex-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  type: ClusterIP
  selector:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: kex-service
  ports:
    - {name: rest, port: 8080, targetPort: rest, appProtocol: https}
    - {name: grpc, port: 9090, targetPort: grpc, appProtocol: https}
---
# Apart from the other, so that no load balancer exposes it.
apiVersion: v1
kind: Service
metadata:
  name: pqtrust-kex-service-management
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: kex-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  selector:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: kex-service
  ports:
    - {name: management, port: 9464, targetPort: management, appProtocol: http}
---
apiVersion: v1
kind: Service
metadata:
  name: pqtrust-ledger-adapter
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ledger-adapter
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  type: ClusterIP
  selector:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ledger-adapter
  ports:
    - {name: rest, port: 8080, targetPort: rest, appProtocol: https}
    - {name: grpc, port: 9090, targetPort: grpc, appProtocol: https}
---
# Apart from the other, so that no load balancer exposes it.
apiVersion: v1
kind: Service
metadata:
  name: pqtrust-ledger-adapter-management
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ledger-adapter
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  selector:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ledger-adapter
  ports:
    - {name: management, port: 9464, targetPort: management, appProtocol: http}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: pqtrust-ca-service
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ca-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: pqtrust
      app.kubernetes.io/instance: "pqtrust"
      app.kubernetes.io/component: ca-service
  template:
    metadata:
      labels:
        app.kubernetes.io/component: ca-service
        app.kubernetes.io/instance: pqtrust
        app.kubernetes.io/name: pqtrust
      annotations:
        checksum/settings: fa51cdebe6a2e91c9f8ee988b43194217884d13060c1812c3b681233e1a1613b
    spec:
      # A Service's variables, such as PQTRUST_KAFKA_PORT, would be taken for settings.
      enableServiceLinks: false
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 50
      topologySpreadConstraints:
        - topologyKey: "kubernetes.io/hostname"
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: pqtrust
              app.kubernetes.io/instance: "pqtrust"
              app.kubernetes.io/component: ca-service
        - topologyKey: "topology.kubernetes.io/zone"
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: pqtrust
              app.kubernetes.io/instance: "pqtrust"
              app.kubernetes.io/component: ca-service
      containers:
        - name: ca-service
          image: "registry.example.com/pqtrust/ca-service:0.1.0-SNAPSHOT"
          imagePullPolicy: IfNotPresent
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          envFrom:
            - configMapRef: {name: pqtrust-ca-service}
          ports:
            - {name: rest, containerPort: 8080}
            - {name: grpc, containerPort: 9090}
            - {name: management, containerPort: 9464}
            - {name: status, containerPort: 8088}
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: management}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: management}
            periodSeconds: 5
            timeoutSeconds: 8
            failureThreshold: 3
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: management}
            periodSeconds: 10
            timeoutSeconds: 8
            failureThreshold: 6
          lifecycle:
            preStop:
              sleep: {seconds: 5}
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 500m
              memory: 1Gi
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: secrets, mountPath: /etc/pqtrust/secrets, readOnly: true}
            - {name: files, mountPath: /etc/pqtrust/files, readOnly: true}
            - {name: trust, mountPath: /etc/pqtrust/trust, readOnly: true}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
        - name: secrets
          projected:
            defaultMode: 288 # 0440
            sources:
              - secret:
                  name: "pqtrust-master-keys"
                  items:
                    - {key: "ca-service", path: pqtrust.master-key}
              - secret:
                  name: "pqtrust-ca-service-admin-token"
                  items:
                    - {key: "token", path: pqtrust.admin-token}
              - secret:
                  name: "pqtrust-ca-service-database"
                  items:
                    - {key: "username", path: spring.datasource.username}
                    - {key: "password", path: spring.datasource.password}
              - secret:
                  name: "pqtrust-ca-service-kafka"
                  items:
                    - {key: "password", path: pqtrust.kafka.password}
        - name: files
          projected:
            defaultMode: 288
            sources:
              - secret:
                  name: "pqtrust-ca-service-tls"
                  items:
                    - {key: "tls.crt", path: server/tls.crt}
                    - {key: "tls.key", path: server/tls.key}
              - secret:
                  name: "pqtrust-database-ca"
                  items:
                    - {key: "ca.crt", path: database/ca.crt}
              - secret:
                  name: "pqtrust-kafka-ca"
                  items:
                    - {key: "ca.crt", path: kafka/ca.crt}
        # Optional, because a new consortium's list names a root that exists only once the CA has started.
        - name: trust
          configMap:
            name: "pqtrust-trust-list"
            optional: true
            items:
              - {key: "trust-list.pem", path: trust-list.pem}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: pqtrust-kex-service
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: kex-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: pqtrust
      app.kubernetes.io/instance: "pqtrust"
      app.kubernetes.io/component: kex-service
  template:
    metadata:
      labels:
        app.kubernetes.io/component: kex-service
        app.kubernetes.io/instance: pqtrust
        app.kubernetes.io/name: pqtrust
      annotations:
        checksum/settings: ea2f6a61fc764844589667abed1797ac782c6f608adb8eb04b83a1184c906c8f
    spec:
      # A Service's variables, such as PQTRUST_KAFKA_PORT, would be taken for settings.
      enableServiceLinks: false
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 50
      topologySpreadConstraints:
        - topologyKey: "kubernetes.io/hostname"
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: pqtrust
              app.kubernetes.io/instance: "pqtrust"
              app.kubernetes.io/component: kex-service
        - topologyKey: "topology.kubernetes.io/zone"
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: pqtrust
              app.kubernetes.io/instance: "pqtrust"
              app.kubernetes.io/component: kex-service
      containers:
        - name: kex-service
          image: "registry.example.com/pqtrust/kex-service:0.1.0-SNAPSHOT"
          imagePullPolicy: IfNotPresent
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          envFrom:
            - configMapRef: {name: pqtrust-kex-service}
          ports:
            - {name: rest, containerPort: 8080}
            - {name: grpc, containerPort: 9090}
            - {name: management, containerPort: 9464}
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: management}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: management}
            periodSeconds: 5
            timeoutSeconds: 8
            failureThreshold: 3
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: management}
            periodSeconds: 10
            timeoutSeconds: 8
            failureThreshold: 6
          lifecycle:
            preStop:
              sleep: {seconds: 5}
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 500m
              memory: 1Gi
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: secrets, mountPath: /etc/pqtrust/secrets, readOnly: true}
            - {name: files, mountPath: /etc/pqtrust/files, readOnly: true}
            - {name: trust, mountPath: /etc/pqtrust/trust, readOnly: true}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
        - name: secrets
          projected:
            defaultMode: 288 # 0440
            sources:
              - secret:
                  name: "pqtrust-master-keys"
                  items:
                    - {key: "kex-service", path: pqtrust.master-key}
              - secret:
                  name: "pqtrust-kex-service-admin-token"
                  items:
                    - {key: "token", path: pqtrust.admin-token}
              - secret:
                  name: "pqtrust-kex-service-database"
                  items:
                    - {key: "username", path: spring.datasource.username}
                    - {key: "password", path: spring.datasource.password}
              - secret:
                  name: "pqtrust-kex-service-kafka"
                  items:
                    - {key: "password", path: pqtrust.kafka.password}
        - name: files
          projected:
            defaultMode: 288
            sources:
              - secret:
                  name: "pqtrust-kex-service-tls"
                  items:
                    - {key: "tls.crt", path: server/tls.crt}
                    - {key: "tls.key", path: server/tls.key}
              - secret:
                  name: "pqtrust-database-ca"
                  items:
                    - {key: "ca.crt", path: database/ca.crt}
              - secret:
                  name: "pqtrust-kafka-ca"
                  items:
                    - {key: "ca.crt", path: kafka/ca.crt}
        # Optional, because a new consortium's list names a root that exists only once the CA has started.
        - name: trust
          configMap:
            name: "pqtrust-trust-list"
            optional: true
            items:
              - {key: "trust-list.pem", path: trust-list.pem}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: pqtrust-ledger-adapter
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ledger-adapter
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: pqtrust
      app.kubernetes.io/instance: "pqtrust"
      app.kubernetes.io/component: ledger-adapter
  template:
    metadata:
      labels:
        app.kubernetes.io/component: ledger-adapter
        app.kubernetes.io/instance: pqtrust
        app.kubernetes.io/name: pqtrust
      annotations:
        checksum/settings: bcea0f4b32a5d8663182633f201a100b3654ff88e764481faf34b7cba4a20acd
    spec:
      # A Service's variables, such as PQTRUST_KAFKA_PORT, would be taken for settings.
      enableServiceLinks: false
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 50
      topologySpreadConstraints:
        - topologyKey: "kubernetes.io/hostname"
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: pqtrust
              app.kubernetes.io/instance: "pqtrust"
              app.kubernetes.io/component: ledger-adapter
        - topologyKey: "topology.kubernetes.io/zone"
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: pqtrust
              app.kubernetes.io/instance: "pqtrust"
              app.kubernetes.io/component: ledger-adapter
      containers:
        - name: ledger-adapter
          image: "registry.example.com/pqtrust/ledger-adapter:0.1.0-SNAPSHOT"
          imagePullPolicy: IfNotPresent
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          envFrom:
            - configMapRef: {name: pqtrust-ledger-adapter}
          ports:
            - {name: rest, containerPort: 8080}
            - {name: grpc, containerPort: 9090}
            - {name: management, containerPort: 9464}
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: management}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: management}
            periodSeconds: 5
            timeoutSeconds: 8
            failureThreshold: 3
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: management}
            periodSeconds: 10
            timeoutSeconds: 8
            failureThreshold: 6
          lifecycle:
            preStop:
              sleep: {seconds: 5}
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 500m
              memory: 1Gi
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: secrets, mountPath: /etc/pqtrust/secrets, readOnly: true}
            - {name: files, mountPath: /etc/pqtrust/files, readOnly: true}
            - {name: trust, mountPath: /etc/pqtrust/trust, readOnly: true}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
        - name: secrets
          projected:
            defaultMode: 288 # 0440
            sources:
              - secret:
                  name: "pqtrust-master-keys"
                  items:
                    - {key: "ledger-adapter", path: pqtrust.master-key}
              - secret:
                  name: "pqtrust-ledger-adapter-admin-token"
                  items:
                    - {key: "token", path: pqtrust.admin-token}
              - secret:
                  name: "pqtrust-ledger-adapter-database"
                  items:
                    - {key: "username", path: spring.datasource.username}
                    - {key: "password", path: spring.datasource.password}
              - secret:
                  name: "pqtrust-ledger-adapter-kafka"
                  items:
                    - {key: "password", path: pqtrust.kafka.password}
        - name: files
          projected:
            defaultMode: 288
            sources:
              - secret:
                  name: "pqtrust-ledger-adapter-tls"
                  items:
                    - {key: "tls.crt", path: server/tls.crt}
                    - {key: "tls.key", path: server/tls.key}
              - secret:
                  name: "pqtrust-database-ca"
                  items:
                    - {key: "ca.crt", path: database/ca.crt}
              - secret:
                  name: "pqtrust-kafka-ca"
                  items:
                    - {key: "ca.crt", path: kafka/ca.crt}
              - secret:
                  name: "pqtrust-fabric-ca"
                  items:
                    - {key: "ca.crt", path: fabric/ca.crt}
              - secret:
                  name: "pqtrust-fabric-identity"
                  items:
                    - {key: "tls.crt", path: fabric/msp/signcerts/cert.pem}
                    - {key: "tls.key", path: fabric/msp/keystore/key.pem}
        # Optional, because a new consortium's list names a root that exists only once the CA has started.
        - name: trust
          configMap:
            name: "pqtrust-trust-list"
            optional: true
            items:
              - {key: "trust-list.pem", path: trust-list.pem}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: pqtrust-ca-service
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ca-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: pqtrust-ca-service}
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    # A new JVM is busy compiling, which must not call for yet another.
    scaleUp: {stabilizationWindowSeconds: 120}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: pqtrust-kex-service
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: kex-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: pqtrust-kex-service}
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    # A new JVM is busy compiling, which must not call for yet another.
    scaleUp: {stabilizationWindowSeconds: 120}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: pqtrust-ca-service-grpc
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ca-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
  annotations:
    nginx.ingress.kubernetes.io/backend-protocol: HTTPS
    nginx.ingress.kubernetes.io/proxy-body-size: 2m
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-ssl-name: pqtrust-ca-service.pqtrust.svc
    nginx.ingress.kubernetes.io/proxy-ssl-protocols: TLSv1.3
    nginx.ingress.kubernetes.io/proxy-ssl-secret: pqtrust/pqtrust-backend-ca
    nginx.ingress.kubernetes.io/proxy-ssl-verify: "on"
    nginx.ingress.kubernetes.io/proxy-ssl-verify-depth: "3"
    nginx.ingress.kubernetes.io/ssl-passthrough: "true"
spec:
  ingressClassName: "nginx"
  tls:
    - hosts: ["ca-grpc.bank-a.example.com"]
      secretName: "pqtrust-ingress-tls"
  rules:
    - host: "ca-grpc.bank-a.example.com"
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: pqtrust-ca-service
                port: {name: grpc}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: pqtrust-ca-service-rest
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ca-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
  annotations:
    nginx.ingress.kubernetes.io/backend-protocol: HTTPS
    nginx.ingress.kubernetes.io/proxy-body-size: 2m
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-ssl-name: pqtrust-ca-service.pqtrust.svc
    nginx.ingress.kubernetes.io/proxy-ssl-protocols: TLSv1.3
    nginx.ingress.kubernetes.io/proxy-ssl-secret: pqtrust/pqtrust-backend-ca
    nginx.ingress.kubernetes.io/proxy-ssl-verify: "on"
    nginx.ingress.kubernetes.io/proxy-ssl-verify-depth: "3"
spec:
  ingressClassName: "nginx"
  tls:
    - hosts: ["ca.bank-a.example.com"]
      secretName: "pqtrust-ingress-tls"
  rules:
    - host: "ca.bank-a.example.com"
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: pqtrust-ca-service
                port: {name: rest}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: pqtrust-kex-service-grpc
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: kex-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
  annotations:
    nginx.ingress.kubernetes.io/backend-protocol: HTTPS
    nginx.ingress.kubernetes.io/proxy-body-size: 2m
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-ssl-name: pqtrust-kex-service.pqtrust.svc
    nginx.ingress.kubernetes.io/proxy-ssl-protocols: TLSv1.3
    nginx.ingress.kubernetes.io/proxy-ssl-secret: pqtrust/pqtrust-backend-ca
    nginx.ingress.kubernetes.io/proxy-ssl-verify: "on"
    nginx.ingress.kubernetes.io/proxy-ssl-verify-depth: "3"
    nginx.ingress.kubernetes.io/ssl-passthrough: "true"
spec:
  ingressClassName: "nginx"
  tls:
    - hosts: ["kex-grpc.bank-a.example.com"]
      secretName: "pqtrust-ingress-tls"
  rules:
    - host: "kex-grpc.bank-a.example.com"
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: pqtrust-kex-service
                port: {name: grpc}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: pqtrust-kex-service-rest
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: kex-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
  annotations:
    nginx.ingress.kubernetes.io/backend-protocol: HTTPS
    nginx.ingress.kubernetes.io/proxy-body-size: 2m
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-ssl-name: pqtrust-kex-service.pqtrust.svc
    nginx.ingress.kubernetes.io/proxy-ssl-protocols: TLSv1.3
    nginx.ingress.kubernetes.io/proxy-ssl-secret: pqtrust/pqtrust-backend-ca
    nginx.ingress.kubernetes.io/proxy-ssl-verify: "on"
    nginx.ingress.kubernetes.io/proxy-ssl-verify-depth: "3"
spec:
  ingressClassName: "nginx"
  tls:
    - hosts: ["kex.bank-a.example.com"]
      secretName: "pqtrust-ingress-tls"
  rules:
    - host: "kex.bank-a.example.com"
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: pqtrust-kex-service
                port: {name: rest}
---
# No TLS: CRLs and OCSP answers are signed, and checking a TLS certificate would itself need them.
# The status port serves only those and CA certificates.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: pqtrust-ca-service-status
  namespace: "pqtrust"
  labels:
    app.kubernetes.io/name: pqtrust
    app.kubernetes.io/instance: "pqtrust"
    app.kubernetes.io/component: ca-service
    app.kubernetes.io/version: "0.1.0-SNAPSHOT"
  annotations:
    nginx.ingress.kubernetes.io/force-ssl-redirect: "false"
    nginx.ingress.kubernetes.io/ssl-redirect: "false"
spec:
  ingressClassName: "nginx"
  rules:
    - host: "status.bank-a.example.com"
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: pqtrust-ca-service
                port: {name: status}
