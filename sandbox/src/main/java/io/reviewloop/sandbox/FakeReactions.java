package io.reviewloop.sandbox;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The bots' reactions to one pull request or comment. */
final class FakeReactions {
    record Reaction(FakeAccount account, String content, Instant createdAt) {}

    private final SandboxState sandboxState;
    private final List<Reaction> reactions = new CopyOnWriteArrayList<>();

    FakeReactions(SandboxState sandboxState) {
        this.sandboxState = sandboxState;
    }

    /** Replaces the account's reaction, or removes it if {@code content} is null. */
    void set(FakeAccount account, @Nullable String content) {
        reactions.removeIf(reaction -> reaction.account().equals(account));
        if (content != null) {
            reactions.add(new Reaction(account, content, sandboxState.now()));
        }
    }

    List<Reaction> all() {
        return List.copyOf(reactions);
    }
}
