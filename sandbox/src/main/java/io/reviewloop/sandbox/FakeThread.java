package io.reviewloop.sandbox;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A review thread. It follows its lines from push to push, and is outdated once one of them changes. */
public final class FakeThread {
    record Comment(String id, FakeReview review, String body, String diffHunk, Instant createdAt) {}

    private final String id;
    private final World world;
    private final FakeReview review;
    private final InlineComment opening;
    private final List<Comment> comments = new CopyOnWriteArrayList<>();
    private final Lag.Value<List<Comment>> listedComments;
    private final Lag.Value<Boolean> resolved;
    private volatile OptionalInt shift = OptionalInt.of(0);
    private volatile @Nullable String resolutionReason;

    FakeThread(String id, World world, FakeReview review, InlineComment opening) {
        this.id = id;
        this.world = world;
        this.review = review;
        this.opening = opening;
        comments.add(world.create(
                "PRRC",
                commentId -> new Comment(commentId, review, opening.body(), hunk(review, opening), world.now())));
        listedComments = world.lag().value(List.copyOf(comments));
        resolved = world.lag().value(false);
    }

    /** Every file is shown as if the pull request had added it. */
    private static String hunk(FakeReview review, InlineComment comment) {
        if (comment.place() == InlineComment.Place.WHOLE_FILE) {
            return "";
        }
        String file = review.pullRequest()
                .git()
                .text("cat-file", "blob", review.content().commit() + ":" + comment.path());
        return "@@ -0,0 +1,%d @@\n".formatted(comment.lastLine())
                + file.lines().limit(comment.lastLine()).map(line -> "+" + line).collect(joining("\n"));
    }

    public void reply(Account author, String body) {
        addReply(author, body);
    }

    /** As on GitHub, a reply joins its author's draft review if there is one, and otherwise makes an empty review. */
    Comment addReply(Account author, String body) {
        synchronized (world) {
            FakePullRequest pullRequest = review.pullRequest();
            FakeReview holder = pullRequest.reviews().stream()
                    .filter(other -> other.isDraft() && other.content().author().equals(author))
                    .findFirst()
                    .orElseGet(() -> pullRequest.addReview(author, "", pullRequest.head(), null, false));
            Comment comment = world.create(
                    "PRRC",
                    commentId ->
                            new Comment(commentId, holder, body, comments.get(0).diffHunk(), world.now()));
            comments.add(comment);
            listedComments.set(List.copyOf(comments));
            world.webhooks().reviewComment(pullRequest, body);
            return comment;
        }
    }

    /** The replies from the token's account and the App's, drafts included. */
    public List<String> ourReplies() {
        return comments.stream()
                .skip(1)
                .filter(comment -> List.of(Account.TOKEN_OWNER, FakeApp.BOT)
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
        world.webhooks().thread(this);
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

    public InlineComment opening() {
        return opening;
    }

    void resolve(@Nullable String reason) {
        resolutionReason = reason;
        setResolved(true);
        review.pullRequest().merging().tryToMerge();
    }

    void follow(GitFolder git, String head) {
        String original = review.content().commit();
        shift = original.equals(head)
                ? OptionalInt.of(0)
                : git.shift(original, head, opening.path(), opening.firstLine(), opening.lastLine());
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
