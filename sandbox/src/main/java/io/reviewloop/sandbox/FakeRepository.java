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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A real git repository, and its pull requests. */
public final class FakeRepository {
    static final String DEFAULT_BRANCH = "main";

    private final String id = "R_" + UUID.randomUUID();
    private final World world;
    private volatile String name;
    private volatile boolean secret;
    private volatile boolean forked;
    private volatile boolean closedToUs;
    private volatile int kilobytes = 100;
    private final GitFolder git;
    private final List<FakePullRequest> pullRequests = new ArrayList<>();
    private final Map<String, byte[]> lfsObjects = new ConcurrentHashMap<>();
    private final AtomicInteger gitRequests = new AtomicInteger();
    private final AtomicInteger gitRequestsWithCredentials = new AtomicInteger();

    FakeRepository(World world, String name, Map<String, String> files) {
        this.world = world;
        this.name = name;
        this.git = GitFolder.create(world.folder().resolve(name + "-" + id + ".git"));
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
        return world.url() + "/" + name;
    }

    GitFolder git() {
        return git;
    }

    /** A pull request into main, from a new branch that adds or replaces these files. */
    public FakePullRequest openPullRequest(String title, Map<String, String> files) {
        synchronized (world) {
            String branch = "feature/" + (pullRequests.size() + 1);
            git.commit(branch, git.tip(DEFAULT_BRANCH), title, files);
            return open(title, this, branch, DEFAULT_BRANCH);
        }
    }

    /** A pull request from a branch that was pushed with git. */
    public FakePullRequest openPullRequestFrom(String branch, String base) {
        synchronized (world) {
            return open(branch, this, branch, base);
        }
    }

    /** So many pull requests with the same change, each from a branch of its own. Far quicker than one by one. */
    public List<FakePullRequest> openPullRequests(int count, Map<String, String> files) {
        synchronized (world) {
            String base = git.tip(DEFAULT_BRANCH);
            List<String> branches = IntStream.rangeClosed(1, count)
                    .mapToObj(number -> "feature/" + (pullRequests.size() + number))
                    .toList();
            git.commit(branches.get(0), base, "Change", files);
            String head = git.tip(branches.get(0));
            git.point(branches, head);
            return branches.stream()
                    .map(branch -> open("Change", this, branch, DEFAULT_BRANCH, new FakePullRequest.Tips(head, base)))
                    .toList();
        }
    }

    /** A pull request from a branch of a stranger's fork. */
    public FakePullRequest openFromFork(String title, Map<String, String> files, boolean maintainersMayEdit) {
        synchronized (world) {
            FakeRepository fork = world.add(new FakeRepository(
                    world, name.replaceFirst(".*/", "stranger-%d/".formatted(pullRequests.size() + 1)), Map.of()));
            fork.git.text("fetch", "--quiet", "--force", git.path().toString(), "main:main");
            fork.git.commit("patch-1", fork.git.tip(DEFAULT_BRANCH), title, files);
            fork.forked = true;
            fork.closedToUs = !maintainersMayEdit;
            FakePullRequest pullRequest = open(title, fork, "patch-1", DEFAULT_BRANCH);
            fork.pullRequests.add(pullRequest);
            return pullRequest;
        }
    }

    /** As on GitHub, the old name leads here until another repository takes it. */
    public void rename(String newName) {
        synchronized (world) {
            name = newName;
            world.add(this);
            pullRequests.forEach(FakePullRequest::touch);
        }
    }

    public void makePrivate() {
        secret = true;
    }

    /** The size that the API reports. */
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
        return secret;
    }

    boolean takesOurPushes() {
        return !closedToUs;
    }

    /** As an edge of {@code collaborators}: one who was given a permission, or a writer who has opened a pull request or spoken here. */
    Optional<Map<String, Object>> collaborator(String login) {
        return world.people()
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
        synchronized (world) {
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
        FakePullRequest pullRequest = world.create(
                "PR",
                id -> new FakePullRequest(
                        world,
                        this,
                        new FakePullRequest.Header(id, pullRequests.size() + 1, title, from, head, base),
                        tips));
        pullRequests.add(pullRequest);
        pullRequest.announce("opened");
        return pullRequest;
    }

    public void pushToMain(Map<String, String> files) {
        synchronized (world) {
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
        synchronized (world) {
            git.commitSubmodule(DEFAULT_BRANCH, path, commit);
            pullRequests.forEach(FakePullRequest::baseMoved);
            branchesMoved();
        }
    }

    /** Stores the content in Git LFS, and returns the pointer to commit in its place. */
    public String storeInLfs(String content) {
        return storeInLfs(content, content);
    }

    /** The same, on a server that hands out {@code served} in place of the content. */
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

    public PushRules pushRules() {
        return new PushRules(git.path());
    }

    /** Commits to main with these subjects, oldest first. */
    public void addHistory(String... subjects) {
        synchronized (world) {
            Stream.of(subjects)
                    .forEach(subject -> git.commit(DEFAULT_BRANCH, git.tip(DEFAULT_BRANCH), subject, Map.of()));
            branchesMoved();
        }
    }

    Optional<FakePullRequest> pullRequest(int number) {
        synchronized (world) {
            return pullRequests.stream()
                    .filter(pullRequest -> pullRequest.header().number() == number)
                    .findFirst();
        }
    }

    List<FakePullRequest> pullRequestsFrom(String branch) {
        synchronized (world) {
            return pullRequests.stream()
                    .filter(pullRequest -> pullRequest.header().headBranch().equals(branch))
                    .toList();
        }
    }

    void branchesMoved() {
        synchronized (world) {
            pullRequests.forEach(FakePullRequest::followBranch);
        }
    }
}
