General:
  ListenAddress: 127.0.0.1
  ListenPort: ${port}
  LocalMSPID: OrdererMSP
  LocalMSPDir: ${msp}
  BootstrapMethod: none
  TLS:
    Enabled: true
    Certificate: ${certificate}
    PrivateKey: ${key}
    RootCAs:
      - ${root}
  Cluster:
    ClientCertificate: ${certificate}
    ClientPrivateKey: ${key}

FileLedger:
  Location: data/ledger
Consensus:
  WALDir: data/raft/log
  SnapDir: data/raft/snapshots

ChannelParticipation: {Enabled: true, MaxRequestBodySize: 1 MB}
Admin:
  ListenAddress: ${admin}
  TLS: &mutual
    Enabled: true
    Certificate: ${certificate}
    PrivateKey: ${key}
    ClientAuthRequired: true
    ClientRootCAs:
      - ${root}
Operations:
  ListenAddress: ${operations}
  TLS: *mutual
Metrics: {Provider: disabled}
