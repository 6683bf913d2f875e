package io.reviewloop.workspace.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.platform.process.DiskSpace;
import io.reviewloop.workspace.confinement.HostMachine;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.DigestUtils;
import org.springframework.util.ObjectUtils;

/** Fetches from and pushes to a repository on GitHub. These are the only git commands that receive the token. */
public final class GitRemote {
    private static final int MAX_REMEMBERED_COMMITS = 200;
    /** After a 401, git tries to prompt for a user name, and fails because prompts are disabled. */
    private static final Pattern UNAUTHORIZED =
            Pattern.compile("returned error: 401|Authentication failed|could not read Username");

    private static final Pattern DENIED =
            Pattern.compile("returned error: 40[34]|[Rr]epository .*not found|Permission to .* denied");
    /** Failures that a retry will not fix: the branch is gone, or the mirror is damaged. */
    private static final Pattern PERMANENT_FAILURE = Pattern.compile(
            "couldn't find remote ref|(?m)^(?:fatal|error): .*(?:corrupt|bad object|bad config|not a git repository|is empty|necessary objects|inflate|packfile|packed-refs|broken)");

    private static final Pattern NO_SUCH_COMMIT =
            Pattern.compile("not our ref|unadvertised object|couldn't find remote ref");
    private static final Pattern MOVED = Pattern.compile("returned error: 30\\d");
    private static final Pattern WITHDRAWN = Pattern.compile("returned error: (?:410|451)");

    private static final Pattern REMOTE_REJECTED = Pattern.compile(
            "\\[remote rejected] \\((?!failed to (?:update|lock)|cannot lock|incorrect old value|Internal Server Error|failure\\))(.*)\\)");

    /** GitHub reports this time-out of its own as a rejection, whether or not the push changes a workflow. */
    private static final String WORKFLOW_CHECK_TIMED_OUT =
            "Unable to determine if workflow can be created or updated due to timeout";

    private static final String INSTALLATION_TOKEN_PREFIX = "ghs_";
    private static final List<Integer> PAUSE_MILLIS_FOR_A_NEW_TOKEN = List.of(500, 1500, 4000);

    public sealed interface PushResult {
        record Accepted() implements PushResult {}

        /** The branch is no longer at the commit's parent. */
        record BranchMoved() implements PushResult {}

        /** Rejected by a branch rule or for lack of permission. The reason quotes GitHub. */
        record Rejected(String why) implements PushResult {}
    }

    private final Git git;
    private final String url;
    /** Null if no credentials may be sent. */
    private final @Nullable UnaryOperator<String> tokenOfOwner;

    /** Serializes all fetches into one mirror, whichever repository they come from. */
    private final Object mirrorLock;

    /** The commits that were completely fetched or pushed. Others in the mirror may be from an interrupted fetch. */
    private final Set<CommitId> completeCommits;

    GitRemote(Git git, String url, @Nullable UnaryOperator<String> tokenOfOwner) {
        this.git = git;
        this.url = url;
        this.tokenOfOwner = tokenOfOwner;
        this.mirrorLock = this;
        Cache<CommitId, Boolean> remembered =
                Caffeine.newBuilder().maximumSize(MAX_REMEMBERED_COMMITS).build();
        this.completeCommits = Collections.newSetFromMap(remembered.asMap());
    }

    private GitRemote(GitRemote upstream, String forkUrl) {
        this.git = upstream.git;
        this.url = forkUrl;
        this.tokenOfOwner = upstream.tokenOfOwner;
        this.mirrorLock = upstream;
        this.completeCommits = upstream.completeCommits;
    }

    String owner() {
        return url.replaceFirst(".*/([^/]+)/[^/]+$", "$1");
    }

    /** The repository's name, as owner/name. */
    String name() {
        return url.replaceFirst(".*/([^/]+/[^/]+)\\.git$", "$1");
    }

    String url() {
        return url;
    }

    Git git() {
        return git;
    }

    /** A fork of this repository, given as owner/name, whose commits are fetched into the same mirror. */
    public GitRemote fork(String repository) {
        return new GitRemote(this, urlOf(repository));
    }

    /** Another repository on this host, given as owner/name, whose commits are fetched into {@code store}. */
    GitRemote linked(String repository, Git store, boolean anonymous) {
        return new GitRemote(store, urlOf(repository), anonymous ? null : tokenOfOwner);
    }

    private String urlOf(String repository) {
        return url.replaceFirst("[^/]+/[^/]+$", "") + repository + ".git";
    }

