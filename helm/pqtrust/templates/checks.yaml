{{- /* What the schema cannot say well: values that need, or rule out, one another. All are reported at once. */ -}}
{{- $faults := dict -}}
{{- with .Values -}}
{{- $_ := set $faults "consortium.id is needed: the id in the trust list" (and .ca.enabled (not .consortium.id)) -}}
{{- $_ = set $faults "consortium.organisation is needed: this member's MSP id" (not .consortium.organisation) -}}
{{- $_ = set $faults "kex.channel must be one of consortium.channels" (and .kex.channel (not (has .kex.channel .consortium.channels))) -}}
{{- $_ = set $faults "trustList.generate needs ca.enabled and ca.firstIssuers.enabled" (and .trustList.generate (not (and .ca.enabled .ca.firstIssuers.enabled))) -}}
{{- $_ = set $faults "trustList.generate cannot go with trustList.existingConfigMap" (and .trustList.generate .trustList.existingConfigMap) -}}
{{- $_ = set $faults "tls.postQuantum needs tls.enabled" (and (not .tls.enabled) (ne .tls.postQuantum "preferred")) -}}
{{- $_ = set $faults "monitoring.tracing.endpoint must be https, unless monitoring.tracing.insecure is set" (and (hasPrefix "http://" .monitoring.tracing.endpoint) (not .monitoring.tracing.insecure)) -}}
{{- $_ = set $faults "ca.publicUrl or ca.ingress.host is needed: enrolment codes carry it" (and .ca.enabled (not (or .ca.publicUrl .ca.ingress.host)) (or (eq .ledger.kind "fabric") (ne .ca.service.type "ClusterIP"))) -}}
{{- $_ = set $faults "ca.statusHost or ca.statusUrl is needed: many verifiers fetch no CRL or OCSP answer from an https address" (and .ca.enabled (not (or .ca.statusHost .ca.statusUrl)) (or .ca.publicUrl .ca.ingress.host) (not (hasPrefix "http://" .ca.publicUrl))) -}}
{{- $_ = set $faults "ca.statusHost must differ from the hosts of ca.ingress, which have TLS" (and .ca.statusHost (has .ca.statusHost (values .ca.ingress))) -}}
{{- $_ = set $faults "ingress.grpcAnnotations: ingress-nginx does not verify a GRPCS backend; set nginx.ingress.kubernetes.io/ssl-passthrough instead" (and (eq (get .ingress.grpcAnnotations "nginx.ingress.kubernetes.io/backend-protocol") "GRPCS") (not (contains "grpc_ssl_verify on" (toYaml .ingress.grpcAnnotations)))) -}}
{{- $_ = set $faults "oidc.ca needs oidc.issuer" (and .oidc.ca.existingSecret (not .oidc.issuer)) -}}
{{- $_ = set $faults "kex.publicUrls is needed: the URLs at which clients reach that kind of Service" (and (ne .kex.service.type "ClusterIP") (not .kex.publicUrls)) -}}

{{- $instead := "%s would be shared by all services; remove it, and give each its own in ca.%s, kex.%[2]s and ledgerAdapter.%[2]s" -}}
{{- $_ = set $faults (printf $instead "adminToken" "adminToken") (.adminToken).existingSecret -}}
{{- $_ = set $faults (printf $instead "tls.existingSecret" "tls.existingSecret") .tls.existingSecret -}}
{{- $_ = set $faults (printf $instead "oidc.audience" "oidc.audience") .oidc.audience -}}
{{- $_ = set $faults (printf $instead "kafka.sasl.username" "kafka.username") .kafka.sasl.username -}}
{{- $_ = set $faults (printf $instead "kafka.sasl.password" "kafka.password") (.kafka.sasl.password).existingSecret -}}
{{- range .pods.extraEnv -}}
{{- $_ = set $faults (printf "pods.extraEnv would share %s between the services; set it for each" .name) (regexMatch "(?i)ADMIN.?TOKEN$|MASTER.?KEY$|OIDC.AUDIENCE$|SERVER.TLS.KEY$|(DATASOURCE|KAFKA).PASSWORD$" .name) -}}
{{- end -}}

{{- if .evaluation.kafka.enabled -}}
{{- $_ = set $faults "evaluation.kafka.enabled cannot go with kafka.bootstrapServers or kafka.sasl" (or .kafka.bootstrapServers .kafka.sasl.mechanism) -}}
{{- else -}}
{{- $_ = set $faults "kafka.bootstrapServers is needed" (not .kafka.bootstrapServers) -}}
{{- end -}}
{{- with .kafka -}}
{{- $_ = set $faults "kafka.tls.ca needs kafka.tls.enabled" (and .tls.ca.existingSecret (not .tls.enabled)) -}}
{{- $_ = set $faults "kafka.sasl.mechanism PLAIN needs kafka.tls.enabled" (and (eq .sasl.mechanism "PLAIN") (not .tls.enabled)) -}}
{{- end -}}

