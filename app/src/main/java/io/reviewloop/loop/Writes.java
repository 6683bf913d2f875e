package io.reviewloop.loop;

import io.reviewloop.github.GitHubException;
import io.reviewloop.github.GitHubs;
import io.reviewloop.github.Mutations;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.Deed;
import io.reviewloop.model.Intent;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Mode;
import io.reviewloop.workspace.GitException;
import io.reviewloop.workspace.Remote;
import java.time.Clock;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The one way to write to GitHub: record the intent, act, record the outcome. */
@Component
class Writes {
    enum Stage {
        SENDING("sending"),
        DONE("done"),
        REFUSED("refused"),
        LATE("not sent, as its deadline had passed"),
        UNANSWERED("no answer; it may have taken effect");

        private final String inTheRecord;

        Stage(String inTheRecord) {
            this.inTheRecord = inTheRecord;
        }
    }

    private final GitHubs githubs;
    private final Store store;
    private final WorkSlots slots;
    private final Clock clock;

    Writes(GitHubs githubs, Store store, WorkSlots slots, Clock clock) {
        this.slots = slots;
        this.githubs = githubs;
        this.store = store;
        this.clock = clock;
    }

    /** The intent is recorded after the wait for a turn, so that a pause during that wait still stops the write. */
    <T> T mutate(Loop loop, Intent.Kind kind, String subject, Function<Mutations, T> mutation, Consumer<T> outcome) {
        return githubs.of(loop.ref())
                .write(
                        loop.ref(),
                        mutations -> perform(
                                loop,
                                kind,
                                subject,
                                mutations.inFlightUntil(),
                                () -> mutation.apply(mutations),
                                outcome));
    }

    /** For a push, which needs no deadline: it lands only while the branch is where the pass saw it. */
    <T> T perform(Loop loop, Intent.Kind kind, String subject, Supplier<T> write, Consumer<T> outcome) {
        return perform(loop, kind, subject, null, write, outcome);
    }

    private <T> T perform(
            Loop loop,
            Intent.Kind kind,
            String subject,
            @Nullable Instant inFlightUntil,
            Supplier<T> write,
            Consumer<T> outcome) {
        if (loop.options().mode() == Mode.DRY_RUN) {
            throw new IllegalStateException("A dry run was about to write: " + kind);
        }
        slots.checkNotStopping();
        long intent = store.fencedGet(loop, () -> {
            note(loop, kind, subject, Stage.SENDING);
            return store.intents().add(loop.id(), new Intent(kind, clock.instant(), inFlightUntil), subject);
        });
        T result;
        try {
            result = write.get();
        } catch (GitHubException e) {
            store.transactions().executeWithoutResult(transaction -> {
                if (e.mayHaveTakenEffect()) {
                    store.intents().markUnanswered(intent);
                    note(loop, kind, subject, Stage.UNANSWERED);
                } else {
                    store.intents().settle(intent);
                    note(loop, kind, subject, e.kind() == GitHubException.Kind.PACED ? Stage.LATE : Stage.REFUSED);
                }
            });
            throw e;
        } catch (GitException e) {
            note(loop, kind, subject, e.kind() == GitException.Kind.UNAUTHORIZED ? Stage.REFUSED : Stage.UNANSWERED);
            throw e;
        }
        // Not fenced: the write has happened, whoever holds the loop now.
        return store.inTransaction(() -> {
            store.loops().lock(loop.id());
            outcome.accept(result);
            store.intents().markDone(intent);
            note(
                    loop,
                    kind,
                    subject,
                    result instanceof Remote.Push && !(result instanceof Remote.Push.Landed)
                            ? Stage.REFUSED
                            : Stage.DONE);
            return result;
        });
    }

    private void note(Loop loop, Intent.Kind kind, String subject, Stage stage) {
        Meters.wrote(kind, stage);
        String what = switch (kind) {
            case REQUEST -> "Review request";
            case PUSH -> "Push";
            case REPLY -> "Reply";
            case RESOLVE -> "Resolving a thread";
            case STATUS -> "Status comment";
            case REOPEN -> "Reopening a thread";
            case REWORD -> "Edit of the description";
            case REACT -> "Reaction to a command";
            case REFUSE -> "Refusal of a command";
            case RERUN -> "Re-run of a check";
        };
        store.journal()
                .add(
                        loop.id(),
                        Deed.write("%s: %s.".formatted(what, stage.inTheRecord)).with("subject", subject));
    }
}