    /** Fetches a submodule's commit if needed. After a permanent failure, returns a reason that is safe to post. */
    Optional<String> fetchWithoutHistory(CommitId commit) {
        // Git writes the ref last, so the ref proves that the fetch completed.
        String ref = "refs/commits/" + commit;
        synchronized (mirrorLock) {
            if (leadsToCommit(ref)) {
                return Optional.empty();
            }
            DiskSpace.requireRoom(git.folder());
            ChildProcess.Result result = download(new byte[0], "--depth=1", url, "+" + commit + ":" + ref);
            if (result.succeeded()) {
                return Optional.empty();
            }
            if (hasError(result, NO_SUCH_COMMIT)) {
                return Optional.of("its repository does not have the commit " + commit.abbreviated());
            }
            if (hasError(result, MOVED)) {
                return Optional.of("its repository has moved, and .gitmodules has the old address");
            }
            GitException failure = failure("fetch " + commit, result);
            if (failure.kind() == GitException.Kind.DENIED
                    || (failure.kind() == GitException.Kind.UNAUTHORIZED && tokenOfOwner == null)
                    || hasError(result, WITHDRAWN)) {
                return Optional.of("its repository does not exist or cannot be read" + describeAccess());
            }
            if (result.timedOut()) {
                return Optional.of("the download took too long");
            }
            if (failure.kind() == GitException.Kind.OTHER) {
                // The cached copy is damaged, and the next try starts without it.
                Worktree.delete(git.folder());
                throw new GitException(GitException.Kind.UNREACHABLE, String.valueOf(failure.getMessage()));
            }
            throw failure;
        }
    }

    /** Says which credentials were used, as the end of a sentence about something that could not be read. */
    String describeAccess() {
        return tokenOfOwner == null
                ? " without credentials, which are not used for a pull request from a fork"
                : " with ReviewLoop's access";
    }

    /** Returns the branch's tip on GitHub, and fetches it unless the mirror has it. */
    public CommitId fetch(String branch) {
        // A name that is not ASCII may not survive as an argument.
        boolean tipMayBeKnown = !completeCommits.isEmpty() && branch.matches("\\p{ASCII}+");
        return fetchUnlessKnown(branch, tipMayBeKnown ? lookUp(branch).orElse(null) : null);
    }

    /** Returns {@code expected} if it was already fetched, and otherwise fetches the branch and returns its tip. */
    public CommitId fetchUnlessKnown(String branch, @Nullable CommitId expected) {
        return fetchUnlessKnown(branch, expected, List.of());
    }

    /** If the branch has to be fetched, {@code others} come in the same download, unless one of them is gone. */
    public CommitId fetchUnlessKnown(String branch, @Nullable CommitId expected, List<String> others) {
        return expected != null && completeCommits.contains(expected) ? expected : fetchBranch(branch, others);
    }

    private CommitId fetchBranch(String branch, List<String> others) {
        synchronized (mirrorLock) {
            DiskSpace.requireRoom(git.folder());
            // The refspecs go on standard input, because the JVM garbles non-ASCII arguments in some locales.
            String refspecs = Stream.concat(Stream.of(branch), others.stream())
                    .map(name -> "+refs/heads/%s:%s\n".formatted(name, localRef(name)))
                    .collect(joining());
            ChildProcess.Result result = download(refspecs.getBytes(UTF_8), "--stdin", url);
            if (!result.succeeded() && !others.isEmpty() && hasError(result, NO_SUCH_COMMIT)) {
                return fetchBranch(branch, List.of());
            }
            if (!result.succeeded()) {
                throw failure("fetch " + branch, result);
            }
            others.forEach(this::rememberFetchedTip);
            return rememberFetchedTip(branch);
        }
    }

    private CommitId rememberFetchedTip(String branch) {
        CommitId tip = new LooseRef(git, localRef(branch)).read();
        completeCommits.add(tip);
        return tip;
    }

    /** The name is hashed, because the ref of a deleted branch "a" would otherwise conflict with a later "a/b". */
    private String localRef(String branch) {
        return "refs/reviewloop/" + DigestUtils.md5DigestAsHex((url + " " + branch).getBytes(UTF_8));
    }

    private Optional<CommitId> lookUp(String branch) {
        String ref = "refs/heads/" + branch;
        return withAuthorization(authorization -> BranchTipClient.find(url, ref, authorization), tip -> false)
                .or(() -> lookUpWithGit(branch, ref));
    }

    private Optional<CommitId> lookUpWithGit(String branch, String ref) {
        ChildProcess.Result result = call(new byte[0], "ls-remote --heads", url, ref);
        if (!result.succeeded()) {
            throw failure("fetch " + branch, result);
        }
        String refs = result.out().text();
        return refs.lines()
                .filter(line -> line.endsWith("\t" + ref))
                .map(line -> new CommitId(line.substring(0, line.indexOf('\t'))))
                .findFirst();
    }

