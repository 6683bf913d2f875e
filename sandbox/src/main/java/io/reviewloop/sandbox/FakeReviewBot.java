package io.reviewloop.sandbox;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A review bot on one pull request, which a comment can request. It follows its scripts in order, and then finds
 * nothing. A subclass writes one vendor's markup, around prose that is our own.
 */
public abstract class FakeReviewBot extends FakeBot {
    private static final String NO_COMMIT = "0".repeat(40);

    private final Pattern command;
    private final Queue<BotScript> scripts = new ConcurrentLinkedQueue<>();
    private final List<Instant> reviewTimes = new ArrayList<>();
    private final AtomicInteger requests = new AtomicInteger();
    private volatile IntFunction<BotScript> defaultScript = number -> BotScript.clean();
    private volatile Duration delay = Duration.ofMillis(50);
    private volatile boolean reviewsOnPush;
    private volatile boolean ignoresBots = true;
    private volatile int allowance = Integer.MAX_VALUE;
    private volatile Duration window = Duration.ZERO;
    private volatile @Nullable String pendingCommit;
    private volatile String lastReviewed = NO_COMMIT;
    private volatile @Nullable FakeIssueComment summary;

    FakeReviewBot(SandboxState sandboxState, FakePullRequest pullRequest, String login, String command) {
        super(sandboxState, pullRequest, login);
        this.command = Pattern.compile(command, Pattern.CASE_INSENSITIVE);
    }

    public void will(BotScript... next) {
        scripts.addAll(List.of(next));
    }

    /** Sets what the bot does after the scripts have run out, given the number of the review. */
    public void willAlways(IntFunction<BotScript> script) {
        defaultScript = script;
    }

    public void takes(Duration time) {
        delay = time;
    }

    /** The bot starts by itself on every later push. {@link #start} does so for the present head. */
    public void reviewOnPush() {
        reviewsOnPush = true;
    }

    /** By default a request from a bot's account, such as a GitHub App's, is ignored, as the real bots have done. */
    public void obeyBotAccounts() {
        ignoresBots = false;
    }

    /** Sets a quota, measured by the sandbox's clock. A start beyond it gets a notice, and uses no script. */
    public void allows(int reviews, Duration per) {
        allowance = reviews;
        window = per;
    }

    /** How many comments have requested a review, including those that the bot ignored. */
    public int requests() {
        return requests.get();
    }

    /** How many reviews the bot has finished, clean ones included. */
    public int reviews() {
        synchronized (sandboxState) {
            return reviewTimes.size();
        }
    }

    /** Starts on the head without a request, as when a pull request is opened. */
    public void start() {
        synchronized (sandboxState) {
            BotScript script = nextScript();
            if (script instanceof BotScript.Silence) {
                return;
            }
            String commit = pullRequest.head();
            pendingCommit = commit;
            showRunning(commit);
            if (!(script instanceof BotScript.Hang)) {
                var unused = sandboxState
                        .timer()
                        .schedule(() -> finish(commit, script), delay.toMillis(), TimeUnit.MILLISECONDS);
            }
        }
    }

    /** Reports now, on the commit that the bot is reviewing or else on the head. */
    public void finish(BotScript script) {
        finish(requireNonNullElse(pendingCommit, pullRequest.head()), script);
    }

    private BotScript nextScript() {
        Instant now = sandboxState.now();
        List<Instant> counted = reviewTimes.stream()
                .filter(time -> time.plus(window).isAfter(now))
                .toList();
        if (counted.size() >= allowance) {
            return new BotScript.Limited(
                    counted.isEmpty()
                            ? window
                            : Duration.between(now, counted.get(0).plus(window)));
        }
        return requireNonNullElseGet(scripts.poll(), () -> defaultScript.apply(reviewTimes.size() + 1));
    }

    private void finish(String commit, BotScript script) {
        synchronized (sandboxState) {
            if (commit.equals(pendingCommit)) {
                pendingCommit = null;
            }
            if (script instanceof BotScript.Review review) {
                showReview(commit, review);
                reviewTimes.add(sandboxState.now());
                lastReviewed = commit;
            } else if (script instanceof BotScript.Limited limited) {
                showLimit(commit, limited.remaining());
            } else if (script instanceof BotScript.Skipped) {
                showSkip(commit);
            } else if (script instanceof BotScript.Failure) {
                showFailure(commit);
            } else if (script instanceof BotScript.LaggingCommit) {
                showLaggingResult(commit);
            } else if (script instanceof BotScript.UnknownFormat) {
                showGreen(commit);
                submit(commit, unknownBody(), List.of());
            } else if (script instanceof BotScript.GreenWithoutReview) {
                showGreen(commit);
            }
        }
    }

    /** The command is obeyed anywhere in a comment, even in a code block. */
    @Override
    void onComment(FakeIssueComment comment) {
        if (comment.author().equals(account())
                || !command.matcher(comment.body()).find()) {
            return;
        }
        requests.incrementAndGet();
        if (!ignoresBots || comment.author().kind() != FakeAccount.Kind.BOT) {
            onRequest(comment);
        }
    }

    void onRequest(FakeIssueComment request) {
        start();
    }

    @Override
    void onPush() {
        if (reviewsOnPush) {
            start();
        }
    }

    abstract void showRunning(String commit);

    abstract void showReview(String commit, BotScript.Review review);

    abstract void showLimit(String commit, @Nullable Duration remaining);

    abstract void showSkip(String commit);

    abstract void showFailure(String commit);

    abstract void showGreen(String commit);

    abstract void showLaggingResult(String commit);

    String unknownBody() {
        return "## Assessment\n\nAll is well, apart from the points below.";
    }

    String lastReviewed() {
        return lastReviewed;
    }

    boolean isHead(String commit) {
        return commit.equals(pullRequest.head());
    }

    void submit(String commit, String body, List<InlineComment> inline) {
        pullRequest.addThreads(pullRequest.addReview(account(), body, commit, null, false), inline);
    }

    /** The bot has one summary comment, which it edits in place. */
    void writeSummary(String body) {
        FakeIssueComment existing = summary;
        if (existing == null) {
            summary = pullRequest.comment(account(), body);
        } else {
            existing.edit(account(), body);
        }
    }

    /** Picks the vendor's word for the comment's severity, which is medium unless it has one. */
    static String level(InlineComment comment, String high, String medium, String low) {
        return switch (requireNonNullElse(comment.severity(), "MEDIUM")) {
            case "HIGH" -> high;
            case "LOW" -> low;
            default -> medium;
        };
    }

    /** GitHub has a field for the severity of Copilot's comments only, so the others state it in their text. */
    static InlineComment withBody(InlineComment comment, String body) {
        return new InlineComment(comment.path(), comment.firstLine(), comment.lastLine(), body, comment.place(), null);
    }
}
