{{/* A service's environment. Takes (list $ SERVICE ITS-VALUES). What is empty is left out. */}}
{{- define "pqtrust.settings" -}}
{{- $ := first . -}}
{{- $service := index . 1 -}}
{{- $own := last . -}}
{{- with $.Values -}}
JDK_JAVA_OPTIONS: {{ quote .pods.javaOptions }}
SERVER_ADDRESS: 0.0.0.0
SERVER_PORT: "8080"
SPRING_GRPC_SERVER_PORT: "9090"
MANAGEMENT_SERVER_PORT: "9464"
{{- /* A Service balances connections, so gRPC's must end now and then for a new replica to get its share. */}}
SPRING_GRPC_SERVER_KEEPALIVE_CONNECTION_MAX_AGE: 5m
SPRING_CONFIG_IMPORT: configtree:/etc/pqtrust/secrets/
PQTRUST_TRUST_LIST: /etc/pqtrust/trust/trust-list.pem
PQTRUST_CHANNELS: {{ eq $service "kex-service" | ternary (.kex.channel | default (first .consortium.channels)) (join "," .consortium.channels) | quote }}
OTEL_EXPORTER_OTLP_ENDPOINT: {{ quote .monitoring.tracing.endpoint }}
PQTRUST_OIDC_ISSUER: {{ quote .oidc.issuer }}
PQTRUST_OIDC_AUDIENCE: {{ quote $own.oidc.audience }}
{{- if .oidc.ca.existingSecret }}
PQTRUST_OIDC_TLS_TRUST: /etc/pqtrust/files/oidc/ca.crt
{{- end }}

{{- $unprotected := list (or .evaluation.postgresql.enabled (ne .database.sslMode "verify-full") | ternary "postgresql" "") }}
{{- $unprotected = append $unprotected (or .evaluation.kafka.enabled (not .kafka.tls.enabled) | ternary "kafka" "") }}
{{- $unprotected = append $unprotected (.monitoring.tracing.insecure | ternary "tracing" "") }}
PQTRUST_UNPROTECTED_LINKS: {{ compact $unprotected | join "," | quote }}

{{- if .tls.enabled }}
PQTRUST_SERVER_CLEARTEXT: management
PQTRUST_SERVER_TLS_CERTIFICATE: /etc/pqtrust/files/server/tls.crt
PQTRUST_SERVER_TLS_KEY: /etc/pqtrust/files/server/tls.key
PQTRUST_SERVER_TLS_POST_QUANTUM: {{ .tls.postQuantum }}
{{- else }}
PQTRUST_SERVER_CLEARTEXT: all
{{- end }}

SPRING_DATASOURCE_HIKARI_MAXIMUM_POOL_SIZE: {{ quote $own.database.poolSize }}
{{- if .evaluation.postgresql.enabled }}
SPRING_DATASOURCE_URL: jdbc:postgresql://{{ include "pqtrust.fullname" $ }}-postgresql.{{ $.Release.Namespace }}.svc:5432/{{ $own.database.name }}
SPRING_DATASOURCE_USERNAME: {{ quote $own.database.name }}
{{- else }}
{{- $trust := .database.ca.existingSecret | empty | ternary "&sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory" "&sslrootcert=/etc/pqtrust/files/database/ca.crt" }}
SPRING_DATASOURCE_URL: jdbc:postgresql://{{ $own.database.host | default .database.host }}:{{ .database.port }}/{{ $own.database.name }}?sslmode={{ .database.sslMode }}{{ if hasPrefix "verify" .database.sslMode }}{{ $trust }}{{ end }}
{{- end }}

SPRING_KAFKA_BOOTSTRAP_SERVERS: {{ include "pqtrust.kafkaServers" $ | quote }}
PQTRUST_TOPIC_PREFIX: {{ quote .kafka.topicPrefix }}
{{- if not .evaluation.kafka.enabled }}
PQTRUST_KAFKA_TLS: {{ quote .kafka.tls.enabled }}
{{- if .kafka.tls.ca.existingSecret }}
PQTRUST_KAFKA_TLS_TRUST: /etc/pqtrust/files/kafka/ca.crt
{{- end }}
PQTRUST_KAFKA_SASL_MECHANISM: {{ quote .kafka.sasl.mechanism }}
PQTRUST_KAFKA_USERNAME: {{ quote $own.kafka.username }}
{{- end }}

