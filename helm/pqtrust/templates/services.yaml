{{- range $service, $key := include "pqtrust.services" . | fromYaml }}
{{- $own := get $.Values $key }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "pqtrust.metadata" (list $ $service $service) | nindent 2 }}
  {{- with $own.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ $own.service.type }}
  selector:
    {{- include "pqtrust.selector" (list $ $service) | nindent 4 }}
  ports:
    - {name: rest, port: 8080, targetPort: rest, appProtocol: {{ $.Values.tls.enabled | ternary "https" "http" }}}
    - {name: grpc, port: 9090, targetPort: grpc, appProtocol: {{ $.Values.tls.enabled | ternary "https" "kubernetes.io/h2c" }}}
    {{- if eq $service "ca-service" }}
    - {name: status, port: 8088, targetPort: status, appProtocol: http}
    {{- end }}
---
# Apart from the other, so that no load balancer exposes it.
apiVersion: v1
kind: Service
metadata:
  {{- include "pqtrust.metadata" (list $ $service (print $service "-management")) | nindent 2 }}
spec:
  selector:
    {{- include "pqtrust.selector" (list $ $service) | nindent 4 }}
  ports:
    - {name: management, port: 9464, targetPort: management, appProtocol: http}
{{- end }}
