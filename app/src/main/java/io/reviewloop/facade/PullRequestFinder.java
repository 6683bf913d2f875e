package io.reviewloop.facade;

import static java.util.Objects.requireNonNull;

import io.reviewloop.access.Requester;
import io.reviewloop.github.GitHubException;
import io.reviewloop.github.GitHubs;
import io.reviewloop.ledger.LoopIds;
import io.reviewloop.loop.Views;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequestRef;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Leads from a branch to its pull requests, and from a pull request to its loop. It changes nothing. */
@Service
public class PullRequestFinder {
    /** {@code pullRequest} is its URL. */
    public record BranchPullRequest(String pullRequest, String title, boolean open) {}

    private final GitHubs githubs;
    private final LoopIds ids;
    private final Permits permits;
    private final Views views;

    PullRequestFinder(GitHubs githubs, LoopIds ids, Permits permits, Views views) {
        this.githubs = githubs;
        this.ids = ids;
        this.permits = permits;
        this.views = views;
    }

    /** Does not ask GitHub for the pull request, so an operator can find and stop a loop during an outage. */
    public LoopView loopOf(Requester who, String pasted) {
        PullRequestRef ref = PullRequestRef.parse(pasted, githubs.host().web());
        Supplier<Problem> unknown =
                () -> Problem.notFound("%s has no loop. Register it: reviewloop add %s".formatted(ref, ref));
        return views.of(permits.require(who, Permission.READ, ids.of(ref).orElseThrow(unknown), unknown));
    }

    /** Oldest first. {@code host} is the one in the caller's git remote. */
    public List<BranchPullRequest> ofBranch(Requester who, @Nullable String host, String repository, String branch) {
        if (host != null && !mayBeOurs(host.toLowerCase(Locale.ROOT))) {
            throw Problem.invalid(
                    "That repository is on %s, but this service works with %s. Name the pull request, or use a service whose reviewloop.github.url is that host."
                            .formatted(
                                    Prose.clip(host, 200), githubs.host().web().getAuthority()));
        }
        if (!RepositoryName.isValid(repository) || branch.isBlank()) {
            throw Problem.invalid("Give repository as owner/name, and branch as the name of the pull request's head.");
        }
        who.require(Permission.READ, repository);
        String[] names = repository.split("/", 2);
        try {
            return githubs
                    .of(names[0])
                    .findByBranch(names[0], names[1], branch)
                    .orElseThrow(() -> Problem.notFound(
                            "GitHub has no repository %s that the service's token can see. Check the name, and the token's access."
                                    .formatted(repository)))
                    .stream()
                    // GitHub matches the name alone, and a fork's branch of that name is somebody else's work.
                    .filter(found -> !found.fork())
                    .map(found -> new BranchPullRequest(found.url(), found.title(), found.isOpen()))
                    .toList();
        } catch (GitHubException e) {
            throw new Problem(
                    Problem.Kind.UPSTREAM, "%s could not be looked up. %s".formatted(repository, e.getMessage()));
        }
    }

    /** Catches a namesake on another forge. It is loose because of SSH: ssh.github.com, github.com-work, or just work. */
    private boolean mayBeOurs(String host) {
        String ours = requireNonNull(githubs.host().web().getHost()).toLowerCase(Locale.ROOT);
        return host.contains(ours) || !host.contains(".");
    }
}
