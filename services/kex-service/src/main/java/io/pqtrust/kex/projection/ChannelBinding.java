package io.pqtrust.kex.projection;

import io.pqtrust.kit.StartupException;
import io.pqtrust.kit.messaging.Channels;
import io.pqtrust.kit.outbox.ChannelCursors;
import org.springframework.stereotype.Component;

/** Binds this service to one channel permanently, since envelopes and revocations are ordered only within a channel. */
@Component
final class ChannelBinding {
    ChannelBinding(Channels channels, ChannelCursors cursors) {
        if (channels.all().size() > 1) {
            throw new StartupException(
                    "kex-service follows one channel, not " + channels.all() + ".",
                    "Set PQTRUST_CHANNELS to one, and run another kex-service with its own database for each of the others.");
        }
        for (String followed : cursors.followed()) {
            if (!followed.equals(channels.first())) {
                throw new StartupException(
                        "This database holds the directory and inboxes of channel " + followed + ", not of "
                                + channels.first() + ".",
                        "Set PQTRUST_CHANNELS to " + followed + ", or give this service a new database.");
            }
        }
    }
}
