package io.pqtrust.adapter.ledger;

import com.google.protobuf.ByteString;

/**
 * A block with its place in the hash chain.
 *
 * @param intact whether its transactions are the ones that its hash covers
 */
public record HashedBlock(Block block, ByteString hash, ByteString previousHash, boolean intact) {}
