package io.reviewloop.loop;

import io.reviewloop.ledger.Store;
import io.reviewloop.model.Action;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Intent;
import io.reviewloop.model.Problem;
import io.reviewloop.rules.Rules;
import io.reviewloop.text.Replies;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Writes in review threads. */
@Component
record Replying(Writes writes, Store store, Clock clock) {
    void reply(Context context, List<Finding> findings) {
        for (Finding finding : findings) {
            String thread = finding.remark().key();
            String body = Replies.to(finding, context.ledger(), context.rules());
            Optional<String> visible = writes.mutate(
                    context.loop(),
                    Intent.Kind.REPLY,
                    thread,
                    github -> github.reply(thread, body),
                    url -> url.ifPresent(posted -> store.findings().markAnswered(finding, posted, clock.instant())));
            if (visible.isEmpty()) {
                throw Problem.invalid(Rules.DRAFT_REVIEW);
            }
        }
    }

    void resolve(Context context, List<Finding> findings) {
        for (Finding finding : findings) {
            String thread = finding.remark().key();
            writes.mutate(
                    context.loop(),
                    Intent.Kind.RESOLVE,
                    thread,
                    github -> {
                        github.resolve(thread, finding.is(Action.FIX));
                        return finding.id();
                    },
                    id -> store.findings().markResolved(id, clock.instant()));
        }
    }
}
