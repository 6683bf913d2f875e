package io.reviewloop.sandbox;

import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pull request: what people can do to it, and what they would see on it. */
public final class FakePullRequest {
    record Header(
            String id, int number, String title, FakeRepository headRepository, String headBranch, String baseBranch) {}

    record Tips(String head, String base) {}

    private final SandboxState sandboxState;
    private final FakeRepository repository;
    private final Header header;
    private final FakeCopilot copilot;
    private final FakeChecks checks;
    private final FakeMergeState merging;
    private final FakeTimeline timeline;
    private final FakeReactions reactions;
    private final Map<String, FakeBot> bots = new ConcurrentHashMap<>();
    private final Set<String> thumbsUp = ConcurrentHashMap.newKeySet();
    private final Set<String> earlierHeads = ConcurrentHashMap.newKeySet();
    private final ScriptedWorker worker = new ScriptedWorker();

    private final List<FakeAccount> requestedPeople = new CopyOnWriteArrayList<>();
    private final List<FakeReview> reviews = new CopyOnWriteArrayList<>();
    private final List<FakeThread> threads = new CopyOnWriteArrayList<>();
    private final List<FakeIssueComment> comments = new CopyOnWriteArrayList<>();
    private final List<String> mutations = new CopyOnWriteArrayList<>();
    private final ReadLagSimulator.LaggedValue<String> branchTip;
    private final ReadLagSimulator.LaggedValue<String> description;
    private final ReadLagSimulator.LaggedValue<Instant> updatedAt;
    private final ReadLagSimulator.LaggedValue<List<FakeIssueComment>> listedComments;
    private volatile String state = "OPEN";
    private volatile String head;
    private volatile String baseBranch;
    private volatile List<String> labels = List.of();
    private volatile boolean draft;
    private volatile boolean baseHasMoved;
    private volatile String baseTip;
    private volatile boolean requestedTeam;
    private volatile @Nullable Supplier<Map<String, String>> autofix;

    FakePullRequest(SandboxState sandboxState, FakeRepository repository, Header header, Tips tips) {
        this.sandboxState = sandboxState;
        this.repository = repository;
        this.header = header;
        this.head = tips.head();
        this.branchTip = sandboxState.lag().value(tips.head());
        this.description = sandboxState.lag().value("");
        this.updatedAt = sandboxState.lag().value(sandboxState.now());
        this.listedComments = sandboxState.lag().value(List.of());
        this.copilot = new FakeCopilot(sandboxState, this);
        this.checks = new FakeChecks(sandboxState, this);
        this.merging = new FakeMergeState(sandboxState, this);
        this.timeline = new FakeTimeline(sandboxState);
        this.reactions = new FakeReactions(sandboxState);
        this.baseBranch = header.baseBranch();
        this.baseTip = tips.base();
    }

    public String id() {
        return header.id();
    }

    public String url() {
        return repository.url() + "/pull/" + header.number();
    }

    public FakeRepository repository() {
        return repository;
    }

    public FakeCopilot copilot() {
        return copilot;
    }

    /** CodeRabbit, which the first call installs. The same holds for the other bots. */
    public FakeReviewBot codeRabbit() {
        return (FakeReviewBot) bot(FakeCodeRabbit.LOGIN);
    }

    public FakeReviewBot bugbot() {
        return (FakeReviewBot) bot(FakeBugbot.LOGIN);
    }

    public FakeReviewBot codex() {
        return (FakeReviewBot) bot(FakeCodex.LOGIN);
    }

    /** The bot with this login, which has no suffix {@code [bot]}. */
    public FakeBot bot(String login) {
        return bots.computeIfAbsent(login, key -> switch (key) {
            case FakeCodeRabbit.LOGIN -> new FakeCodeRabbit(sandboxState, this);
            case FakeBugbot.LOGIN -> new FakeBugbot(sandboxState, this);
            case FakeCodex.LOGIN -> new FakeCodex(sandboxState, this);
            default -> new FakeBot(sandboxState, this, key);
        });
    }

    List<FakeBot> bots() {
        return List.copyOf(bots.values());
    }

    FakeReactions reactions() {
        return reactions;
    }

    public ScriptedWorker worker() {
        return worker;
    }

    /** The head as the API shows it. */
    public String head() {
        return head;
    }

    boolean hasHadHead(String commit) {
        return head.equals(commit) || earlierHeads.contains(commit);
    }

    /** The author pushes a commit, whose id is returned. */
    public String push(Map<String, String> files) {
        synchronized (sandboxState) {
            git().commit(header.headBranch(), git().tip(header.headBranch()), "The author's change", files);
            followBranch();
            return branchTip.latest();
        }
    }

    /** From now on a bot answers each push over HTTP at once, with a commit of these files. */
    public void answerEachPushWith(Supplier<Map<String, String>> files) {
        autofix = files;
    }

    void pushedOverHttp() {
        Supplier<Map<String, String>> files = autofix;
        String before = branchTip.latest();
        followBranch();
        if (files != null && !branchTip.latest().equals(before)) {
            git().commit(header.headBranch(), branchTip.latest(), "Apply automatic fixes", files.get());
            followBranch();
        }
    }

