package io.reviewloop.sandbox;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A review thread. It follows its lines from push to push, and is outdated once one of them changes. */
public final class FakeThread {
    record Comment(
            String id,
            FakeReview review,
            String body,
            String diffHunk,
            Instant createdAt,
            @Nullable String severity) {}

    private final String id;
    private final SandboxState sandboxState;
    private final FakeReview review;
    private final InlineComment opening;
    private final List<Comment> comments = new CopyOnWriteArrayList<>();
    private final ReadLagSimulator.LaggedValue<List<Comment>> listedComments;
    private final ReadLagSimulator.LaggedValue<Boolean> resolved;
    private volatile OptionalInt shift = OptionalInt.of(0);
    private volatile @Nullable String resolutionReason;

    FakeThread(String id, SandboxState sandboxState, FakeReview review, InlineComment opening) {
        this.id = id;
        this.sandboxState = sandboxState;
        this.review = review;
        this.opening = opening;
        comments.add(sandboxState.create(
                "PRRC",
                commentId -> new Comment(
                        commentId,
                        review,
                        opening.body(),
                        hunk(review, opening),
                        sandboxState.now(),
                        opening.severity())));
        listedComments = sandboxState.lag().value(List.copyOf(comments));
        resolved = sandboxState.lag().value(false);
    }

    /** Builds the diff hunk as if the pull request had added the whole file. */
    private static String hunk(FakeReview review, InlineComment comment) {
        if (comment.place() == InlineComment.Place.WHOLE_FILE) {
            return "";
        }
        String file = review.pullRequest().git().fileAt(review.content().commit(), comment.path());
        return "@@ -0,0 +1,%d @@\n".formatted(comment.lastLine())
                + file.lines().limit(comment.lastLine()).map(line -> "+" + line).collect(joining("\n"));
    }

    public void reply(FakeAccount author, String body) {
        addReply(author, body);
    }

    /** As on GitHub, a reply joins its author's draft review if there is one, and otherwise creates an empty review. */
    Comment addReply(FakeAccount author, String body) {
        synchronized (sandboxState) {
            FakePullRequest pullRequest = review.pullRequest();
            FakeReview holder = pullRequest.reviews().stream()
                    .filter(other -> other.isDraft() && other.content().author().equals(author))
                    .findFirst()
                    .orElseGet(() -> pullRequest.addReview(author, "", pullRequest.head(), null, false));
            Comment comment = sandboxState.create(
                    "PRRC",
                    commentId ->
                            new Comment(commentId, holder, body, comments.get(0).diffHunk(), sandboxState.now(), null));
            comments.add(comment);
            listedComments.set(List.copyOf(comments));
            sandboxState.webhooks().reviewComment(pullRequest, body);
            pullRequest.bots().forEach(bot -> bot.onReply(this, author, body));
            return comment;
        }
    }

    /** The replies from the token's account and the App's, drafts included. */
    public List<String> ourReplies() {
        return comments.stream()
                .skip(1)
                .filter(comment -> List.of(FakeAccount.TOKEN_OWNER, FakeApp.BOT)
                        .contains(comment.review().content().author()))
                .map(Comment::body)
                .toList();
    }

    public boolean isResolved() {
        return resolved.latest();
    }

    /** Like GitHub, this leaves the pull request's {@code updatedAt} as it is. */
    public void setResolved(boolean value) {
        resolved.set(value);
        sandboxState.webhooks().thread(this);
    }

    boolean showsResolved() {
        return resolved.shown();
    }

    List<Comment> shownComments() {
        return listedComments.shown();
    }

    public @Nullable String resolutionReason() {
        return resolutionReason;
    }

    public FakeAccount author() {
        return review.content().author();
    }

    public InlineComment opening() {
        return opening;
    }

    void resolve(@Nullable String reason) {
        resolutionReason = reason;
        setResolved(true);
        review.pullRequest().merging().tryToMerge();
    }

    /** {@code movesSince} gives the moves from a commit to the present head. */
    void follow(Function<String, LineMoves> movesSince) {
        shift = movesSince
                .apply(review.content().commit())
                .shift(opening.path(), opening.firstLine(), opening.lastLine());
    }

    public String id() {
        return id;
    }

    FakeReview review() {
        return review;
    }

    List<Comment> comments() {
        return comments;
    }

    OptionalInt shift() {
        return shift;
    }
}