{{- if eq $service "ca-service" }}
PQTRUST_CONSORTIUM: {{ quote .consortium.id }}
PQTRUST_CA_PUBLIC_URL: {{ .ca.publicUrl | default (.ca.ingress.host | empty | ternary (include "pqtrust.url" (list $ $service)) (print "https://" .ca.ingress.host)) | quote }}
PQTRUST_CA_STATUS_URL: {{ .ca.statusUrl | default (.ca.statusHost | empty | ternary "" (print "http://" .ca.statusHost)) | quote }}
PQTRUST_CA_STATUS_PORT: "8088"
PQTRUST_CA_KEX_URL: {{ include "pqtrust.kexUrls" $ | splitList "," | first | quote }}
PQTRUST_CA_KEX_AUDIENCE: {{ quote .kex.audience }}
PQTRUST_CA_FIRST_ISSUERS: {{ quote .ca.firstIssuers.enabled }}
PQTRUST_CA_ROOT_SUBJECT: {{ quote .ca.firstIssuers.root.subject }}
PQTRUST_CA_ROOT_ALGORITHM: {{ quote .ca.firstIssuers.root.algorithm }}
PQTRUST_CA_ISSUER_SUBJECT: {{ quote .ca.firstIssuers.issuer.subject }}
PQTRUST_CA_ISSUER_ALGORITHM: {{ quote .ca.firstIssuers.issuer.algorithm }}
{{- else if eq $service "kex-service" }}
PQTRUST_KEX_PUBLIC_URL: {{ include "pqtrust.kexUrls" $ | quote }}
PQTRUST_KEX_AUDIENCE: {{ quote .kex.audience }}
{{- else }}
PQTRUST_LEDGER_KIND: {{ .ledger.kind }}
PQTRUST_LEDGER_ORGANISATION: {{ quote .consortium.organisation }}
{{- if eq .ledger.kind "fabric" }}
PQTRUST_LEDGER_MOVE_FROM_LOCAL: {{ quote .ledger.moveFromLocal }}
PQTRUST_FABRIC_PEER: {{ join "," .ledger.fabric.peers | quote }}
PQTRUST_FABRIC_TLS_NAME: {{ join "," .ledger.fabric.tlsNames | quote }}
PQTRUST_FABRIC_PINS: {{ join "," .ledger.fabric.pins | quote }}
PQTRUST_FABRIC_TLS_ROOT: /etc/pqtrust/files/fabric/ca.crt
PQTRUST_FABRIC_MSP_DIR: /etc/pqtrust/files/fabric/msp
{{- if .ledger.fabric.clientTls.existingSecret }}
PQTRUST_FABRIC_TLS_CERT: /etc/pqtrust/files/fabric/tls.crt
PQTRUST_FABRIC_TLS_KEY: /etc/pqtrust/files/fabric/tls.key
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{/* One source of a projected volume. Takes (list SECRET KEY PATH [KEY PATH]...), and is nothing without a SECRET. */}}
{{- define "pqtrust.source" -}}
{{- if first . }}
- secret:
    name: {{ first . | quote }}
    items:
      {{- range rest . | chunk 2 }}
      - {key: {{ first . | quote }}, path: {{ last . }}}
      {{- end }}
{{- end }}
{{- end }}

{{/* Secret settings, each in a file that is named for it. Takes (list $ SERVICE ITS-VALUES). */}}
{{- define "pqtrust.secretSettings" -}}
{{- $ := first . -}}
{{- $service := index . 1 -}}
{{- $own := last . -}}
{{- $fullname := include "pqtrust.fullname" $ -}}
{{- $masterKey := $own.masterKey.existingSecret | empty | ternary (list (printf "%s-%s-master-key" $fullname $service) "master-key") (list $own.masterKey.existingSecret $own.masterKey.key) -}}
{{- include "pqtrust.source" (append $masterKey "pqtrust.master-key") }}
{{- include "pqtrust.source" (list $own.previousMasterKey.existingSecret $own.previousMasterKey.key "pqtrust.previous-master-key") }}
{{- include "pqtrust.source" (list (include "pqtrust.secret" (list $ $service $own.adminToken "admin-token")) $own.adminToken.key "pqtrust.admin-token") }}
{{- if $.Values.evaluation.postgresql.enabled }}
{{- include "pqtrust.source" (list (print $fullname "-postgresql") $service "spring.datasource.password") }}
{{- else }}
{{- include "pqtrust.source" (list $own.database.existingSecret "username" "spring.datasource.username" "password" "spring.datasource.password") }}
{{- end }}
{{- with $own.kafka.password }}
{{- include "pqtrust.source" (list .existingSecret .key "pqtrust.kafka.password") }}
{{- end }}
{{- end }}

{{/* Certificates and keys. Takes (list $ SERVICE ITS-VALUES). */}}
{{- define "pqtrust.files" -}}
{{- $ := first . -}}
{{- $service := index . 1 -}}
{{- $own := last . -}}
{{- with $.Values }}
{{- if .tls.enabled }}
{{- include "pqtrust.source" (list (include "pqtrust.secret" (list $ $service $own.tls "tls")) "tls.crt" "server/tls.crt" "tls.key" "server/tls.key") }}
{{- end }}
{{- include "pqtrust.source" (list .database.ca.existingSecret .database.ca.key "database/ca.crt") }}
{{- include "pqtrust.source" (list .kafka.tls.ca.existingSecret .kafka.tls.ca.key "kafka/ca.crt") }}
{{- include "pqtrust.source" (list .oidc.ca.existingSecret .oidc.ca.key "oidc/ca.crt") }}
{{- if and (eq $service "ledger-adapter") (eq .ledger.kind "fabric") }}
{{- with .ledger.fabric }}
{{- include "pqtrust.source" (list .ca.existingSecret .ca.key "fabric/ca.crt") }}
{{- include "pqtrust.source" (list .identity.existingSecret "tls.crt" "fabric/msp/signcerts/cert.pem" "tls.key" "fabric/msp/keystore/key.pem") }}
{{- include "pqtrust.source" (list .clientTls.existingSecret "tls.crt" "fabric/tls.crt" "tls.key" "fabric/tls.key") }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