    public void forcePushTo(String commit) {
        synchronized (sandboxState) {
            git().text("update-ref", "refs/heads/" + header.headBranch(), commit);
            forcePushed();
        }
    }

    /**
     * After a force-push, GitHub has been seen to point existing reviews at the new head. Their comments keep their
     * original commit.
     */
    private void forcePushed() {
        String tip = git().tip(header.headBranch());
        timeline.add("HeadRefForcePushedEvent");
        reviews.forEach(review -> review.pointAt(tip));
        followBranch();
    }

    void followBranch() {
        branchTip.set(git().tip(header.headBranch()));
        applyVisiblePush();
    }

    /** Moves the head to the latest push that is older than the read lag. Every query calls this first. */
    void applyVisiblePush() {
        String tip = branchTip.shown();
        if (!tip.equals(head) && state.equals("OPEN")) {
            earlierHeads.add(head);
            head = tip;
            followHead(threads);
            touch();
            checks.onPush();
            merging.onPush();
            copilot.onPush();
            bots().forEach(FakeBot::onPush);
            sendWebhook("synchronize");
        }
    }

    private void followHead(List<FakeThread> toMove) {
        Map<String, LineMoves> moves = new HashMap<>();
        toMove.forEach(thread ->
                thread.follow(commit -> moves.computeIfAbsent(commit, from -> git().lineMoves(from, head))));
    }

    public void merge() {
        state = "MERGED";
        touch();
        sendWebhook("closed");
    }

    public void close() {
        state = "CLOSED";
        touch();
        sendWebhook("closed");
    }

    public void reopen() {
        synchronized (sandboxState) {
            state = "OPEN";
            touch();
            sendWebhook("reopened");
            followBranch();
        }
    }

    public void setDraft(boolean value) {
        synchronized (sandboxState) {
            if (draft && !value) {
                timeline.add("ReadyForReviewEvent");
            }
            draft = value;
            touch();
        }
        sendWebhook(value ? "converted_to_draft" : "ready_for_review");
    }

    public void setLabels(String... names) {
        setLabels(FakeAccount.AUTHOR, names);
    }

    public void setLabels(FakeAccount by, String... names) {
        List<String> before = labels;
        synchronized (sandboxState) {
            Stream.of(names).filter(name -> !before.contains(name)).forEach(name -> timeline.labelled(by, name));
            labels = List.of(names);
            touch();
        }
        webhooks().labelled(this, before);
    }

    public void setDescription(String text) {
        description.set(text);
        touch();
        sendWebhook("edited");
    }

    public String description() {
        return description.latest();
    }

    String shownDescription() {
        return description.shown();
    }

    public FakeChecks checks() {
        return checks;
    }

    public FakeMergeState merging() {
        return merging;
    }

    /** Retargets the pull request to a new branch that starts at the current base. */
    public void changeBase(String branch) {
        changeBase(branch, "BaseRefChangedEvent");
    }

    /**
     * Simulates the merge of the pull request that this one was stacked on, after which GitHub retargets this one to
     * the merged one's base.
     */
    public void changeBaseAutomatically(String branch) {
        changeBase(branch, "AutomaticBaseChangeSucceededEvent");
    }

    /** Somebody rewrites the base branch as one commit on {@code parent}, with these files. */
    public void rewriteBase(String parent, Map<String, String> files) {
        synchronized (sandboxState) {
            repository.git().commit(baseBranch, parent, "Rewrite " + baseBranch, files);
            timeline.add("BaseRefForcePushedEvent");
            baseMoved();
        }
    }

    private void changeBase(String branch, String event) {
        synchronized (sandboxState) {
            timeline.add(event);
            repository.git().text("branch", branch, baseBranch);
            baseBranch = branch;
            baseMoved();
            touch();
            sendWebhook("edited");
        }
    }

    /** The author merges the base branch in, and leaves these files as given. */
    public void mergeBase(Map<String, String> files) {
        synchronized (sandboxState) {
            git().commit(header.headBranch(), head, baseBranch, "Merge " + baseBranch, files);
            followBranch();
        }
    }

    /** The author rewrites the branch as one commit on {@code parent}, with these files. */
    public void rewrite(String parent, String message, Map<String, String> files) {
        synchronized (sandboxState) {
            git().commit(header.headBranch(), parent, message, files);
            forcePushed();
        }
    }

    /** The author renames a file. */
    public void rename(String from, String to) {
        synchronized (sandboxState) {
            git().rename(header.headBranch(), from, to);
            followBranch();
        }
    }

    /** How many comments ReviewLoop's account has given a thumbs-up. */
    public int thumbsUp() {
        return thumbsUp.size();
    }

    void thumbUp(String commentId) {
        thumbsUp.add(commentId);
    }

    void baseMoved() {
        baseHasMoved = true;
        baseTip = repository.git().tip(baseBranch);
        merging.baseMoved();
    }

    boolean conflicts() {
        return baseHasMoved && !isFork() && git().hasMergeConflict(baseBranch, head);
    }

