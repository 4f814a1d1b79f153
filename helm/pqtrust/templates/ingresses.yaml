{{- range $service, $key := include "pqtrust.services" . | fromYaml }}
{{- $hosts := (get $.Values $key).ingress }}
{{- range $port, $host := dict "rest" $hosts.host "grpc" $hosts.grpcHost }}
{{- if $host }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "pqtrust.metadata" (list $ $service (print $service "-" $port)) | nindent 2 }}
  {{- $verified := $.Values.tls.enabled | ternary (include "pqtrust.verifiedBackend" (list $ $service) | fromYaml) (dict) }}
  {{- with merge (dict) (eq $port "grpc" | ternary $.Values.ingress.grpcAnnotations (dict)) $.Values.ingress.annotations $verified }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with $.Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote $host }}]
      {{- with $.Values.ingress.tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "pqtrust.fullname" $ }}-{{ $service }}
                port: {name: {{ $port }}}
{{- end }}
{{- end }}
{{- end }}
{{- if and .Values.ca.enabled .Values.ca.statusHost }}
---
# No TLS: CRLs and OCSP answers are signed, and checking a TLS certificate would itself need them.
# The status port serves only those and CA certificates.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "pqtrust.metadata" (list $ "ca-service" "ca-service-status") | nindent 2 }}
  {{- with .Values.ingress.statusAnnotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote .Values.ca.statusHost }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "pqtrust.fullname" $ }}-ca-service
                port: {name: status}
{{- end }}
