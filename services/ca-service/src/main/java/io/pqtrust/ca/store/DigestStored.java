package io.pqtrust.ca.store;

/** Published, in its transaction, when a certificate is stored that a digest batch has yet to cover. */
public record DigestStored() {}
