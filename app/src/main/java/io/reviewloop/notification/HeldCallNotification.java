package io.reviewloop.notification;

import io.reviewloop.guard.GuardDenial;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Notification;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A {@link Notification} that also names a held call. {@code loop} is null for a call from a person's own CLI. */
public record HeldCallNotification(
        UUID id, String type, @Nullable LoopView loop, Call call) {
    /** Omits the arguments, which a channel's readers may not see. {@code limitReached} mutes further calls. */
    public record Call(
            String id,
            String rule,
            String reason,
            String tool,
            String worker,
            @Nullable String repository,
            boolean limitReached) {}

    public static HeldCallNotification of(UUID id, @Nullable LoopView loop, GuardDenial held, boolean limitReached) {
        var call = new Call(
                held.id(), held.rule(), held.reason(), held.tool(), held.worker(), held.repository(), limitReached);
        return new HeldCallNotification(id, Notification.Type.CALL_HELD.wireName(), loop, call);
    }
}
