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

    private final World world;
    private final FakePullRequest pullRequest;
    private final Queue<Script> scripts = new ConcurrentLinkedQueue<>();
    private volatile IntFunction<Script> afterwards = number -> Script.clean();
    private volatile Duration delay = Duration.ofMillis(50);
    private volatile boolean reviewsOnPush;
    private volatile @Nullable Pending pending;

    FakeCopilot(World world, FakePullRequest pullRequest) {
        this.world = world;
        this.pullRequest = pullRequest;
    }

    public void will(Script... next) {
        scripts.addAll(List.of(next));
    }

    /** What it does once the scripts have run out, given the number of the review. */
    public void willAlways(IntFunction<Script> script) {
        afterwards = script;
    }

    public void takes(Duration time) {
        delay = time;
    }

    /** A ruleset that starts a review on every push. */
    public void reviewOnPush() {
        reviewsOnPush = true;
    }

    /** Somebody asks for a review in the browser. It stays pending until {@link #submit}. */
    public void isAskedByAPerson() {
        pending = new Pending(pullRequest.head(), "BALANCED", true, world.lag().now());
        pullRequest.touch();
    }

    /** Submits a review now: of the commit that it was asked for, or else of the head. */
    public void submit(Script.Review script) {
        synchronized (world) {
            Pending asked = requireNonNullElse(
                    pending,
                    new Pending(
                            pullRequest.head(), "BALANCED", false, world.lag().now()));
            pending = null;
            String body = script.body() != null ? script.body() : overview(script.inline());
            pullRequest.addThreads(
                    pullRequest.addReview(Account.COPILOT, body, asked.commit(), asked.effort(), false),
                    script.inline());
        }
    }

    public long reviews() {
        return pullRequest.reviews().stream()
                .filter(review -> review.content().author().equals(Account.COPILOT))
                .count();
    }

    /** How often the API was asked for a review, refusals included. */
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
        return now != null && now.listed() && world.lag().shows(now.askedAt());
    }

    void pushed() {
        if (reviewsOnPush) {
            request(null);
        }
    }

    /** The {@code failureReason}, if it is refused. */
    @Nullable
    String request(@Nullable String effort) {
        if (isListed()) {
            return "REQUEST_CONFLICT";
        }
        Script script = requireNonNullElseGet(scripts.poll(), () -> afterwards.apply((int) reviews() + 1));
        if (script instanceof Script.Refusal refusal) {
            return refusal.reason();
        }
        pending = new Pending(
                pullRequest.head(),
                requireNonNullElse(effort, "BALANCED"),
                !script.equals(new Script.Silence(false)),
                world.lag().now());
        pullRequest.announce("review_requested");
        if (script instanceof Script.Review review) {
            var unused = world.timer().schedule(() -> submit(review), delay.toMillis(), TimeUnit.MILLISECONDS);
        }
        return null;
    }

    /** The count includes the threads that earlier reviews left open, as Copilot's does. */
    private String overview(List<InlineComment> inline) {
        long open = inline.size()
                + pullRequest.threads().stream()
                        .filter(thread -> !thread.isResolved()
                                && thread.review().content().author().equals(Account.COPILOT))
                        .count();
        String status = open == 0
                ? "### 🟢 Approval recommended\n\nNothing stands out.\n\n**No open issues** 🎉"
                : "### 🟡 Changes recommended\n\nSome points are open.\n\n<details open>\n<summary><strong>%d open issue%s</strong></summary>\n</details>"
                        .formatted(open, open == 1 ? "" : "s");
        return "<!-- ccr-overview-v2 -->\n\n" + status + "\n";
    }
}