    /** The repository that holds the head branch. */
    BareGitRepository git() {
        return header.headRepository().git();
    }

    public String baseTip() {
        return baseTip;
    }

    String baseBranch() {
        return baseBranch;
    }

    List<String> labels() {
        return labels;
    }

    boolean isDraft() {
        return draft;
    }

    /**
     * Requests a team's review, as CODEOWNERS does. The token lacks the Members permission, so it may not see the team.
     */
    public void requestReviewFromTeam() {
        requestedTeam = true;
    }

    boolean hasRequestedTeam() {
        return requestedTeam;
    }

    public void requestReviewFrom(FakeAccount person) {
        requestedPeople.add(person);
        sendWebhook("review_requested");
    }

    /** Submits a review by somebody other than Copilot, and returns the threads that it opens. */
    public List<FakeThread> review(FakeAccount author, String body, InlineComment... inline) {
        synchronized (sandboxState) {
            return addThreads(addReview(author, body, head, null, false), List.of(inline));
        }
    }

    /** The token's owner starts a review in the browser, and does not submit it. */
    public FakeReview startDraftReview() {
        return addReview(FakeAccount.TOKEN_OWNER, "", head, null, true);
    }

    public FakeIssueComment comment(FakeAccount author, String body) {
        FakeIssueComment comment =
                sandboxState.create("IC", id -> new FakeIssueComment(id, sandboxState, this, author, body));
        comments.add(comment);
        listedComments.set(List.copyOf(comments));
        touch();
        webhooks().comment(comment, "created");
        bots().forEach(bot -> bot.onComment(comment));
        return comment;
    }

    public void delete(FakeIssueComment comment) {
        synchronized (sandboxState) {
            comments.remove(comment);
            listedComments.set(List.copyOf(comments));
            sandboxState.remove(comment.id());
            webhooks().comment(comment, "deleted");
        }
    }

    FakeReview addReview(FakeAccount author, String body, String commit, @Nullable String effort, boolean draft) {
        FakeReview review = sandboxState.create(
                "PRR",
                id -> new FakeReview(id, sandboxState, this, new FakeReview.Content(author, body, commit, effort)));
        reviews.add(review);
        if (!draft) {
            review.submit();
        }
        return review;
    }

    List<FakeThread> addThreads(FakeReview review, List<InlineComment> inline) {
        List<FakeThread> added = inline.stream()
                .map(comment -> sandboxState.create("PRRT", id -> new FakeThread(id, sandboxState, review, comment)))
                .toList();
        followHead(added);
        threads.addAll(added);
        inline.forEach(comment -> webhooks().reviewComment(this, comment.body()));
        return added;
    }

    public String file(String path) {
        return git().text("cat-file", "blob", header.headBranch() + ":" + path);
    }

    public List<String> files() {
        return git().text("ls-tree", "-r", "--name-only", header.headBranch())
                .lines()
                .toList();
    }

    public record Commit(String oid, String author, String message) {}

    /** The branch's own commits, oldest first. */
    public List<Commit> commits() {
        String log =
                git().text("log", "--reverse", "-z", "--format=%H%n%an%n%B", baseBranch + ".." + header.headBranch());
        return Pattern.compile("\0")
                .splitAsStream(log)
                .map(entry -> entry.split("\n", 3))
                .map(parts -> new Commit(parts[0], parts[1], parts[2]))
                .toList();
    }

    public List<FakeThread> threads() {
        return Collections.unmodifiableList(threads);
    }

    /** The first thread whose opening comment contains this text. */
    public FakeThread thread(String searchText) {
        return threads.stream()
                .filter(thread -> thread.opening().body().contains(searchText))
                .findFirst()
                .orElseThrow();
    }

    public List<FakeIssueComment> comments() {
        return Collections.unmodifiableList(comments);
    }

    List<FakeIssueComment> shownComments() {
        return listedComments.shown();
    }

    public List<FakeAccount> requestedPeople() {
        return Collections.unmodifiableList(requestedPeople);
    }

    /** The names of the mutations that reached this pull request, in order. */
    public List<String> mutations() {
        return List.copyOf(mutations);
    }

    void recordMutation(String name) {
        mutations.add(name);
    }

    void dropRequestedPeople() {
        requestedPeople.clear();
    }

    void setUpdatedAt(Instant time) {
        updatedAt.set(time);
    }

    void touch() {
        updatedAt.set(sandboxState.now());
    }

    void sendWebhook(String action) {
        webhooks().pullRequest(this, action);
    }

    FakeWebhookSender webhooks() {
        return sandboxState.webhooks();
    }

    FakeTimeline timeline() {
        return timeline;
    }

    /** The author of a pull request from a fork is an outsider. */
    FakeAccount author() {
        return isFork() ? FakeAccount.outsider("stranger") : FakeAccount.AUTHOR;
    }

    Header header() {
        return header;
    }

    List<FakeReview> reviews() {
        return reviews;
    }

    public String state() {
        return state;
    }

    Instant updatedAt() {
        return updatedAt.shown();
    }

    boolean isFork() {
        return !header.headRepository().equals(repository);
    }
}
