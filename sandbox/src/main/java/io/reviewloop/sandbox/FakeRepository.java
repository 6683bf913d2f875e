package io.reviewloop.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A real git repository, and its pull requests. */
public final class FakeRepository {
    /** A commit status that was created through the API. */
    public record PostedStatus(String commit, String context, String state, String description, String link) {}

    static final String DEFAULT_BRANCH = "main";

    private final String id = "R_" + UUID.randomUUID();
    private final SandboxState sandboxState;
    private volatile String name;
    private volatile boolean privateRepository;
    private volatile boolean forked;
    private volatile boolean rejectsServicePushes;
    private volatile int kilobytes = 100;
    private final BareGitRepository git;
    private final List<FakePullRequest> pullRequests = new ArrayList<>();
    private final Map<String, byte[]> lfsObjects = new ConcurrentHashMap<>();
    private final List<PostedStatus> postedStatuses = new CopyOnWriteArrayList<>();
    private final AtomicInteger gitRequests = new AtomicInteger();
    private final AtomicInteger gitRequestsWithCredentials = new AtomicInteger();

    FakeRepository(SandboxState sandboxState, String name, Map<String, String> files) {
        this.sandboxState = sandboxState;
        this.name = name;
        this.git = BareGitRepository.create(sandboxState.folder().resolve(name + "-" + id + ".git"));
        git.commit(DEFAULT_BRANCH, null, "Start", files);
        pushRules().guardWorkflows();
    }

    public String id() {
        return id;
    }

    public String name() {
        return name;
    }

    String url() {
        return sandboxState.url() + "/" + name;
    }

    BareGitRepository git() {
        return git;
    }

    /** A pull request into main, from a new branch that adds or replaces these files. */
    public FakePullRequest openPullRequest(String title, Map<String, String> files) {
        synchronized (sandboxState) {
            String branch = "feature/" + (pullRequests.size() + 1);
            git.commit(branch, git.tip(DEFAULT_BRANCH), title, files);
            return open(title, this, branch, DEFAULT_BRANCH);
        }
    }

    /** A pull request from a branch that was pushed with git. */
    public FakePullRequest openPullRequestFrom(String branch, String base) {
        synchronized (sandboxState) {
            return open(branch, this, branch, base);
        }
    }

    /**
     * Opens {@code count} pull requests with the same change, each from its own branch. This is much faster than
     * opening them one by one.
     */
    public List<FakePullRequest> openPullRequests(int count, Map<String, String> files) {
        synchronized (sandboxState) {
            String base = git.tip(DEFAULT_BRANCH);
            List<String> branches = IntStream.rangeClosed(1, count)
                    .mapToObj(number -> "feature/" + (pullRequests.size() + number))
                    .toList();
            git.commit(branches.get(0), base, "Change", files);
            String head = git.tip(branches.get(0));
            git.pointBranchesAt(branches, head);
            return branches.stream()
                    .map(branch -> open("Change", this, branch, DEFAULT_BRANCH, new FakePullRequest.Tips(head, base)))
                    .toList();
        }
    }

    /**
     * Opens pull requests from the original's branch, with its time of update, mergeability and pending review.
     * GitHub would refuse that, but it needs no git, so a benchmark can open 100,000.
     */
    public List<FakePullRequest> openCopiesOf(FakePullRequest original, int count) {
        synchronized (sandboxState) {
            FakePullRequest.Header header = original.header();
            var tips = new FakePullRequest.Tips(original.head(), original.baseTip());
            List<FakePullRequest> copies = Stream.generate(
                            () -> open(header.title(), this, header.headBranch(), header.baseBranch(), tips))
                    .limit(count)
                    .toList();
            for (FakePullRequest copy : copies) {
                if (original.copilot().isListed()) {
                    copy.copilot().isAskedByAPerson();
                }
                copy.merging().copyMergeabilityOf(original.merging());
                copy.setUpdatedAt(original.updatedAt());
            }
            return copies;
        }
    }

    /** A pull request from a branch of a stranger's fork. */
    public FakePullRequest openFromFork(String title, Map<String, String> files, boolean maintainersMayEdit) {
        synchronized (sandboxState) {
            FakeRepository fork = sandboxState.add(new FakeRepository(
                    sandboxState,
                    name.replaceFirst(".*/", "stranger-%d/".formatted(pullRequests.size() + 1)),
                    Map.of()));
            fork.git.text("fetch", "--quiet", "--force", git.path().toString(), "main:main");
            fork.git.commit("patch-1", fork.git.tip(DEFAULT_BRANCH), title, files);
            fork.forked = true;
            fork.rejectsServicePushes = !maintainersMayEdit;
            FakePullRequest pullRequest = open(title, fork, "patch-1", DEFAULT_BRANCH);
            fork.pullRequests.add(pullRequest);
            return pullRequest;
        }
    }

    /** As on GitHub, the old name still resolves to this repository until another repository takes it. */
    public void rename(String newName) {
        synchronized (sandboxState) {
            name = newName;
            sandboxState.add(this);
            pullRequests.forEach(FakePullRequest::touch);
        }
    }

    public void makePrivate() {
        privateRepository = true;
    }

    /** Sets the size that the API reports, in kilobytes. */
    public void growTo(int size) {
        kilobytes = size;
    }

    int kilobytes() {
        return kilobytes;
    }

    boolean isFork() {
        return forked;
    }

    boolean isPrivate() {
        return privateRepository;
    }

    boolean acceptsServicePushes() {
        return !rejectsServicePushes;
    }

