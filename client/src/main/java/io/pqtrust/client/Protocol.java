package io.pqtrust.client;

/** How the SDK reaches the services. Every operation works alike over both. */
public enum Protocol {
    REST,
    GRPC
}
