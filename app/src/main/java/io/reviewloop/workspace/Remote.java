package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.Prose;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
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

/** The repository on GitHub. Only these commands ever see the token. */
public final class Remote {
    private static final int REMEMBERED = 200;
    /** On a 401 git asks for a user name, which it is not allowed to. */
    private static final Pattern UNAUTHORIZED =
            Pattern.compile("returned error: 401|Authentication failed|could not read Username");

    private static final Pattern DENIED =
            Pattern.compile("returned error: 40[34]|[Rr]epository .*not found|Permission to .* denied");
    /** Failures that waiting does not cure: the branch is gone, or our own copy is at fault. */
    private static final Pattern LASTING = Pattern.compile(
            "couldn't find remote ref|(?m)^(?:fatal|error): .*(?:corrupt|bad object|bad config|not a git repository|is empty|necessary objects|inflate|packfile|packed-refs|broken)");

    private static final Pattern NO_SUCH_COMMIT =
            Pattern.compile("not our ref|unadvertised object|couldn't find remote ref");
    private static final Pattern MOVED = Pattern.compile("returned error: 30\\d");
    private static final Pattern WITHDRAWN = Pattern.compile("returned error: (?:410|451)");

    private static final Pattern REFUSED = Pattern.compile(
            "\\[remote rejected] \\((?!failed to (?:update|lock)|cannot lock|incorrect old value|Internal Server Error|failure\\))(.*)\\)");

    /** GitHub words this as a refusal, but it is a time-out of its own, whether or not the push changes a workflow. */
    private static final String WORKFLOW_CHECK_TIMED_OUT =
            "Unable to determine if workflow can be created or updated due to timeout";

    private static final String INSTALLATION_TOKEN_PREFIX = "ghs_";
    private static final List<Duration> PAUSES_FOR_A_NEW_TOKEN =
            List.of(Duration.ofMillis(500), Duration.ofMillis(1500), Duration.ofSeconds(4));

    public sealed interface Push {
        record Landed() implements Push {}

        /** The branch is no longer where the commit was made. */
        record Overtaken() implements Push {}

        /** By a branch rule or for want of permission, in GitHub's own words. */
        record Refused(String why) implements Push {}
    }

    private final Git git;
    private final String url;
    /** Null where no credentials may be sent. */
    private final @Nullable UnaryOperator<String> tokenOfOwner;

    /** Fetches into one mirror take turns, whichever repository they are from. */
    private final Object turn;

    /** Commits that this process has fetched or pushed whole. The mirror alone cannot say: a fetch may have died half-way. */
    private final Set<CommitId> whole = Collections.synchronizedSet(Collections.newSetFromMap(new LinkedHashMap<>() {
        @Override
        protected boolean removeEldestEntry(Map.Entry<CommitId, Boolean> eldest) {
            return size() > REMEMBERED;
        }
    }));

    Remote(Git git, String url, UnaryOperator<String> tokenOfOwner) {
        this(git, url, tokenOfOwner, null);
    }

    private Remote(Git git, String url, @Nullable UnaryOperator<String> tokenOfOwner, @Nullable Remote upstream) {
        this.git = git;
        this.url = url;
        this.tokenOfOwner = tokenOfOwner;
        this.turn = upstream == null ? this : upstream;
    }

    String owner() {
        return url.replaceFirst(".*/([^/]+)/[^/]+$", "$1");
    }

    /** As owner/name. */
    String name() {
        return url.replaceFirst(".*/([^/]+/[^/]+)\\.git$", "$1");
    }

    String url() {
        return url;
    }

    Git git() {
        return git;
    }

    /** A fork of it, named as owner/name, whose commits go into the same mirror. */
    public Remote fork(String repository) {
        return new Remote(git, urlOf(repository), tokenOfOwner, this);
    }

