package io.reviewloop.sandbox;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pull request: what people can do to it, and what they would see on it. */
public final class FakePullRequest {
    record Header(
            String id, int number, String title, FakeRepository headRepository, String headBranch, String baseBranch) {}

    record Tips(String head, String base) {}

    private final World world;
    private final FakeRepository repository;
    private final Header header;
    private final FakeCopilot copilot;
    private final FakeChecks checks;
    private final FakeMerging merging;
    private final Timeline timeline;
    private final Set<String> thumbsUp = ConcurrentHashMap.newKeySet();
    private final ScriptedWorker worker = new ScriptedWorker();

    private final List<Account> requestedPeople = new CopyOnWriteArrayList<>();
    private final List<FakeReview> reviews = new CopyOnWriteArrayList<>();
    private final List<FakeThread> threads = new CopyOnWriteArrayList<>();
    private final List<FakeIssueComment> comments = new CopyOnWriteArrayList<>();
    private final List<String> mutations = new CopyOnWriteArrayList<>();
    private final Lag.Value<String> branchTip;
    private final Lag.Value<String> description;
    private final Lag.Value<Instant> updatedAt;
    private final Lag.Value<List<FakeIssueComment>> listedComments;
    private volatile String state = "OPEN";
    private volatile String head;
    private volatile String baseBranch;
    private volatile List<String> labels = List.of();
    private volatile boolean draft;
    private volatile boolean baseHasMoved;
    private volatile String baseTip;
    private volatile boolean requestedTeam;