    /** Fetches a commit that may be on no branch any more. False only if GitHub says that it has no such commit. */
    boolean fetchCommit(CommitId oid) {
        synchronized (mirrorLock) {
            if (hasFetched(oid) || hasCommit(oid)) {
                return true;
            }
            ChildProcess.Result result = download(new byte[0], url, oid.value());
            if (result.succeeded()) {
                git.run("cat-file -e", oid + "^{commit}");
                return true;
            }
            if (hasError(result, NO_SUCH_COMMIT)) {
                return false;
            }
            throw failure("fetch commit " + oid.abbreviated(), result);
        }
    }

    boolean hasFetched(CommitId commit) {
        return completeCommits.contains(commit);
    }

    boolean hasAllFetchedCommits() {
        return Stream.of(completeCommits.toArray(CommitId[]::new)).allMatch(this::hasCommit);
    }

    /** Fetches, then deletes the partial packs of interrupted fetches. The caller must hold the mirror lock. */
    private ChildProcess.Result download(byte[] input, String... what) {
        try {
            return call(input, ObjectUtils.addObjectToArray(what, "fetch --quiet --no-tags --no-auto-maintenance", 0));
        } finally {
            HostMachine.children(git.folder().resolve("objects/pack")).stream()
                    .filter(file -> String.valueOf(file.getFileName()).startsWith("tmp_"))
                    .forEach(Worktree::delete);
        }
    }

    /** Deletes the refs of branches whose last commit is older than {@code time}, and lets git collect garbage. */
    void cleanUp(Instant time) {
        synchronized (mirrorLock) {
            String deletions = git.run("for-each-ref", "--format=%(committerdate:unix) %(refname)", "refs/reviewloop")
                    .lines()
                    .map(line -> line.split(" ", 2))
                    .filter(branch -> Long.parseLong(branch[0]) < time.getEpochSecond())
                    .map(branch -> "delete " + branch[1] + "\n")
                    .collect(joining());
            // A force-push leaves a remembered commit without a ref, so the garbage collection may delete it.
            completeCommits.clear();
            git.runWithInput(deletions.getBytes(UTF_8), "update-ref --stdin");
            git.run("gc --auto --quiet");
        }
    }

    boolean hasCommit(CommitId oid) {
        return leadsToCommit(oid.value());
    }

    private boolean leadsToCommit(String revision) {
        return git.tryRun("cat-file -e", revision + "^{commit}").succeeded();
    }

    /**
     * Moves the branch from {@code parent} to its child {@code commit}, which is always a fast-forward. The lease makes
     * this stricter than a plain push, which could restore a deleted branch, or commits that the author dropped.
     */
    public PushResult push(CommitId commit, CommitId parent, String branch) {
        PushResult result = update(branch, lease(branch, parent), commit);
        if (result instanceof PushResult.Accepted) {
            // The commit will not be fetched again, so it needs a ref to survive garbage collection.
            synchronized (mirrorLock) {
                if (new LooseRef(git, localRef(branch)).write(commit)) {
                    completeCommits.add(commit);
                }
            }
        }
        return result;
    }

    private static String lease(String branch, CommitId tip) {
        return "--force-with-lease=refs/heads/" + branch + ":" + tip;
    }

    /** Creates or replaces a branch that only ReviewLoop uses. */
    PushResult forcePush(CommitId commit, String branch) {
        return update(branch, "--force", commit);
    }

    /** Deletes the branch, unless it has moved on from {@code tip}. */
    PushResult delete(String branch, CommitId tip) {
        return update(branch, lease(branch, tip), null);
    }

    /** Like {@link #fetch}, for a branch that may not exist. No ref in the mirror keeps its commits. */
    synchronized Optional<CommitId> fetchIfPresent(String branch) {
        Optional<CommitId> tip = lookUp(branch);
        if (tip.isPresent() && !fetchCommit(tip.get())) {
            throw new GitException(
                    GitException.Kind.UNREACHABLE, "git could not fetch %s at %s.".formatted(branch, url));
        }
        return tip;
    }