    /** Another repository on this host, named as owner/name, whose commits go into {@code store}. */
    Remote linked(String repository, Git store, boolean anonymous) {
        return new Remote(store, urlOf(repository), anonymous ? null : tokenOfOwner, null);
    }

    private String urlOf(String repository) {
        return url.replaceFirst("[^/]+/[^/]+$", "") + repository + ".git";
    }

    /** Fetches a submodule's commit unless it is here. Returns the reason, fit to post, if waiting would not bring it. */
    Optional<String> fetchWithoutHistory(CommitId commit) {
        // Git writes the ref last, so it proves that the fetch was whole.
        String ref = "refs/commits/" + commit;
        synchronized (turn) {
            if (leadsToCommit(ref)) {
                return Optional.empty();
            }
            Disk.requireRoom(git.folder());
            Program.Result result = download(new byte[0], "--depth=1", url, "+" + commit + ":" + ref);
            if (result.succeeded()) {
                return Optional.empty();
            }
            String complaint = result.err().text();
            if (NO_SUCH_COMMIT.matcher(complaint).find()) {
                return Optional.of("its repository does not have the commit " + commit.abbreviated());
            }
            if (MOVED.matcher(complaint).find()) {
                return Optional.of("its repository has moved, and .gitmodules has the old address");
            }
            GitException failure = failure("fetch " + commit, result);
            if (failure.kind() == GitException.Kind.DENIED
                    || (failure.kind() == GitException.Kind.UNAUTHORIZED && tokenOfOwner == null)
                    || WITHDRAWN.matcher(complaint).find()) {
                return Optional.of("its repository does not exist or cannot be read" + accessUsed());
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

    /** The end of a sentence about something that could not be read. */
    String accessUsed() {
        return tokenOfOwner == null
                ? " without credentials, which are not used for a pull request from a fork"
                : " with ReviewLoop's access";
    }

    /** Fetches a branch, and gives its tip. */
    public CommitId fetch(String branch) {
        synchronized (turn) {
            Disk.requireRoom(git.folder());
            // Hashed, since a deleted branch "a" would otherwise stand in the way of a later "a/b".
            String local = "refs/reviewloop/" + DigestUtils.md5DigestAsHex((url + " " + branch).getBytes(UTF_8));
            // On standard input, as the JVM garbles arguments beyond ASCII where the locale is not UTF-8.
            byte[] refspec = "+refs/heads/%s:%s\n".formatted(branch, local).getBytes(UTF_8);
            Program.Result result = download(refspec, "--stdin", url);
            if (!result.succeeded()) {
                throw failure("fetch " + branch, result);
            }
            CommitId tip = new CommitId(git.run("rev-parse", "--verify", local));
            whole.add(tip);
            return tip;
        }
    }

    /** The branch's tip, for which {@code expected} will do if that is here already. */
    public CommitId fetchUnlessKnown(String branch, @Nullable CommitId expected) {
        return expected != null && whole.contains(expected) ? expected : fetch(branch);
    }

    /** Fetches a commit that may be on no branch any more. False only if GitHub says that it has no such commit. */
    boolean fetchCommit(CommitId oid) {
        synchronized (turn) {
            if (has(oid)) {
                return true;
            }
            Program.Result result = download(new byte[0], url, oid.value());
            if (result.succeeded()) {
                git.run("cat-file", "-e", oid + "^{commit}");
                return true;
            }
            if (NO_SUCH_COMMIT.matcher(result.err().text()).find()) {
                return false;
            }
            throw failure("fetch commit " + oid.abbreviated(), result);
        }
    }

    boolean holdsWhatItFetched() {
        return Stream.of(whole.toArray(CommitId[]::new)).allMatch(this::has);
    }

    /** A fetch that is cut off leaves its half of a pack, and each retry would leave another. The caller has the turn. */
    private Program.Result download(byte[] input, String... what) {
        String[] command = Stream.concat(Stream.of("fetch", "--quiet", "--no-tags"), Stream.of(what))
                .toArray(String[]::new);
        try {
            return call(input, command);
        } finally {
            Machine.children(git.folder().resolve("objects/pack")).stream()
                    .filter(file -> String.valueOf(file.getFileName()).startsWith("tmp_"))
                    .forEach(Worktree::delete);
        }
    }

    /** Lets go of the branches whose last commit is older than this. Git then collects what nothing else holds. */
    void forgetBranchesBefore(Instant time) {
        synchronized (turn) {
            String deletions = git.run("for-each-ref", "--format=%(committerdate:unix) %(refname)", "refs/reviewloop")
                    .lines()
                    .map(line -> line.split(" ", 2))
                    .filter(branch -> Long.parseLong(branch[0]) < time.getEpochSecond())
                    .map(branch -> "delete " + branch[1] + "\n")
                    .collect(joining());
            if (!deletions.isEmpty()) {
                whole.clear();
                git.feed(deletions.getBytes(UTF_8), "update-ref", "--stdin");
            }
        }
    }

    boolean has(CommitId oid) {
        return leadsToCommit(oid.value());
    }

    private boolean leadsToCommit(String revision) {
        return git.attempt("cat-file", "-e", revision + "^{commit}").succeeded();
    }

    /**
     * Moves the branch from {@code parent} to its child {@code commit}, which is always a fast-forward. The lease makes
     * it stricter than a plain push, which would also bring back a deleted branch, or commits that the author dropped.
     */
    public Push push(CommitId commit, CommitId parent, String branch) {
        return update(branch, lease(branch, parent), named(commit));
    }

    private static String lease(String branch, CommitId tip) {
        return "--force-with-lease=refs/heads/" + branch + ":" + tip;
    }

    /** To git, pushing nothing means deleting the branch. */
    private static CommitId named(CommitId commit) {
        if (commit.value().isBlank()) {
            throw new GitException(GitException.Kind.OTHER, "git named no commit to push, so nothing was pushed.");
        }
        return commit;
    }

    /** Makes or replaces a branch that is ours alone. */
    Push overwrite(CommitId commit, String branch) {
        return update(branch, "--force", named(commit));
    }

    /** Deletes the branch, unless it has moved on from {@code tip}. */
    Push delete(String branch, CommitId tip) {
        return update(branch, lease(branch, tip), null);
    }

    /** Like {@link #fetch}, for a branch that need not exist. Nothing in the mirror keeps its commits. */
    synchronized Optional<CommitId> fetchIfPresent(String branch) {
        String ref = "refs/heads/" + branch;
        Program.Result result = call(new byte[0], "ls-remote", url, ref);
        if (!result.succeeded()) {
            throw failure("look up " + branch, result);
        }
        Optional<CommitId> tip = result.out()
                .text()
                .lines()
                .filter(line -> line.endsWith("\t" + ref))
                .map(line -> new CommitId(line.substring(0, line.indexOf('\t'))))
                .findFirst();
        if (tip.isPresent() && !fetchCommit(tip.get())) {
            throw new GitException(
                    GitException.Kind.UNREACHABLE, "git could not fetch %s at %s.".formatted(branch, url));
        }
        return tip;
    }

    /** A null commit deletes the branch. */
    private Push update(String branch, String force, @Nullable CommitId commit) {
        Program.Result result = call(
                new byte[0], "push", "--porcelain", force, url, Objects.toString(commit, "") + ":refs/heads/" + branch);
        if (result.succeeded()) {
            if (commit != null) {
                whole.add(commit);
            }
            return new Push.Landed();
        }
        if ((result.out().text() + result.err().text()).contains(WORKFLOW_CHECK_TIMED_OUT)) {
            throw new GitException(
                    GitException.Kind.UNREACHABLE,
                    "GitHub did not take the push to %s, as its check for changed workflows timed out."
                            .formatted(branch));
        }
        Matcher refused = REFUSED.matcher(result.out().text());
        if (refused.find()) {
            String said = result.err()
                    .text()
                    .lines()
                    .filter(line -> line.startsWith("remote:"))
                    .map(line -> line.substring("remote:".length()))
                    .collect(joining(" "));
            return new Push.Refused(Prose.clip(Prose.oneLine("%s (%s)".formatted(said, refused.group(1))), 800));
        }
        if (result.out().text().contains("[rejected]")) {
            return new Push.Overtaken();
        }
        if (DENIED.matcher(result.err().text()).find()) {
            return new Push.Refused(
                    Git.complaint(result) + " The token needs write access to the repository's Contents");
        }
        throw failure("push to " + branch, result);
    }

    /** Asks GitHub to open a push, and sends nothing. Empty if it would take one. */
    public Optional<String> objectionToPushing() {
        Program.Result result =
                call(new byte[0], "push", "--dry-run", "--porcelain", url, ":refs/heads/reviewloop/no-such-branch");
        if (result.succeeded()) {
            return Optional.empty();
        }
        GitException failure = failure("try a push", result);
        return switch (failure.kind()) {
            case UNAUTHORIZED, DENIED -> Optional.of(Git.complaint(result));
            case UNREACHABLE, OTHER -> throw failure;
        };
    }

    private Program.Result call(byte[] input, String... arguments) {
        return authorized(
                authorization -> sending(authorization).attempt(input, arguments),
                result -> !result.succeeded()
                        && UNAUTHORIZED.matcher(result.err().text()).find());
    }

    /**
     * Makes a request with the value of the Authorization header, which is for this host only. GitHub can reject a new
     * installation token for a few seconds. A rejected request had no effect, so it is repeated with the same token.
     */
    <T> T authorized(Function<Optional<String>, T> request, Predicate<T> rejected) {
        Optional<String> token = Optional.ofNullable(tokenOfOwner).map(tokens -> tokens.apply(owner()));
        Optional<String> authorization = token.map(value -> "x-access-token:" + value)
                .map(login -> "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        T answer = request.apply(authorization);
        if (token.filter(value -> value.startsWith(INSTALLATION_TOKEN_PREFIX)).isEmpty()) {
            return answer;
        }
        for (Duration pause : PAUSES_FOR_A_NEW_TOKEN) {
            if (!rejected.test(answer)) {
                break;
            }
            sleep(pause);
            answer = request.apply(authorization);
        }
        return answer;
    }

    private static void sleep(Duration pause) {
        try {
            Thread.sleep(pause.toMillis());
        } catch (InterruptedException e) {
            throw new CancellationException("Interrupted while waiting for GitHub to accept a new token");
        }
    }

    private Git sending(Optional<String> authorization) {
        return git.configured(Map.of(
                "http.extraHeader",
                // To git, an empty value means no header.
                authorization.map(value -> "Authorization: " + value).orElse(""),
                "http.followRedirects",
                "false",
                "http.lowSpeedLimit",
                "1",
                "http.lowSpeedTime",
                "120"));
    }

    private GitException failure(String what, Program.Result result) {
        if (UNAUTHORIZED.matcher(result.err().text()).find()) {
            return new GitException(
                    GitException.Kind.UNAUTHORIZED,
                    "git could not %s at %s: GitHub rejected the token (401). Replace it if it has expired or been revoked."
                            .formatted(what, url));
        }
        String message = "git could not %s at %s: %s".formatted(what, url, Git.complaint(result));
        if (DENIED.matcher(result.err().text()).find()) {
            return new GitException(
                    GitException.Kind.DENIED, message + " Give the token access to the repository's Contents.");
        }
        boolean lasting =
                result.timedOut() || LASTING.matcher(result.err().text()).find();
        return new GitException(lasting ? GitException.Kind.OTHER : GitException.Kind.UNREACHABLE, message);
    }
}
