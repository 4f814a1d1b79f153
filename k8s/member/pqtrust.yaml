# Written by k8s/render from helm/pqtrust/values-member.yaml. Change it with an overlay, as k8s/site does.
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
  PQTRUST_KEX_AUDIENCE: "kex.bank-b.example.com"
  PQTRUST_KEX_PUBLIC_URL: "https://kex.bank-b.example.com,https://kex-grpc.bank-b.example.com"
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
  SPRING_DATASOURCE_URL: "jdbc:postgresql://postgresql.bank-b.example.com:5432/kex_service?sslmode=verify-full&sslrootcert=/etc/pqtrust/files/database/ca.crt"
  SPRING_GRPC_SERVER_KEEPALIVE_CONNECTION_MAX_AGE: "5m"
  SPRING_GRPC_SERVER_PORT: "9090"
  SPRING_KAFKA_BOOTSTRAP_SERVERS: "kafka.bank-b.example.com:9093"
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
  PQTRUST_FABRIC_PEER: "peer0.bank-b.example.com:7051,peer1.bank-b.example.com:7051"
  PQTRUST_FABRIC_TLS_ROOT: "/etc/pqtrust/files/fabric/ca.crt"
  PQTRUST_KAFKA_SASL_MECHANISM: "SCRAM-SHA-512"
  PQTRUST_KAFKA_TLS: "true"
  PQTRUST_KAFKA_TLS_TRUST: "/etc/pqtrust/files/kafka/ca.crt"
  PQTRUST_KAFKA_USERNAME: "pqtrust-ledger-adapter"
  PQTRUST_LEDGER_KIND: "fabric"
  PQTRUST_LEDGER_MOVE_FROM_LOCAL: "false"
  PQTRUST_LEDGER_ORGANISATION: "Org2MSP"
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
  SPRING_DATASOURCE_URL: "jdbc:postgresql://postgresql.bank-b.example.com:5432/ledger_adapter?sslmode=verify-full&sslrootcert=/etc/pqtrust/files/database/ca.crt"
  SPRING_GRPC_SERVER_KEEPALIVE_CONNECTION_MAX_AGE: "5m"
  SPRING_GRPC_SERVER_PORT: "9090"
  SPRING_KAFKA_BOOTSTRAP_SERVERS: "kafka.bank-b.example.com:9093"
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
        checksum/settings: 16e035b35c8ebea4ef6f2f70a539155e12061a16a6729aa5908345d0ed82e916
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
        checksum/settings: cb52f6b234cfd5a9f34f79c2780692c1d42b0d7dfe1d400117abe20176d8df9c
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
    - hosts: ["kex-grpc.bank-b.example.com"]
      secretName: "pqtrust-ingress-tls"
  rules:
    - host: "kex-grpc.bank-b.example.com"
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
    - hosts: ["kex.bank-b.example.com"]
      secretName: "pqtrust-ingress-tls"
  rules:
    - host: "kex.bank-b.example.com"
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: pqtrust-kex-service
                port: {name: rest}