    /**
     * An edge of {@code collaborators}: a user who was given a permission, or an account with push access that has
     * opened a pull request or commented here.
     */
    Optional<Map<String, Object>> collaborator(String login) {
        return sandboxState
                .people()
                .collaborator(this, login)
                .or(() -> pullRequests.stream()
                        .flatMap(pullRequest -> Stream.concat(
                                Stream.of(pullRequest.author()),
                                pullRequest.comments().stream().map(FakeIssueComment::author)))
                        .filter(account -> account.canPush() && account.login().equals(login))
                        .findFirst()
                        .map(account -> Map.of("permission", "WRITE", "node", Map.of("login", login))));
    }

    /** A pull request whose head is the default branch. */
    public FakePullRequest openReleasePullRequest(Map<String, String> files) {
        synchronized (sandboxState) {
            git.text("branch", "release", DEFAULT_BRANCH);
            pushToMain(files);
            return open("Release", this, DEFAULT_BRANCH, "release");
        }
    }

    FakePullRequest open(String title, FakeRepository from, String head, String base) {
        return open(title, from, head, base, new FakePullRequest.Tips(from.git.tip(head), git.tip(base)));
    }

    private FakePullRequest open(
            String title, FakeRepository from, String head, String base, FakePullRequest.Tips tips) {
        FakePullRequest pullRequest = sandboxState.create(
                "PR",
                id -> new FakePullRequest(
                        sandboxState,
                        this,
                        new FakePullRequest.Header(id, pullRequests.size() + 1, title, from, head, base),
                        tips));
        pullRequests.add(pullRequest);
        pullRequest.sendWebhook("opened");
        return pullRequest;
    }

    public void pushToMain(Map<String, String> files) {
        synchronized (sandboxState) {
            git.commit(DEFAULT_BRANCH, git.tip(DEFAULT_BRANCH), "Update main", files);
            pullRequests.forEach(FakePullRequest::baseMoved);
            branchesMoved();
        }
    }

    /** The commit that main is at. */
    public String tip() {
        return git.tip(DEFAULT_BRANCH);
    }

    /** Records a submodule's commit on main. Its address goes into .gitmodules like any other file. */
    public void pushSubmoduleToMain(String path, String commit) {
        synchronized (sandboxState) {
            git.commitSubmodule(DEFAULT_BRANCH, path, commit);
            pullRequests.forEach(FakePullRequest::baseMoved);
            branchesMoved();
        }
    }

    /** Stores the content in Git LFS, and returns the pointer to commit in its place. */
    public String storeInLfs(String content) {
        return storeInLfs(content, content);
    }

    /** Like the other overload, but the server returns {@code served} instead of the content. */
    public String storeInLfs(String content, String served) {
        byte[] bytes = content.getBytes(UTF_8);
        try {
            String oid = HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
            lfsObjects.put(oid, served.getBytes(UTF_8));
            return "version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n".formatted(oid, bytes.length);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    Optional<byte[]> lfsObject(String oid) {
        return Optional.ofNullable(lfsObjects.get(oid));
    }

    void countGitRequest(boolean anonymous) {
        gitRequests.incrementAndGet();
        gitRequestsWithCredentials.addAndGet(anonymous ? 0 : 1);
    }

    /** How many git and LFS requests the repository has had. */
    public int gitRequests() {
        return gitRequests.get();
    }

    public int gitRequestsWithCredentials() {
        return gitRequestsWithCredentials.get();
    }

    /** The statuses that were created for this commit through the API, oldest first. */
    public List<PostedStatus> postedStatuses(String commit) {
        return postedStatuses.stream()
                .filter(status -> status.commit().equals(commit))
                .toList();
    }

    void post(PostedStatus status) {
        synchronized (sandboxState) {
            postedStatuses.add(status);
            pullRequests.stream()
                    .filter(pullRequest -> pullRequest.head().equals(status.commit()))
                    .forEach(pullRequest -> pullRequest.checks().show(status));
        }
    }

    /** A repository has the heads of its pull requests, even those from forks. */
    boolean hasHadHead(String commit) {
        synchronized (sandboxState) {
            return pullRequests.stream().anyMatch(pullRequest -> pullRequest.hasHadHead(commit));
        }
    }

    public FakePushRules pushRules() {
        return new FakePushRules(git.path());
    }

    /** Commits to main with these subjects, oldest first. */
    public void addHistory(String... subjects) {
        synchronized (sandboxState) {
            Stream.of(subjects)
                    .forEach(subject -> git.commit(DEFAULT_BRANCH, git.tip(DEFAULT_BRANCH), subject, Map.of()));
            pullRequests.forEach(FakePullRequest::baseMoved);
            branchesMoved();
        }
    }

    Optional<FakePullRequest> pullRequest(int number) {
        synchronized (sandboxState) {
            return pullRequests.stream()
                    .filter(pullRequest -> pullRequest.header().number() == number)
                    .findFirst();
        }
    }

    List<FakePullRequest> pullRequestsFrom(String branch) {
        synchronized (sandboxState) {
            return pullRequests.stream()
                    .filter(pullRequest -> pullRequest.header().headBranch().equals(branch))
                    .toList();
        }
    }

    void pushedOverHttp() {
        synchronized (sandboxState) {
            pullRequests.forEach(FakePullRequest::pushedOverHttp);
        }
    }

    void branchesMoved() {
        synchronized (sandboxState) {
            pullRequests.forEach(FakePullRequest::followBranch);
        }
    }
}
