{{- if .Values.networkPolicy.enabled }}
{{- $services := include "pqtrust.services" . | fromYaml }}
{{- range $service, $key := $services }}
{{- /* A policy cannot name a host, so what a service calls is known by its port. */}}
{{- $addresses := include "pqtrust.kafkaServers" $ | splitList "," }}
{{- $addresses = append $addresses (print ":" ($.Values.evaluation.postgresql.enabled | ternary 5432 $.Values.database.port)) }}
{{- if and (eq $service "ledger-adapter") (eq $.Values.ledger.kind "fabric") }}
{{- $addresses = concat $addresses $.Values.ledger.fabric.peers }}
{{- end }}
{{- range list $.Values.oidc.issuer $.Values.monitoring.tracing.endpoint | compact }}
{{- $addresses = append $addresses (regexFind ":[0-9]+$" (urlParse .).host | default (hasPrefix "https" . | ternary ":443" ":80")) }}
{{- end }}
{{- $ports := list }}
{{- range $addresses }}
{{- $ports = append $ports (splitList ":" . | last | int) }}
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "pqtrust.metadata" (list $ $service $service) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "pqtrust.selector" (list $ $service) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: rest}, {port: grpc}{{ if eq $service "ca-service" }}, {port: status}{{ end }}]
      {{- with $.Values.networkPolicy.clients }}
      from:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- with $.Values.networkPolicy.scrapers }}
    - ports: [{port: management}]
      from:
        {{- toYaml . | nindent 8 }}
    {{- end }}
    - ports: [{port: rest}, {port: grpc}, {port: management}]
      from:
        - podSelector:
            matchLabels:
              {{- include "pqtrust.selector" (list $ "cli") | nindent 14 }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - ports:
        {{- range uniq $ports }}
        - port: {{ . }}
        {{- end }}
    {{- with $.Values.networkPolicy.extraEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}

{{- range $server, $port := dict "postgresql" 5432 "kafka" 9092 }}
{{- if (get $.Values.evaluation $server).enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "pqtrust.metadata" (list $ $server $server) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "pqtrust.selector" (list $ $server) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: {{ $port }}}]
      from:
        {{- range keys $services | sortAlpha }}
        - podSelector:
            matchLabels:
              {{- include "pqtrust.selector" (list $ .) | nindent 14 }}
        {{- end }}
{{- end }}
{{- end }}
{{- end }}
