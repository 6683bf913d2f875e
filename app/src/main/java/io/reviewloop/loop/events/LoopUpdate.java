package io.reviewloop.loop.events;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.PullRequestTracking;
import io.reviewloop.loop.SentCommitStatus;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.worker.Recap;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The working copy of a stored loop that events edit. The database and the simulation share the pure {@link #apply}.
 * Events do not change the loop's status, its approved proposals, its open intent or its spending.
 */
public final class LoopUpdate {

    /** The tables whose new rows need an id. */
    public enum Table {
        FINDING,
        CHANGE,
        REVIEW_REQUEST
    }

    /**
     * The loop after the events, and what has to be saved beside it.
     *
     * @param drafts the patch and the build log of each new change, by its id
     * @param decided each finding as it was after a decision that belongs in the audit record
     */
    public record Result(StoredLoop stored, Map<Long, Change.Draft> drafts, List<Finding> decided) {}

    final StoredLoop before;
    final Instant now;
    final List<StoredReview> reviews;
    final List<Recap> recaps;
    final Map<Long, ReviewRequest> requests = new LinkedHashMap<>();
    final Map<NodeId, SlashCommand.Receipt> receipts = new LinkedHashMap<>();
    final Map<Long, Change.Draft> drafts = new HashMap<>();
    private final Map<Long, Finding> findings = new LinkedHashMap<>();
    private final Map<Long, Change> changes = new LinkedHashMap<>();
    private final List<Finding> decided = new ArrayList<>();
    private final ToLongFunction<Table> ids;

    PullRequestRef ref;
    String url;
    String title;
    Loop.Options options;
    int run;
    Instant runStartedAt;

    Cause.@Nullable HandOff pushBlocker;

    @Nullable
    NodeId statusCommentId;

    @Nullable
    PullRequestTracking tracking;

    @Nullable
    CommitId inspectedHead;

    @Nullable
    SentCommitStatus commitStatus;

    private LoopUpdate(StoredLoop before, Instant now, ToLongFunction<Table> ids) {
        this.before = before;
        this.now = now;
        this.ids = ids;
        reviews = new ArrayList<>(before.reviews());
        recaps = new ArrayList<>(before.recaps());
        before.requests().forEach(request -> requests.put(request.id(), request));
        before.receipts().forEach(receipt -> receipts.put(receipt.id(), receipt));
        before.findings().forEach(finding -> findings.put(finding.id(), finding));
        before.changes().forEach(change -> changes.put(change.id(), change));
        Loop loop = before.loop();
        ref = loop.ref();
        url = loop.url();
        title = loop.title();
        options = loop.options();
        run = loop.run();
        runStartedAt = loop.runStartedAt();
        pushBlocker = loop.pushBlocker();

        statusCommentId = loop.statusCommentId();
        tracking = loop.tracking();
        inspectedHead = loop.inspectedHead();
        commitStatus = loop.commitStatus();
    }

    /** {@code ids} returns an id that is greater than every id in the table. */
    public static Result apply(
            StoredLoop stored, List<? extends LoopEvent> events, Instant now, ToLongFunction<Table> ids) {
        var update = new LoopUpdate(stored, now, ids);
        events.forEach(event -> event.applyTo(update));
        return new Result(update.stored(), update.drafts, update.decided);
    }

    StoredLoop stored() {
        Loop old = before.loop();
        var loop = new Loop(
                old.id(),
                old.nodeId(),
                ref,
                url,
                title,
                old.author(),
                options,
                old.status(),
                run,
                old.version(),
                old.failures(),
                old.unfinishedPasses(),
                pushBlocker,
                statusCommentId,
                tracking,
                inspectedHead,
                commitStatus,
                runStartedAt,
                old.createdAt(),
                old.updatedAt());
        return new StoredLoop(
                loop,
                List.copyOf(reviews),
                List.copyOf(requests.values()),
                List.copyOf(findings.values()),
                List.copyOf(changes.values()),
                List.copyOf(recaps),
                before.approved(),
                before.openIntent(),
                List.copyOf(receipts.values()),
                before.spent());
    }

    long nextId(Table table) {
        return ids.applyAsLong(table);
    }

    Finding finding(long id) {
        return requireNonNull(findings.get(id));
    }

    Change change(long id) {
        return requireNonNull(changes.get(id));
    }

    void put(Finding finding) {
        findings.put(finding.id(), finding);
    }

    void put(Change change) {
        changes.put(change.id(), change);
    }

    /** Returns the finding with this decision and without a fix, and notes the decision for the audit record. */
    Finding decide(Finding finding, Decision decision) {
        // What the finding claims does not change when a built-in rule replaces the judge's decision.
        Decision replaced = finding.decision();
        Decision next = replaced == null || decision.defect() != null
                ? decision
                : decision.withGrounds(decision.grounds().withDefect(replaced.defect()));
        Finding result = finding.withDecision(next).withFix(null);
        if (!next.grounds().secondOpinionDue()) {
            decided.add(result);
        }
        return result;
    }

    void replaceFindings(Predicate<Finding> which, UnaryOperator<Finding> replacement) {
        findings.replaceAll((id, finding) -> which.test(finding) ? replacement.apply(finding) : finding);
    }

    void replaceLastRecap(UnaryOperator<Recap> replacement) {
        Lists.last(recaps).ifPresent(last -> recaps.set(recaps.size() - 1, replacement.apply(last)));
    }
}
