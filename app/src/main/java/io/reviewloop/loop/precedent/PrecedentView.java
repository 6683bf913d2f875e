package io.reviewloop.loop.precedent;

import io.reviewloop.review.Precedent;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A precedent as the API shows it.
 *
 * @param suggestedInstruction a line for the reviewer's instructions, on the newest of three or more that are alike
 */
public record PrecedentView(
        long id,
        String repository,
        long loopId,
        long findingId,
        Precedent.Kind kind,
        String path,
        String comment,
        String url,
        @Nullable String person,
        String reason,
        Instant createdAt,
        @Nullable String suggestedInstruction) {
    public static PrecedentView of(Precedent precedent, @Nullable String suggestedInstruction) {
        return new PrecedentView(
                precedent.id(),
                precedent.repository(),
                precedent.loopId(),
                precedent.findingId(),
                precedent.kind(),
                precedent.path(),
                precedent.comment(),
                precedent.url(),
                precedent.person().isEmpty() ? null : precedent.person(),
                precedent.reason(),
                precedent.createdAt(),
                suggestedInstruction);
    }
}
