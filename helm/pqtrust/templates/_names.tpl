{{/* Short enough for the longest suffix, and for the one that a StatefulSet adds. */}}
{{- define "pqtrust.fullname" -}}
{{- $name := contains "pqtrust" .Release.Name | ternary .Release.Name (print .Release.Name "-pqtrust") | replace "." "-" -}}
{{- if gt (len $name) 30 -}}
{{- $name = printf "%s-%s" (trunc 23 $name | trimAll "-") (sha256sum $name | trunc 6) -}}
{{- end -}}
{{- .Values.fullnameOverride | default $name -}}
{{- end }}

{{/* The services that this release runs: each one's name, and its key in the values. */}}
{{- define "pqtrust.services" -}}
{{- if .Values.ca.enabled }}
ca-service: ca
{{- end }}
kex-service: kex
ledger-adapter: ledgerAdapter
{{- end }}

{{/* The next two take (list $ COMPONENT). */}}
{{- define "pqtrust.selector" -}}
app.kubernetes.io/name: pqtrust
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "pqtrust.labels" -}}
{{- $ := first . -}}
{{ include "pqtrust.selector" . }}
app.kubernetes.io/version: {{ $.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ $.Release.Service }}
helm.sh/chart: {{ printf "%s-%s" $.Chart.Name $.Chart.Version | replace "+" "_" }}
{{- end }}

{{/* Takes (list $ COMPONENT SUFFIX), and names the object FULLNAME-SUFFIX. */}}
{{- define "pqtrust.metadata" -}}
{{- $ := first . -}}
name: {{ include "pqtrust.fullname" $ }}-{{ last . }}
namespace: {{ $.Release.Namespace | quote }}
labels:
  {{- include "pqtrust.labels" (list $ (index . 1)) | nindent 2 }}
{{- end }}

{{/* Takes (list $ SERVICE). */}}
{{- define "pqtrust.url" -}}
{{- $ := first . -}}
{{ $.Values.tls.enabled | ternary "https" "http" }}://{{ include "pqtrust.fullname" $ }}-{{ last . }}.{{ $.Release.Namespace }}.svc:8080
{{- end }}

{{/* The host names of a Service in the cluster, separated by spaces. Takes (list $ SERVICE). */}}
{{- define "pqtrust.hosts" -}}
{{- $name := printf "%s-%s" (include "pqtrust.fullname" (first .)) (last .) -}}
{{- $qualified := print $name "." (first .).Release.Namespace -}}
{{ $qualified }}.svc {{ $qualified }}.svc.cluster.local {{ $qualified }} {{ $name }}
{{- end }}

{{/* The URLs that a login may name, separated by commas. Another member's cluster may have the Service's names too. */}}
{{- define "pqtrust.kexUrls" -}}
{{- $kex := .Values.kex -}}
{{- $urls := concat (list ($kex.ingress.host | empty | ternary "" (print "https://" $kex.ingress.host))) $kex.publicUrls (list ($kex.ingress.grpcHost | empty | ternary "" (print "https://" $kex.ingress.grpcHost))) | compact -}}
{{- if not $urls -}}
{{- $scheme := .Values.tls.enabled | ternary "https" "http" -}}
{{- range include "pqtrust.hosts" (list . "kex-service") | splitList " " -}}
{{- $urls = concat $urls (list (printf "%s://%s:8080" $scheme .) (printf "%s://%s:9090" $scheme .)) -}}
{{- end -}}
{{- end -}}
{{ join "," $urls }}
{{- end }}

{{/* The name of a service's Secret, given or generated. Takes (list $ SERVICE ITS-VALUE SUFFIX). */}}
{{- define "pqtrust.secret" -}}
{{ (index . 2).existingSecret | default (printf "%s-%s-%s" (include "pqtrust.fullname" (first .)) (index . 1) (last .)) }}
{{- end }}

{{/* What makes ingress-nginx verify a pod's certificate, which by default it does not. Takes (list $ SERVICE). */}}
{{- define "pqtrust.verifiedBackend" -}}
{{- $ := first . -}}
nginx.ingress.kubernetes.io/backend-protocol: HTTPS
nginx.ingress.kubernetes.io/proxy-ssl-verify: "on"
nginx.ingress.kubernetes.io/proxy-ssl-verify-depth: "3"
nginx.ingress.kubernetes.io/proxy-ssl-protocols: TLSv1.3
nginx.ingress.kubernetes.io/proxy-ssl-secret: {{ $.Release.Namespace }}/{{ include "pqtrust.fullname" $ }}-backend-ca
nginx.ingress.kubernetes.io/proxy-ssl-name: {{ include "pqtrust.hosts" . | splitList " " | first }}
{{- end }}

{{- define "pqtrust.trustListConfigMap" -}}
{{ .Values.trustList.existingConfigMap | default (print (include "pqtrust.fullname" .) "-trust-list") }}
{{- end }}

{{- define "pqtrust.kafkaServers" -}}
{{- if .Values.evaluation.kafka.enabled -}}
{{ include "pqtrust.fullname" . }}-kafka.{{ .Release.Namespace }}.svc:9092
{{- else -}}
{{ join "," .Values.kafka.bootstrapServers }}
{{- end -}}
{{- end }}
