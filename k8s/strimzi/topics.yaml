# All that the services need of Kafka. Each user's password appears in the Secret of its name.
# Only ledger-adapter may say what the ledger has committed, and no service may join another's consumer group.
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: pqtrust.records
  labels: {strimzi.io/cluster: pqtrust}
spec:
  partitions: 4
  replicas: 3
  config: {retention.ms: 86400000}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: pqtrust.committed
  labels: {strimzi.io/cluster: pqtrust}
spec:
  partitions: 4
  replicas: 3
  config: {retention.ms: 86400000}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: pqtrust.replays
  labels: {strimzi.io/cluster: pqtrust}
spec:
  partitions: 1
  replicas: 3
  config: {retention.ms: 86400000}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: pqtrust-ca-service
  labels: {strimzi.io/cluster: pqtrust}
spec:
  authentication: {type: scram-sha-512}
  authorization:
    type: simple
    acls:
      - resource: {type: topic, name: pqtrust.records}
        operations: [Write]
      - resource: {type: topic, name: pqtrust.committed}
        operations: [Read]
      - resource: {type: topic, name: pqtrust.replays}
        operations: [Write]
      - resource: {type: group, name: pqtrust.committed.ca-service}
        operations: [Read]
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: pqtrust-kex-service
  labels: {strimzi.io/cluster: pqtrust}
spec:
  authentication: {type: scram-sha-512}
  authorization:
    type: simple
    acls:
      - resource: {type: topic, name: pqtrust.records}
        operations: [Read, Write]
      - resource: {type: topic, name: pqtrust.committed}
        operations: [Read]
      - resource: {type: topic, name: pqtrust.replays}
        operations: [Write]
      - resource: {type: group, name: pqtrust.records.kex-service}
        operations: [Read]
      - resource: {type: group, name: pqtrust.committed.kex-service}
        operations: [Read]
      - resource: {type: group, name: pqtrust.committed.kex-service.statuses}
        operations: [Read]
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: pqtrust-ledger-adapter
  labels: {strimzi.io/cluster: pqtrust}
spec:
  authentication: {type: scram-sha-512}
  authorization:
    type: simple
    acls:
      - resource: {type: topic, name: pqtrust.records}
        operations: [Read]
      - resource: {type: topic, name: pqtrust.committed}
        operations: [Write]
      - resource: {type: topic, name: pqtrust.replays}
        operations: [Read]
      - resource: {type: group, name: pqtrust.records.ledger-adapter}
        operations: [Read]
      - resource: {type: group, name: pqtrust.replays.ledger-adapter}
        operations: [Read]
