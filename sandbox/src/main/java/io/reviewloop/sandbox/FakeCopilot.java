package io.reviewloop.sandbox;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Copilot as the reviewer of one pull request. It follows its scripts in order, and then finds nothing. */
public final class FakeCopilot {
    private record Pending(String commit, String effort, boolean listed, Instant askedAt) {}

    private final SandboxState sandboxState;
    private final FakePullRequest pullRequest;
    private final Queue<CopilotScript> scripts = new ConcurrentLinkedQueue<>();
    private volatile IntFunction<CopilotScript> defaultScript = number -> CopilotScript.clean();
    private volatile Duration delay = Duration.ofMillis(50);
    private volatile boolean reviewsOnPush;
    private volatile @Nullable Pending pending;

    FakeCopilot(SandboxState sandboxState, FakePullRequest pullRequest) {
        this.sandboxState = sandboxState;
        this.pullRequest = pullRequest;
    }

    public void will(CopilotScript... next) {
        scripts.addAll(List.of(next));
    }

    /** Sets what Copilot does after the scripts have run out, given the number of the review. */
    public void willAlways(IntFunction<CopilotScript> script) {
        defaultScript = script;
    }

    public void takes(Duration time) {
        delay = time;
    }

    /** Simulates a ruleset that starts a review on every push. */
    public void reviewOnPush() {
        reviewsOnPush = true;
    }

    /** A person requests a review in the browser. It stays pending until {@link #submit}. */
    public void isAskedByAPerson() {
        pending = new Pending(
                pullRequest.head(), "BALANCED", true, sandboxState.lag().now());
        pullRequest.touch();
    }

    /** Submits a review now, of the commit that was requested or else of the head. */
    public void submit(CopilotScript.Review script) {
        synchronized (sandboxState) {
            Pending asked = requireNonNullElse(
                    pending,
                    new Pending(
                            pullRequest.head(),
                            "BALANCED",
                            false,
                            sandboxState.lag().now()));
            pending = null;
            String body = script.body() != null ? script.body() : overview(script.inline());
            pullRequest.addThreads(
                    pullRequest.addReview(FakeAccount.COPILOT, body, asked.commit(), asked.effort(), false),
                    script.inline());
        }
    }

    public long reviews() {
        return pullRequest.reviews().stream()
                .filter(review -> review.content().author().equals(FakeAccount.COPILOT))
                .count();
    }

    /** How often a review was requested through the API, including rejected requests. */
    public long requests() {
        return pullRequest.mutations().stream()
                .filter(name -> name.startsWith("request"))
                .count();
    }

    boolean isListed() {
        Pending now = pending;
        return now != null && now.listed();
    }

    boolean showsAsListed() {
        Pending now = pending;
        return now != null && now.listed() && sandboxState.lag().isVisible(now.askedAt());
    }

    void onPush() {
        if (reviewsOnPush) {
            request(null);
        }
    }

    /** Returns the {@code failureReason} if the request is rejected, and otherwise null. */
    @Nullable
    String request(@Nullable String effort) {
        if (isListed()) {
            return "REQUEST_CONFLICT";
        }
        CopilotScript script = requireNonNullElseGet(scripts.poll(), () -> defaultScript.apply((int) reviews() + 1));
        if (script instanceof CopilotScript.Rejection rejection) {
            return rejection.reason();
        }
        pending = new Pending(
                pullRequest.head(),
                requireNonNullElse(effort, "BALANCED"),
                !script.equals(new CopilotScript.Silence(false)),
                sandboxState.lag().now());
        pullRequest.sendWebhook("review_requested");
        if (script instanceof CopilotScript.Review review) {
            var unused = sandboxState.timer().schedule(() -> submit(review), delay.toMillis(), TimeUnit.MILLISECONDS);
        }
        return null;
    }

    /** The count includes the threads that earlier reviews left open, as Copilot's does. */
    private String overview(List<InlineComment> inline) {
        long open = inline.size()
                + pullRequest.threads().stream()
                        .filter(thread -> !thread.isResolved()
                                && thread.review().content().author().equals(FakeAccount.COPILOT))
                        .count();
        String status = open == 0
                ? "### 🟢 Approval recommended\n\nNothing stands out.\n\n**No open issues** 🎉"
                : "### 🟡 Changes recommended\n\nSome points are open.\n\n<details open>\n<summary><strong>%d open issue%s</strong></summary>\n</details>"
                        .formatted(open, open == 1 ? "" : "s");
        return "<!-- ccr-overview-v2 -->\n\n" + status + "\n";
    }
}
