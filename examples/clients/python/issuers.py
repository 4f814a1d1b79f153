"""Asks ca-service for each issuer that the arguments name, with the stubs that protoc wrote."""

import os
import sys

import grpc
from pqtrust.ca.v1 import issuer_pb2, issuer_pb2_grpc

# A dev stack listens on loopback without TLS. Anywhere else, open a grpc.secure_channel.
with grpc.insecure_channel(os.environ["PQTRUST_CA_GRPC"]) as channel:
    issuers = issuer_pb2_grpc.IssuerServiceStub(channel)
    token = [("authorization", "Bearer " + os.environ["PQTRUST_TOKEN"])]
    for name in sys.argv[1:]:
        try:
            issuer = issuers.GetIssuer(issuer_pb2.GetIssuerRequest(name=name), metadata=token, timeout=30)
            print(issuer.name, "signs with", issuer.certificate.algorithm)
        except grpc.RpcError as failure:
            code = dict(failure.trailing_metadata()).get("pqtrust-problem-code")
            if code is None:
                raise
            print(name, "is refused:", code)