{{- if eq .ledger.kind "fabric" -}}
{{- with .ledger.fabric -}}
{{- $_ = set $faults "ledger.fabric.peers is needed" (not .peers) -}}
{{- $_ = set $faults "ledger.fabric.ca.existingSecret is needed" (not .ca.existingSecret) -}}
{{- $_ = set $faults "ledger.fabric.identity.existingSecret is needed" (not .identity.existingSecret) -}}
{{- $_ = set $faults "ledger.fabric.tlsNames must hold one name, or one for each peer" (not (has (len .tlsNames) (list 0 1 (len .peers)))) -}}
{{- end -}}
{{- else -}}
{{- $_ = set $faults "ledger.kind must be fabric without ca.enabled, since a local ledger has no other member" (not .ca.enabled) -}}
{{- end -}}

{{- $databases := dict -}}
{{- $owners := dict -}}
{{- range $service, $key := include "pqtrust.services" $ | fromYaml -}}
{{- $own := get $.Values $key -}}
{{- $host := $own.database.host | default $.Values.database.host -}}
{{- if $.Values.evaluation.postgresql.enabled -}}
{{- $_ = set $faults (printf "evaluation.postgresql.enabled cannot go with database.host, or with a host or Secret in %s.database" $key) (or $host $own.database.existingSecret) -}}
{{- else -}}
{{- $_ = set $faults (printf "database.host or %s.database.host is needed" $key) (not $host) -}}
{{- $_ = set $faults (printf "%s.database.existingSecret is needed" $key) (not $own.database.existingSecret) -}}
{{- end -}}
{{- $database := print $host "/" $own.database.name -}}
{{- $_ = set $faults (printf "%s.database.name is another service's, and each needs its own" $key) (hasKey $databases $database) -}}
{{- $_ = set $databases $database true -}}
{{- $_ = set $faults (printf "%s.previousMasterKey needs the new key in %s.masterKey.existingSecret" $key $key) (and $own.previousMasterKey.existingSecret (not $own.masterKey.existingSecret)) -}}
{{- $_ = set $faults (printf "oidc.issuer and %s.oidc.audience go together" $key) (ne (empty $.Values.oidc.issuer) (empty $own.oidc.audience)) -}}
{{- $given := list $.Values.kafka.sasl.mechanism $own.kafka.username $own.kafka.password.existingSecret | compact | len -}}
{{- $_ = set $faults (printf "kafka.sasl.mechanism, %s.kafka.username and %s.kafka.password.existingSecret go together" $key $key) (has $given (list 1 2)) -}}
{{- if not $own.tls.existingSecret -}}
{{- $_ = set $faults (printf "tls.postQuantum: required needs an ML-DSA certificate in %s.tls.existingSecret" $key) (eq $.Values.tls.postQuantum "required") -}}
{{- $_ = set $faults (printf "tls.caKey must be ca.crt unless %s.tls.existingSecret is set" $key) (ne $.Values.tls.caKey "ca.crt") -}}
{{- end -}}

{{- /* What must be this service's alone: each Secret's key by its name and, where the cluster has it, by its content. */ -}}
{{- $held := list (list "oidc.audience" "audience" $own.oidc.audience) (list "kafka.username" "user" $own.kafka.username) -}}
{{- range list
  (list "adminToken" (include "pqtrust.secret" (list $ $service $own.adminToken "admin-token")) $own.adminToken.key)
  (list "tls" (include "pqtrust.secret" (list $ $service $own.tls "tls")) "tls.key")
  (list "masterKey" (include "pqtrust.secret" (list $ $service $own.masterKey "master-key")) $own.masterKey.key)
  (list "database" $own.database.existingSecret "password")
  (list "kafka.password" $own.kafka.password.existingSecret $own.kafka.password.key) -}}
{{- if index . 1 -}}
{{- $content := lookup "v1" "Secret" $.Release.Namespace (index . 1) | dig "data" (last .) "" | b64dec | trim -}}
{{- $held = concat $held (list (list (first .) "name" (rest . | join "/")) (list (first .) "content" $content)) -}}
{{- end -}}
{{- end -}}
{{- range $held -}}
{{- if last . -}}
{{- $id := rest . | join " " -}}
{{- $owner := get $owners $id | default $key -}}
{{- if ne $owner $key }}{{ $_ = set $faults (printf "%s.%s is shared with %s, and each service needs its own" $key (first .) $owner) true }}{{ end -}}
{{- $_ = set $owners $id $owner -}}
{{- end -}}
{{- end -}}

{{- with $own.autoscaling -}}
{{- $_ = set $faults (printf "%s.autoscaling.minReplicas exceeds maxReplicas" $key) (gt (int .minReplicas) (int .maxReplicas)) -}}
{{- $_ = set $faults (printf "%s.autoscaling needs %s.resources.requests.cpu" $key $key) (and .enabled (not (dig "requests" "cpu" "" $own.resources))) -}}
{{- end -}}
{{- $_ = set $faults (printf "%s.ingress.grpcHost must differ from host" $key) (and $own.ingress.host (eq $own.ingress.host $own.ingress.grpcHost)) -}}
{{- end -}}
{{- end -}}

{{- $found := list -}}
{{- range $message, $holds := $faults -}}
{{- if $holds }}{{ $found = append $found $message }}{{ end -}}
{{- end -}}
{{- if $found -}}
{{- fail (printf "\n- %s\nStart from values-evaluation.yaml, values-production.yaml or values-member.yaml." (join "\n- " $found)) -}}
{{- end -}}
