{{- range $service, $key := include "pqtrust.services" . | fromYaml }}
{{- $own := get $.Values $key }}
{{- if not $own.masterKey.existingSecret }}
{{ include "pqtrust.generatedSecret" (list $ $service (print $service "-master-key") (dict "master-key" (randBytes 32))) }}
{{- end }}
{{- if not $own.adminToken.existingSecret }}
{{ include "pqtrust.generatedSecret" (list $ $service (print $service "-admin-token") (dict $own.adminToken.key (randAlphaNum 48))) }}
{{- end }}
{{- end }}

{{- if .Values.tls.enabled }}
{{- /* The CA's key is kept nowhere, so a ca-service that is not enabled gets its certificate now too. */}}
{{- $ca := genCAWithKey "pqtrust services CA" 3650 (genPrivateKey "ecdsa") }}
{{- range $service, $own := dict "ca-service" .Values.ca "kex-service" .Values.kex "ledger-adapter" .Values.ledgerAdapter }}
{{- if and (not $own.tls.existingSecret) (or $.Values.ca.enabled (ne $service "ca-service") (not $.Values.kex.tls.existingSecret)) }}
{{- $names := append (include "pqtrust.hosts" (list $ $service) | splitList " ") "localhost" }}
{{- $names = append $names $own.ingress.grpcHost | compact }}
{{- $server := genSignedCertWithKey $service (list "127.0.0.1") $names 3650 $ca (genPrivateKey "ecdsa") }}
{{ include "pqtrust.generatedSecret" (list $ $service (print $service "-tls") (dict "ca.crt" $ca.Cert "tls.crt" $server.Cert "tls.key" $server.Key)) }}
{{- end }}
{{- end }}
{{- if and (not .Values.kex.tls.existingSecret) (concat (values .Values.ca.ingress) (values .Values.kex.ingress) (values .Values.ledgerAdapter.ingress) | compact) }}
{{- /* For the Ingress controller, which would show a key beside ca.crt as its own. An earlier install's CA stays. */}}
{{- $kept := lookup "v1" "Secret" .Release.Namespace (print (include "pqtrust.fullname" .) "-kex-service-tls") }}
{{ include "pqtrust.generatedSecret" (list $ "kex-service" "backend-ca" (dict "ca.crt" (dig "data" "ca.crt" (b64enc $ca.Cert) $kept | b64dec))) }}
{{- end }}
{{- end }}
