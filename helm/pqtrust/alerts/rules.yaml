# Prometheus alert rules. They expect each service's targets under a job of that service's name.
groups:
  - name: pqtrust-services
    rules:
      - alert: PqtrustServiceDown
        expr: max by (namespace, job) (up{job=~"ca-service|kex-service|ledger-adapter"}) == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "No replica of {{ $labels.job }} can be scraped"
          runbook: docs/operating/runbook.md#pqtrustservicedown

      - alert: PqtrustServiceMissing
        expr: |
          group by (namespace, job) (max_over_time(up{job=~"ca-service|kex-service|ledger-adapter"}[6h]))
            unless group by (namespace, job) (up{job=~"ca-service|kex-service|ledger-adapter"})
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.job }} has no replica left to scrape"
          runbook: docs/operating/runbook.md#pqtrustservicemissing

      - alert: PqtrustRequestsFailing
        expr: |
          sum by (namespace, job) (rate(pqtrust_request_duration_seconds_count{outcome="failed"}[5m]))
            / sum by (namespace, job) (rate(pqtrust_request_duration_seconds_count[5m])) > 0.02
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.job }} fails over 2% of its requests"
          runbook: docs/operating/runbook.md#pqtrustrequestsfailing

      - alert: PqtrustRequestsSlow
        expr: |
          histogram_quantile(0.99, sum by (namespace, job, operation, le) (rate(pqtrust_request_duration_seconds_bucket{
            operation=~"IssueCertificate|VerifyCertificate|AnswerLogin|CreateExchange", outcome="ok",
            algorithm=~"ML-(DSA|KEM)-[0-9]+"
          }[5m]))) > 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.operation }} takes over a second for 1 in 100 requests with ML-DSA or ML-KEM"
          runbook: docs/operating/runbook.md#pqtrustrequestsslow

      - alert: PqtrustOverloaded
        expr: sum by (namespace, job, algorithm) (rate(pqtrust_queue_refusals_total[5m])) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job }} keeps refusing calls, as its queue is full ({{ $labels.algorithm }})"
          runbook: docs/operating/runbook.md#pqtrustoverloaded

      - alert: PqtrustQueueBacklog
        expr: max by (namespace, job, algorithm) (pqtrust_queue_waiting) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "The queue for {{ $labels.algorithm }} in {{ $labels.job }} never empties"
          runbook: docs/operating/runbook.md#pqtrustqueuebacklog

      - alert: PqtrustStatusStale
        expr: max by (namespace, job, organisation, ca) (pqtrust_status_age_seconds) > 180
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "kex-service has had no complete heartbeat from {{ $labels.ca }} of {{ $labels.organisation }} for 3 minutes"
          runbook: docs/operating/runbook.md#pqtruststatusstale

      - alert: PqtrustCertificatesExpiring
        expr: max by (namespace) (pqtrust_certificates_expiring{within="7d"}) > 0
        for: 15m
        labels:
          severity: info
        annotations:
          summary: "Certificates that nobody has renewed end within a week"
          runbook: docs/operating/runbook.md#pqtrustcertificatesexpiring

  - name: pqtrust-ledger
    rules:
      - alert: PqtrustOutboxStuck
        expr: max by (namespace, job, channel) (pqtrust_outbox_age_seconds) > 120
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: "A record of {{ $labels.job }} has waited over 2 minutes for channel {{ $labels.channel }}"
          runbook: docs/operating/runbook.md#pqtrustoutboxstuck

      - alert: PqtrustAnchoringSlow
        expr: |
          histogram_quantile(0.99, sum by (namespace, channel, le) (rate(pqtrust_anchoring_duration_seconds_bucket[5m]))) > 10
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "1 in 100 records takes over 10 seconds to reach channel {{ $labels.channel }}"
          runbook: docs/operating/runbook.md#pqtrustanchoringslow

      - alert: PqtrustConsumerLagging
        expr: sum by (namespace, job, topic) (pqtrust_consumer_lag_records) > 1000
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job }} is over 1,000 events behind on {{ $labels.topic }}"
          runbook: docs/operating/runbook.md#pqtrustconsumerlagging

      - alert: PqtrustLedgerDown
        expr: max by (namespace, channel) (pqtrust_ledger_up) == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "No adapter can use channel {{ $labels.channel }}"
          runbook: docs/operating/runbook.md#pqtrustledgerdown

      - alert: PqtrustFabricCertificateExpiring
        expr: |
          min by (namespace, credential) (pqtrust_ledger_credential_expiry_timestamp_seconds > 0) - time() < 14 * 86400
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "The adapter's Fabric {{ $labels.credential }} certificate has under 14 days left"
          runbook: docs/operating/runbook.md#pqtrustfabriccertificateexpiring

      - alert: PqtrustLedgerErrors
        expr: sum by (namespace, channel, stage) (rate(pqtrust_ledger_failures_total{stage!="conflict"}[5m])) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Transactions on channel {{ $labels.channel }} keep failing at {{ $labels.stage }}"
          runbook: docs/operating/runbook.md#pqtrustledgererrors

      - alert: PqtrustChaincodeMismatch
        expr: max by (namespace, channel, chaincode) (pqtrust_ledger_chaincode_mismatch) > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.chaincode }} on channel {{ $labels.channel }} differs from its pin"
          runbook: docs/operating/runbook.md#pqtrustchaincodemismatch

      - alert: PqtrustRecordsRejected
        expr: |
          sum by (namespace, channel) (increase(pqtrust_ledger_verdicts_total{contract="pqca", verdict="rejected"}[30m])) > 0
        labels:
          severity: warning
        annotations:
          summary: "Channel {{ $labels.channel }} has rejected a record of the CA's"
          runbook: docs/operating/runbook.md#pqtrustrecordsrejected

      - alert: PqtrustUnverifiableRecord
        expr: sum by (namespace, job) (increase(pqtrust_projection_ignored_total[30m])) > 0
        labels:
          severity: critical
        annotations:
          summary: "The ledger holds a record that failed kex-service's verification"
          runbook: docs/operating/runbook.md#pqtrustunverifiablerecord