    FakePullRequest(World world, FakeRepository repository, Header header, Tips tips) {
        this.world = world;
        this.repository = repository;
        this.header = header;
        this.head = tips.head();
        this.branchTip = world.lag().value(tips.head());
        this.description = world.lag().value("");
        this.updatedAt = world.lag().value(world.now());
        this.listedComments = world.lag().value(List.of());
        this.copilot = new FakeCopilot(world, this);
        this.checks = new FakeChecks(world, this);
        this.merging = new FakeMerging(world, this);
        this.timeline = new Timeline(world);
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

    public ScriptedWorker worker() {
        return worker;
    }

    /** The head as the API shows it. */
    public String head() {
        return head;
    }

    /** The author pushes a commit, whose id is returned. */
    public String push(Map<String, String> files) {
        synchronized (world) {
            git().commit(header.headBranch(), git().tip(header.headBranch()), "The author's change", files);
            followBranch();
            return branchTip.latest();
        }
    }

    public void forcePushTo(String commit) {
        synchronized (world) {
            git().text("update-ref", "refs/heads/" + header.headBranch(), commit);
            forcePushed();
        }
    }

    /** GitHub has been seen to point existing reviews at the new head. Their comments keep their original commit. */
    private void forcePushed() {
        String tip = git().tip(header.headBranch());
        timeline.add("HeadRefForcePushedEvent");
        reviews.forEach(review -> review.pointAt(tip));
        followBranch();
    }

    void followBranch() {
        branchTip.set(git().tip(header.headBranch()));
        showPush();
    }

    /** Moves the head to the latest push that is old enough to show. Every query does this first. */
    void showPush() {
        String tip = branchTip.shown();
        if (!tip.equals(head) && state.equals("OPEN")) {
            head = tip;
            threads.forEach(thread -> thread.follow(git(), tip));
            touch();
            checks.pushed();
            merging.pushed();
            copilot.pushed();
            announce("synchronize");
        }
    }

    public void merge() {
        state = "MERGED";
        touch();
        announce("closed");
    }

    public void close() {
        state = "CLOSED";
        touch();
        announce("closed");
    }

    public void reopen() {
        synchronized (world) {
            state = "OPEN";
            touch();
            announce("reopened");
            followBranch();
        }
    }

    public void setDraft(boolean value) {
        synchronized (world) {
            if (draft && !value) {
                timeline.add("ReadyForReviewEvent");
            }
            draft = value;
            touch();
        }
        announce(value ? "converted_to_draft" : "ready_for_review");
    }

    public void setLabels(String... names) {
        setLabels(Account.AUTHOR, names);
    }

    public void setLabels(Account by, String... names) {
        List<String> before = labels;
        synchronized (world) {
            Stream.of(names).filter(name -> !before.contains(name)).forEach(name -> timeline.labelled(by, name));
            labels = List.of(names);
            touch();
        }
        webhooks().labelled(this, before);
    }

    public void describe(String text) {
        description.set(text);
        touch();
        announce("edited");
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

    public FakeMerging merging() {
        return merging;
    }

    /** Points it at a new branch that starts where its base is. */
    public void changeBase(String branch) {
        changeBase(branch, "BaseRefChangedEvent");
    }

    /** The pull request that this one was stacked on is merged, so GitHub points this one at that one's base. */
    public void changeBaseAutomatically(String branch) {
        changeBase(branch, "AutomaticBaseChangeSucceededEvent");
    }

    /** Somebody rewrites the base branch as one commit on {@code parent}, with these files. */
    public void rewriteBase(String parent, Map<String, String> files) {
        synchronized (world) {
            repository.git().commit(baseBranch, parent, "Rewrite " + baseBranch, files);
            timeline.add("BaseRefForcePushedEvent");
            baseMoved();
        }
    }

    private void changeBase(String branch, String event) {
        synchronized (world) {
            timeline.add(event);
            repository.git().text("branch", branch, baseBranch);
            baseBranch = branch;
            baseMoved();
            touch();
            announce("edited");
        }
    }

    /** The author merges the base branch in, and leaves these files as given. */
    public void mergeBase(Map<String, String> files) {
        synchronized (world) {
            git().commit(header.headBranch(), head, baseBranch, "Merge " + baseBranch, files);
            followBranch();
        }
    }

    /** The author rewrites the branch as one commit on {@code parent}, with these files. */
    public void rewrite(String parent, String message, Map<String, String> files) {
        synchronized (world) {
            git().commit(header.headBranch(), parent, message, files);
            forcePushed();
        }
    }

    /** The author renames a file. */
    public void rename(String from, String to) {
        synchronized (world) {
            git().rename(header.headBranch(), from, to);
            followBranch();
        }
    }

    /** How many comments our account has given a thumb. */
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
        return baseHasMoved && !isFork() && git().conflict(baseBranch, head);
    }

    /** Where its branch lives. */
    GitFolder git() {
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

    /** As CODEOWNERS does. The token lacks the Members permission, so it may not see the team. */
    public void requestReviewFromTeam() {
        requestedTeam = true;
    }

    boolean hasRequestedTeam() {
        return requestedTeam;
    }

    public void requestReviewFrom(Account person) {
        requestedPeople.add(person);
        announce("review_requested");
    }

    /** Somebody other than Copilot submits a review, and these threads come of it. */
    public List<FakeThread> review(Account author, String body, InlineComment... inline) {
        synchronized (world) {
            return addThreads(addReview(author, body, head, null, false), List.of(inline));
        }
    }

    /** The token's owner starts a review in the browser, and does not submit it. */
    public FakeReview startDraftReview() {
        return addReview(Account.TOKEN_OWNER, "", head, null, true);
    }

    public FakeIssueComment comment(Account author, String body) {
        FakeIssueComment comment = world.create(
                "IC", id -> new FakeIssueComment(id, this, author, world.lag().value(body), world.now()));
        comments.add(comment);
        listedComments.set(List.copyOf(comments));
        touch();
        webhooks().comment(comment, "created");
        return comment;
    }

    public void delete(FakeIssueComment comment) {
        synchronized (world) {
            comments.remove(comment);
            listedComments.set(List.copyOf(comments));
            world.remove(comment.id());
            webhooks().comment(comment, "deleted");
        }
    }

    FakeReview addReview(Account author, String body, String commit, @Nullable String effort, boolean draft) {
        FakeReview review = world.create(
                "PRR", id -> new FakeReview(id, world, this, new FakeReview.Content(author, body, commit, effort)));
        reviews.add(review);
        if (!draft) {
            review.submit();
        }
        return review;
    }

    List<FakeThread> addThreads(FakeReview review, List<InlineComment> inline) {
        List<FakeThread> added = inline.stream()
                .map(comment -> world.create("PRRT", id -> new FakeThread(id, world, review, comment)))
                .toList();
        added.forEach(thread -> thread.follow(git(), head));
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

    /** The first thread whose opening comment has these words. */
    public FakeThread thread(String words) {
        return threads.stream()
                .filter(thread -> thread.opening().body().contains(words))
                .findFirst()
                .orElseThrow();
    }

    public List<FakeIssueComment> comments() {
        return Collections.unmodifiableList(comments);
    }

    List<FakeIssueComment> shownComments() {
        return listedComments.shown();
    }

    public List<Account> requestedPeople() {
        return Collections.unmodifiableList(requestedPeople);
    }

    /** The names of the mutations that reached this pull request, in order. */
    public List<String> mutations() {
        return List.copyOf(mutations);
    }

    void mutated(String name) {
        mutations.add(name);
    }

    void dropRequestedPeople() {
        requestedPeople.clear();
    }

    void touch() {
        updatedAt.set(world.now());
    }

    void announce(String action) {
        webhooks().pullRequest(this, action);
    }

    Webhooks webhooks() {
        return world.webhooks();
    }

    Timeline timeline() {
        return timeline;
    }

    /** A fork's is a stranger. */
    Account author() {
        return isFork() ? Account.outsider("stranger") : Account.AUTHOR;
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