    /** A null commit deletes the branch. */
    private PushResult update(String branch, String force, @Nullable CommitId commit) {
        // Pushing an empty commit id would delete the branch.
        if (commit != null && commit.value().isBlank()) {
            throw new GitException("git named no commit to push, so nothing was pushed.");
        }
        String refspec = Objects.toString(commit, "") + ":refs/heads/" + branch;
        ChildProcess.Result result = call(new byte[0], "push --porcelain", force, url, refspec);
        if (result.succeeded()) {
            return new PushResult.Accepted();
        }
        String output = result.out().text();
        String errors = result.err().text();
        if ((output + errors).contains(WORKFLOW_CHECK_TIMED_OUT)) {
            throw new GitException(
                    GitException.Kind.UNREACHABLE,
                    "GitHub did not accept the push to %s, because its check for changed workflows timed out."
                            .formatted(branch));
        }
        Matcher rejection = REMOTE_REJECTED.matcher(output);
        if (rejection.find()) {
            String remoteMessage = errors.lines()
                    .filter(line -> line.startsWith("remote:"))
                    .map(line -> line.substring("remote:".length()))
                    .collect(joining(" "));
            return new PushResult.Rejected(TextFormat.truncate(
                    TextFormat.oneLine("%s (%s)".formatted(remoteMessage, rejection.group(1))), 800));
        }
        if (output.contains("[rejected]")) {
            return new PushResult.BranchMoved();
        }
        if (hasError(result, DENIED)) {
            return new PushResult.Rejected(
                    Git.errorSummary(result) + " The token needs write access to the repository's Contents");
        }
        throw failure("push to " + branch, result);
    }

    /** Makes a dry-run push. Returns the reason if GitHub would not allow a push, and otherwise empty. */
    public Optional<String> checkPushAccess() {
        ChildProcess.Result result =
                call(new byte[0], "push --dry-run --porcelain", url, ":refs/heads/reviewloop/no-such-branch");
        if (result.succeeded()) {
            return Optional.empty();
        }
        GitException failure = failure("try a push", result);
        return switch (failure.kind()) {
            case UNAUTHORIZED, DENIED -> Optional.of(Git.errorSummary(result));
            case UNREACHABLE, OTHER -> throw failure;
        };
    }

    private ChildProcess.Result call(byte[] input, String... arguments) {
        return withAuthorization(
                authorization -> gitWithAuthorization(authorization).tryRun(input, arguments),
                result -> !result.succeeded() && hasError(result, UNAUTHORIZED));
    }

    private static boolean hasError(ChildProcess.Result result, Pattern error) {
        return error.matcher(result.err().text()).find();
    }

    /**
     * Calls {@code request} with the value of the Authorization header, which must be sent only to this host. GitHub
     * can reject a new installation token for a few seconds. A rejected request had no effect, so it is repeated with
     * the same token.
     */
    <T> T withAuthorization(Function<Optional<String>, T> request, Predicate<T> rejected) {
        Optional<String> token = Optional.ofNullable(tokenOfOwner).map(tokens -> tokens.apply(owner()));
        Optional<String> authorization = token.map(value -> "x-access-token:" + value)
                .map(login -> "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        T answer = request.apply(authorization);
        boolean mayBeNew = token.orElse("").startsWith(INSTALLATION_TOKEN_PREFIX);
        for (int retry = 0; mayBeNew && retry < PAUSE_MILLIS_FOR_A_NEW_TOKEN.size() && rejected.test(answer); retry++) {
            try {
                Thread.sleep(PAUSE_MILLIS_FOR_A_NEW_TOKEN.get(retry));
            } catch (InterruptedException e) {
                throw new CancellationException("Interrupted while waiting for GitHub to accept a new token");
            }
            answer = request.apply(authorization);
        }
        return answer;
    }

    private Git gitWithAuthorization(Optional<String> authorization) {
        // To git, an empty value means no header.
        String header = authorization.map(value -> "Authorization: " + value).orElse("");
        return git.withConfig(Map.of("http.extraHeader", header, "http.followRedirects", "false"))
                .withConfig(Map.of("http.lowSpeedLimit", "1", "http.lowSpeedTime", "120"));
    }

    private GitException failure(String what, ChildProcess.Result result) {
        if (hasError(result, UNAUTHORIZED)) {
            return new GitException(
                    GitException.Kind.UNAUTHORIZED,
                    "git could not %s at %s: GitHub rejected the token (401). Replace it if it has expired or been revoked."
                            .formatted(what, url));
        }
        String message = "git could not %s at %s: %s".formatted(what, url, Git.errorSummary(result));
        if (hasError(result, DENIED)) {
            return new GitException(
                    GitException.Kind.DENIED, message + " Give the token access to the repository's Contents.");
        }
        boolean permanent = result.timedOut() || hasError(result, PERMANENT_FAILURE);
        return new GitException(permanent ? GitException.Kind.OTHER : GitException.Kind.UNREACHABLE, message);
    }
}
