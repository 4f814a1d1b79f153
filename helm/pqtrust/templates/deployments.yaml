{{- range $service, $key := include "pqtrust.services" . | fromYaml }}
{{- $own := get $.Values $key }}
{{- $name := printf "%s-%s" (include "pqtrust.fullname" $) $service }}
{{- $settings := include "pqtrust.settings" (list $ $service $own) }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "pqtrust.metadata" (list $ $service $service) | nindent 2 }}
data:
  {{- range $variable, $value := fromYaml $settings }}
  {{- if or $value (eq $variable "PQTRUST_TOPIC_PREFIX") }}
  {{ $variable }}: {{ quote $value }}
  {{- end }}
  {{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "pqtrust.metadata" (list $ $service $service) | nindent 2 }}
spec:
  {{- if not $own.autoscaling.enabled }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      {{- include "pqtrust.selector" (list $ $service) | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "pqtrust.selector" (list $ $service) | fromYaml) $.Values.pods.labels | toYaml | nindent 8 }}
      annotations:
        {{- merge (dict "checksum/settings" (sha256sum $settings)) $.Values.pods.annotations | toYaml | nindent 8 }}
    spec:
      {{- include "pqtrust.pod" (list $ $.Values.pods.securityContext) | nindent 6 }}
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: {{ add $.Values.pods.drainSeconds 45 }}
      {{- with $.Values.pods.spreadOver }}
      topologySpreadConstraints:
        {{- range . }}
        - topologyKey: {{ quote . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "pqtrust.selector" (list $ $service) | nindent 14 }}
        {{- end }}
      {{- end }}
      containers:
        - name: {{ $service }}
          {{- include "pqtrust.container" (list $ $own.image) | nindent 10 }}
          envFrom:
            - configMapRef: {name: {{ $name }}}
          {{- with concat $.Values.pods.extraEnv $own.extraEnv }}
          env:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: rest, containerPort: 8080}
            - {name: grpc, containerPort: 9090}
            - {name: management, containerPort: 9464}
            {{- if eq $service "ca-service" }}
            - {name: status, containerPort: 8088}
            {{- end }}
          {{- /* No probe depends on Kafka or the ledger, and only readiness on the database. */}}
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
              sleep: {seconds: {{ $.Values.pods.drainSeconds }}}
          resources:
            {{- toYaml $own.resources | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: secrets, mountPath: /etc/pqtrust/secrets, readOnly: true}
            - {name: files, mountPath: /etc/pqtrust/files, readOnly: true}
            - {name: trust, mountPath: /etc/pqtrust/trust, readOnly: true}
            {{- with $.Values.pods.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
        - name: secrets
          projected:
            defaultMode: 288 # 0440
            sources:
              {{- include "pqtrust.secretSettings" (list $ $service $own) | trim | nindent 14 }}
        - name: files
          projected:
            defaultMode: 288
            sources:
              {{- include "pqtrust.files" (list $ $service $own) | trim | default "[]" | nindent 14 }}
        # Optional, because a new consortium's list names a root that exists only once the CA has started.
        - name: trust
          {{- if $.Values.trustList.generate }}
          secret:
            secretName: {{ include "pqtrust.fullname" $ }}-consortium
            optional: true
            items:
              - {key: trust-list.pem, path: trust-list.pem}
          {{- else }}
          configMap:
            name: {{ include "pqtrust.trustListConfigMap" $ | quote }}
            optional: true
            items:
              - {key: {{ quote $.Values.trustList.key }}, path: trust-list.pem}
          {{- end }}
        {{- with $.Values.pods.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
