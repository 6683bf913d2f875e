package io.reviewloop.loop;

import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubException;
import io.reviewloop.github.Mutations;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.Intent;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Mode;
import java.time.Clock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** The one way to write to GitHub: record the intent, act, record the outcome. */
@Component
class Writes {
    private final GitHub github;
    private final Store store;
    private final Clock clock;

    Writes(GitHub github, Store store, Clock clock) {
        this.github = github;
        this.store = store;
        this.clock = clock;
    }

    /** The intent is recorded after the wait for a turn, so that a pause during that wait still stops the write. */
    <T> T mutate(Loop loop, Intent.Kind kind, String subject, Function<Mutations, T> mutation, Consumer<T> outcome) {
        return github.write(mutations -> perform(loop, kind, subject, () -> mutation.apply(mutations), outcome));
    }

    <T> T perform(Loop loop, Intent.Kind kind, String subject, Supplier<T> write, Consumer<T> outcome) {
        if (loop.options().mode() == Mode.DRY_RUN) {
            throw new IllegalStateException("A dry run was about to write: " + kind);
        }
        long intent =
                store.fencedGet(loop, () -> store.intents().add(loop.id(), new Intent(kind, clock.instant()), subject));
        T result;
        try {
            result = write.get();
        } catch (GitHubException e) {
            if (!e.mayHaveTakenEffect()) {
                store.intents().settle(intent);
            }
            throw e;
        }
        // Not fenced: the write has happened, whoever holds the loop now.
        return store.inTransaction(() -> {
            store.loops().lock(loop.id());
            outcome.accept(result);
            store.intents().settle(intent);
            return result;
        });
    }
}
