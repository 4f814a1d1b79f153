package io.pqtrust.ca.store;

import com.google.protobuf.ByteString;
import io.pqtrust.api.record.v1.Status;

/** A status record, with the id by which its anchor is found. */
public record StoredStatus(Status status, ByteString recordId) {}
