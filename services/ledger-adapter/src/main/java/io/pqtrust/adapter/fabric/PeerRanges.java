package io.pqtrust.adapter.fabric;

import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The blocks of a channel at each peer that answered. */
record PeerRanges(String channel, Map<Peer, BlockRange> byPeer) {
    /**
     * Describes the blocks from this number on that all these peers lack because they joined from a snapshot, and how
     * to get them.
     */
    Optional<String> missingFrom(long block) {
        long next = block;
        for (BlockRange range : byPeer.values().stream()
                .sorted(Comparator.comparingLong(BlockRange::first))
                .toList()) {
            if (range.first() > next) {
                return Optional.of(("blocks %d to %d of %s are on no peer that answers (%s); add to %s a peer of this"
                                + " organisation that joined the channel from its genesis block")
                        .formatted(next, range.first() - 1, channel, this, FabricSettings.PEER));
            }
            next = Math.max(next, range.height());
        }
        return Optional.empty();
    }

    @Override
    public String toString() {
        return byPeer.entrySet().stream()
                .map(entry -> entry.getKey().address() + " " + entry.getValue())
                .sorted()
                .collect(Collectors.joining("; "));
    }
}
