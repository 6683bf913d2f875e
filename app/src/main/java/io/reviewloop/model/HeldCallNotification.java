package io.reviewloop.model;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A {@link Notification} that also names a held call. A call of a person's own CLI has no loop. */
public record HeldCallNotification(
        UUID id, String type, @Nullable LoopView loop, Call call) {
    /**
     * It leaves the arguments out, since a channel can have readers who may not see the call.
     *
     * @param limitReached whether further held calls of that loop or caller go unannounced for now
     */
    public record Call(
            String id,
            String rule,
            String reason,
            String tool,
            String worker,
            @Nullable String repository,
            boolean limitReached) {}

    public static HeldCallNotification of(UUID id, @Nullable LoopView loop, Refusal held, boolean limitReached) {
        return new HeldCallNotification(
                id,
                Notification.Type.CALL_HELD.wireName(),
                loop,
                new Call(
                        held.id(),
                        held.rule(),
                        held.reason(),
                        held.tool(),
                        held.worker(),
                        held.repository(),
                        limitReached));
    }
}
