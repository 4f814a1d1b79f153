# For `promtool test rules`. Each alert has a case in which it fires, and a near one in which it must not.
rule_files: [../rules.yaml]

tests:
  - name: PqtrustServiceDown fires
    interval: 1m
    input_series:
      - series: up{job="ca-service", instance="a"}
        values: 0x30
      - series: up{job="ca-service", instance="b"}
        values: 0x30
    alert_rule_test:
      - alertname: PqtrustServiceDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, job: ca-service}
            exp_annotations:
              summary: "No replica of ca-service can be scraped"
              runbook: docs/operating/runbook.md#pqtrustservicedown
  - name: PqtrustServiceDown is quiet when one replica of two is down
    interval: 1m
    input_series:
      - series: up{job="ca-service", instance="a"}
        values: 0x30
      - series: up{job="ca-service", instance="b"}
        values: 1x30
    alert_rule_test:
      - alertname: PqtrustServiceDown
        eval_time: 20m
        exp_alerts: []

  - name: PqtrustServiceMissing fires
    interval: 1m
    input_series:
      - series: up{job="kex-service", instance="a"}
        values: 1x5 stale
      - series: up{job="kex-service", instance="b"}
        values: 1x5 stale
    alert_rule_test:
      - alertname: PqtrustServiceMissing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, job: kex-service}
            exp_annotations:
              summary: "kex-service has no replica left to scrape"
              runbook: docs/operating/runbook.md#pqtrustservicemissing
  - name: PqtrustServiceMissing is quiet when one replica has replaced another
    interval: 1m
    input_series:
      - series: up{job="kex-service", instance="a"}
        values: 1x5 stale
      - series: up{job="kex-service", instance="b"}
        values: _x5 1x25
    alert_rule_test:
      - alertname: PqtrustServiceMissing
        eval_time: 20m
        exp_alerts: []

  - name: PqtrustRequestsFailing fires
    interval: 1m
    input_series:
      - series: pqtrust_request_duration_seconds_count{job="ca-service", outcome="failed"}
        values: 0+5x30
      - series: pqtrust_request_duration_seconds_count{job="ca-service", outcome="refused"}
        values: 0+50x30
      - series: pqtrust_request_duration_seconds_count{job="ca-service", outcome="ok"}
        values: 0+50x30
    alert_rule_test:
      - alertname: PqtrustRequestsFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, job: ca-service}
            exp_annotations:
              summary: "ca-service fails over 2% of its requests"
              runbook: docs/operating/runbook.md#pqtrustrequestsfailing
  - name: PqtrustRequestsFailing is quiet when callers are refused, and 1% fail
    interval: 1m
    input_series:
      - series: pqtrust_request_duration_seconds_count{job="ca-service", outcome="failed"}
        values: 0+1x30
      - series: pqtrust_request_duration_seconds_count{job="ca-service", outcome="refused"}
        values: 0+50x30
      - series: pqtrust_request_duration_seconds_count{job="ca-service", outcome="ok"}
        values: 0+50x30
    alert_rule_test:
      - alertname: PqtrustRequestsFailing
        eval_time: 20m
        exp_alerts: []

  - name: PqtrustRequestsSlow fires
    interval: 1m
    input_series:
      - series: pqtrust_request_duration_seconds_bucket{job="ca-service", operation="IssueCertificate", outcome="ok", algorithm="ML-DSA-65", le="1.0"}
        values: 0+90x30
      - series: pqtrust_request_duration_seconds_bucket{job="ca-service", operation="IssueCertificate", outcome="ok", algorithm="ML-DSA-65", le="2.5"}
        values: 0+100x30
      - series: pqtrust_request_duration_seconds_bucket{job="ca-service", operation="IssueCertificate", outcome="ok", algorithm="ML-DSA-65", le="+Inf"}
        values: 0+100x30
      - series: pqtrust_request_duration_seconds_bucket{job="ca-service", operation="IssueCertificate", outcome="ok", algorithm="Falcon-512", le="1.0"}
        values: 0x30
      - series: pqtrust_request_duration_seconds_bucket{job="ca-service", operation="IssueCertificate", outcome="ok", algorithm="Falcon-512", le="2.5"}
        values: 0+100x30
      - series: pqtrust_request_duration_seconds_bucket{job="ca-service", operation="IssueCertificate", outcome="ok", algorithm="Falcon-512", le="+Inf"}
        values: 0+100x30
    alert_rule_test:
      - alertname: PqtrustRequestsSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: ca-service, operation: IssueCertificate}
            exp_annotations:
              summary: "IssueCertificate takes over a second for 1 in 100 requests with ML-DSA or ML-KEM"
              runbook: docs/operating/runbook.md#pqtrustrequestsslow
  - name: PqtrustRequestsSlow is quiet when only another algorithm is slow
    interval: 1m
    input_series:
      - series: pqtrust_request_duration_seconds_bucket{job="ca-service", operation="IssueCertificate", outcome="ok", algorithm="ML-DSA-65", le="1.0"}
        values: 0+100x30
      - series: pqtrust_request_duration_seconds_bucket{job="ca-service", operation="IssueCertificate", outcome="ok", algorithm="ML-DSA-65", le="2.5"}
        values: 0+100x30
      - series: pqtrust_request_duration_seconds_bucket{job="ca-service", operation="IssueCertificate", outcome="ok", algorithm="ML-DSA-65", le="+Inf"}
        values: 0+100x30
      - series: pqtrust_request_duration_seconds_bucket{job="ca-service", operation="IssueCertificate", outcome="ok", algorithm="Falcon-512", le="1.0"}
        values: 0x30
      - series: pqtrust_request_duration_seconds_bucket{job="ca-service", operation="IssueCertificate", outcome="ok", algorithm="Falcon-512", le="2.5"}
        values: 0+100x30
      - series: pqtrust_request_duration_seconds_bucket{job="ca-service", operation="IssueCertificate", outcome="ok", algorithm="Falcon-512", le="+Inf"}
        values: 0+100x30
    alert_rule_test:
      - alertname: PqtrustRequestsSlow
        eval_time: 20m
        exp_alerts: []

  - name: PqtrustOverloaded fires
    interval: 1m
    input_series:
      - series: pqtrust_queue_refusals_total{job="ca-service", algorithm="Falcon-512"}
        values: 0+10x30
    alert_rule_test:
      - alertname: PqtrustOverloaded
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: ca-service, algorithm: Falcon-512}
            exp_annotations:
              summary: "ca-service keeps refusing calls, as its queue is full (Falcon-512)"
              runbook: docs/operating/runbook.md#pqtrustoverloaded
  - name: PqtrustOverloaded is quiet when one burst was refused
    interval: 1m
    input_series:
      - series: pqtrust_queue_refusals_total{job="ca-service", algorithm="Falcon-512"}
        values: 0x14 50x15
    alert_rule_test:
      - alertname: PqtrustOverloaded
        eval_time: 20m
        exp_alerts: []

  - name: PqtrustQueueBacklog fires
    interval: 1m
    input_series:
      - series: pqtrust_queue_waiting{job="ca-service", algorithm="Falcon-512"}
        values: 3x30
    alert_rule_test:
      - alertname: PqtrustQueueBacklog
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: ca-service, algorithm: Falcon-512}
            exp_annotations:
              summary: "The queue for Falcon-512 in ca-service never empties"
              runbook: docs/operating/runbook.md#pqtrustqueuebacklog
  - name: PqtrustQueueBacklog is quiet when the queue has emptied in between
    interval: 1m
    input_series:
      - series: pqtrust_queue_waiting{job="ca-service", algorithm="Falcon-512"}
        values: 3x9 0 3x20
    alert_rule_test:
      - alertname: PqtrustQueueBacklog
        eval_time: 20m
        exp_alerts: []

  - name: PqtrustStatusStale fires for a stale issuing CA under a fresh root
    interval: 1m
    input_series:
      - series: pqtrust_status_age_seconds{job="kex-service", organisation="Org1MSP", ca="CN=Root", serial="01"}
        values: 59x30
      - series: pqtrust_status_age_seconds{job="kex-service", organisation="Org1MSP", ca="CN=Issuer", serial="02"}
        values: 0+60x30
    alert_rule_test:
      - alertname: PqtrustStatusStale
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, job: kex-service, organisation: Org1MSP, ca: CN=Issuer}
            exp_annotations:
              summary: "kex-service has had no complete heartbeat from CN=Issuer of Org1MSP for 3 minutes"
              runbook: docs/operating/runbook.md#pqtruststatusstale
  - name: PqtrustStatusStale is quiet when heartbeats come every minute
    interval: 1m
    input_series:
      - series: pqtrust_status_age_seconds{job="kex-service", organisation="Org1MSP", ca="CN=Issuer", serial="02"}
        values: 59x30
    alert_rule_test:
      - alertname: PqtrustStatusStale
        eval_time: 20m
        exp_alerts: []

  - name: PqtrustCertificatesExpiring fires
    interval: 1m
    input_series:
      - series: pqtrust_certificates_expiring{within="7d"}
        values: 2x30
      - series: pqtrust_certificates_expiring{within="30d"}
        values: 5x30
    alert_rule_test:
      - alertname: PqtrustCertificatesExpiring
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: info}
            exp_annotations:
              summary: "Certificates that nobody has renewed end within a week"
              runbook: docs/operating/runbook.md#pqtrustcertificatesexpiring
  - name: PqtrustCertificatesExpiring is quiet when they end within a month only
    interval: 1m
    input_series:
      - series: pqtrust_certificates_expiring{within="7d"}
        values: 0x30
      - series: pqtrust_certificates_expiring{within="30d"}
        values: 5x30
    alert_rule_test:
      - alertname: PqtrustCertificatesExpiring
        eval_time: 20m
        exp_alerts: []

  - name: PqtrustOutboxStuck fires
    interval: 1m
    input_series:
      - series: pqtrust_outbox_age_seconds{job="ca-service", channel="main"}
        values: 0+60x30
    alert_rule_test:
      - alertname: PqtrustOutboxStuck
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, job: ca-service, channel: main}
            exp_annotations:
              summary: "A record of ca-service has waited over 2 minutes for channel main"
              runbook: docs/operating/runbook.md#pqtrustoutboxstuck
  - name: PqtrustOutboxStuck is quiet when records leave within seconds
    interval: 1m
    input_series:
      - series: pqtrust_outbox_age_seconds{job="ca-service", channel="main"}
        values: 20x30
    alert_rule_test:
      - alertname: PqtrustOutboxStuck
        eval_time: 20m
        exp_alerts: []

  - name: PqtrustAnchoringSlow fires
    interval: 1m
    input_series:
      - series: pqtrust_anchoring_duration_seconds_bucket{channel="main", le="10.0"}
        values: 0+90x30
      - series: pqtrust_anchoring_duration_seconds_bucket{channel="main", le="25.0"}
        values: 0+100x30
      - series: pqtrust_anchoring_duration_seconds_bucket{channel="main", le="+Inf"}
        values: 0+100x30
    alert_rule_test:
      - alertname: PqtrustAnchoringSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, channel: main}
            exp_annotations:
              summary: "1 in 100 records takes over 10 seconds to reach channel main"
              runbook: docs/operating/runbook.md#pqtrustanchoringslow
  - name: PqtrustAnchoringSlow is quiet when all take less
    interval: 1m
    input_series:
      - series: pqtrust_anchoring_duration_seconds_bucket{channel="main", le="10.0"}
        values: 0+100x30
      - series: pqtrust_anchoring_duration_seconds_bucket{channel="main", le="25.0"}
        values: 0+100x30
      - series: pqtrust_anchoring_duration_seconds_bucket{channel="main", le="+Inf"}
        values: 0+100x30
    alert_rule_test:
      - alertname: PqtrustAnchoringSlow
        eval_time: 20m
        exp_alerts: []

  - name: PqtrustConsumerLagging fires
    interval: 1m
    input_series:
      - series: pqtrust_consumer_lag_records{job="kex-service", topic="committed"}
        values: 1500x30
    alert_rule_test:
      - alertname: PqtrustConsumerLagging
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: kex-service, topic: committed}
            exp_annotations:
              summary: "kex-service is over 1,000 events behind on committed"
              runbook: docs/operating/runbook.md#pqtrustconsumerlagging
  - name: PqtrustConsumerLagging is quiet when it catches up with a burst
    interval: 1m
    input_series:
      - series: pqtrust_consumer_lag_records{job="kex-service", topic="committed"}
        values: 0x14 5000x3 0x12
    alert_rule_test:
      - alertname: PqtrustConsumerLagging
        eval_time: 20m
        exp_alerts: []

  - name: PqtrustLedgerDown fires
    interval: 1m
    input_series:
      - series: pqtrust_ledger_up{channel="main", instance="a"}
        values: 0x30
      - series: pqtrust_ledger_up{channel="main", instance="b"}
        values: 0x30
    alert_rule_test:
      - alertname: PqtrustLedgerDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, channel: main}
            exp_annotations:
              summary: "No adapter can use channel main"
              runbook: docs/operating/runbook.md#pqtrustledgerdown
  - name: PqtrustLedgerDown is quiet when one adapter of two can
    interval: 1m
    input_series:
      - series: pqtrust_ledger_up{channel="main", instance="a"}
        values: 0x30
      - series: pqtrust_ledger_up{channel="main", instance="b"}
        values: 1x30
    alert_rule_test:
      - alertname: PqtrustLedgerDown
        eval_time: 20m
        exp_alerts: []

  - name: PqtrustFabricCertificateExpiring fires while one replica has not taken the renewed certificate
    interval: 1m
    input_series:
      # A test's clock starts at 0, so these are 13 days and a year away.
      - series: pqtrust_ledger_credential_expiry_timestamp_seconds{credential="identity", pod="a"}
        values: 1123200x30
      - series: pqtrust_ledger_credential_expiry_timestamp_seconds{credential="identity", pod="b"}
        values: 31536000x30
      - series: pqtrust_ledger_credential_expiry_timestamp_seconds{credential="tls", pod="a"}
        values: 31536000x30
    alert_rule_test:
      - alertname: PqtrustFabricCertificateExpiring
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, credential: identity}
            exp_annotations:
              summary: "The adapter's Fabric identity certificate has under 14 days left"
              runbook: docs/operating/runbook.md#pqtrustfabriccertificateexpiring
  - name: PqtrustFabricCertificateExpiring is quiet with 15 days left, and for a certificate that is not used
    interval: 1m
    input_series:
      - series: pqtrust_ledger_credential_expiry_timestamp_seconds{credential="identity"}
        values: 1296000x30
      - series: pqtrust_ledger_credential_expiry_timestamp_seconds{credential="tls"}
        values: 0x30
    alert_rule_test:
      - alertname: PqtrustFabricCertificateExpiring
        eval_time: 20m
        exp_alerts: []

  - name: PqtrustLedgerErrors fires
    interval: 1m
    input_series:
      - series: pqtrust_ledger_failures_total{channel="main", stage="endorse"}
        values: 0+3x30
      - series: pqtrust_ledger_failures_total{channel="main", stage="conflict"}
        values: 0+3x30
    alert_rule_test:
      - alertname: PqtrustLedgerErrors
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, channel: main, stage: endorse}
            exp_annotations:
              summary: "Transactions on channel main keep failing at endorse"
              runbook: docs/operating/runbook.md#pqtrustledgererrors
  - name: PqtrustLedgerErrors is quiet when there are conflicts, and one brief failure
    interval: 1m
    input_series:
      - series: pqtrust_ledger_failures_total{channel="main", stage="endorse"}
        values: 0x14 2x15
      - series: pqtrust_ledger_failures_total{channel="main", stage="conflict"}
        values: 0+3x30
    alert_rule_test:
      - alertname: PqtrustLedgerErrors
        eval_time: 20m
        exp_alerts: []

  - name: PqtrustChaincodeMismatch fires
    interval: 1m
    input_series:
      - series: pqtrust_ledger_chaincode_mismatch{channel="main", chaincode="pqca"}
        values: 0x19 1x10
    alert_rule_test:
      - alertname: PqtrustChaincodeMismatch
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, channel: main, chaincode: pqca}
            exp_annotations:
              summary: "pqca on channel main differs from its pin"
              runbook: docs/operating/runbook.md#pqtrustchaincodemismatch
  - name: PqtrustChaincodeMismatch is quiet when it is as pinned
    interval: 1m
    input_series:
      - series: pqtrust_ledger_chaincode_mismatch{channel="main", chaincode="pqca"}
        values: 0x30
    alert_rule_test:
      - alertname: PqtrustChaincodeMismatch
        eval_time: 20m
        exp_alerts: []

  - name: PqtrustRecordsRejected fires
    interval: 1m
    input_series:
      - series: pqtrust_ledger_verdicts_total{channel="main", contract="pqca", verdict="rejected"}
        values: 0x14 1x15
      - series: pqtrust_ledger_verdicts_total{channel="main", contract="pquser", verdict="rejected"}
        values: 0+1x30
    alert_rule_test:
      - alertname: PqtrustRecordsRejected
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, channel: main}
            exp_annotations:
              summary: "Channel main has rejected a record of the CA's"
              runbook: docs/operating/runbook.md#pqtrustrecordsrejected
  - name: PqtrustRecordsRejected is quiet when only envelopes are rejected
    interval: 1m
    input_series:
      - series: pqtrust_ledger_verdicts_total{channel="main", contract="pqca", verdict="rejected"}
        values: 0x30
      - series: pqtrust_ledger_verdicts_total{channel="main", contract="pquser", verdict="rejected"}
        values: 0+1x30
    alert_rule_test:
      - alertname: PqtrustRecordsRejected
        eval_time: 20m
        exp_alerts: []

  - name: PqtrustUnverifiableRecord fires
    interval: 1m
    input_series:
      - series: pqtrust_projection_ignored_total{job="kex-service"}
        values: 0x14 1x15
    alert_rule_test:
      - alertname: PqtrustUnverifiableRecord
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, job: kex-service}
            exp_annotations:
              summary: "The ledger holds a record that failed kex-service's verification"
              runbook: docs/operating/runbook.md#pqtrustunverifiablerecord
  - name: PqtrustUnverifiableRecord is quiet when there has been none lately
    interval: 1m
    input_series:
      - series: pqtrust_projection_ignored_total{job="kex-service"}
        values: 1x30
    alert_rule_test:
      - alertname: PqtrustUnverifiableRecord
        eval_time: 20m
        exp_alerts: []
