package io.reviewloop.loop.service;

import static java.util.Objects.requireNonNull;

import io.reviewloop.access.Requester;
import io.reviewloop.github.Permission;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.steps.LoopViewFactory;
import io.reviewloop.loop.store.LoopSearchStore;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Finds the pull requests of a branch, and the loop of a pull request. It changes nothing. */
@Service
public record PullRequestFinder(
        GitHubClientRegistry githubs, LoopSearchStore search, LoopAuthorizer authorizer, LoopViewFactory views) {
    /** {@code pullRequest} is the pull request's URL. */
    public record BranchPullRequest(String pullRequest, String title, boolean open) {}

    /** Does not fetch the pull request from GitHub, so that an operator can find and stop a loop during an outage. */
    public LoopView findLoop(Requester requester, String pullRequestText) {
        PullRequestRef ref =
                PullRequestRef.parse(pullRequestText, githubs.host().web());
        Supplier<Problem> notFound = () -> Problem.notFound(
                "%s has no loop. Register it with MCP's register_pull_request, or run: reviewloop add %s"
                        .formatted(ref, ref));
        return views.of(authorizer.require(
                requester, Permission.READ, search.findId(ref).orElseThrow(notFound), notFound));
    }

    /** Lists the branch's pull requests, oldest first. {@code host} is the host of the caller's git remote. */
    public List<BranchPullRequest> listForBranch(
            Requester requester, @Nullable String host, String repository, String branch) {
        if (host != null && !mayBeConfiguredHost(host.toLowerCase(Locale.ROOT))) {
            throw Problem.invalid(
                    "That repository is on %s, but this service works with %s. Name the pull request, or use a service whose reviewloop.github.url is that host."
                            .formatted(
                                    TextFormat.truncate(host, 200),
                                    githubs.host().web().getAuthority()));
        }
        if (!RepositoryName.isValid(repository) || branch.isBlank()) {
            throw Problem.invalid("Give repository as owner/name, and branch as the name of the pull request's head.");
        }
        requester.require(Permission.READ, repository);
        String[] names = repository.split("/", 2);
        try {
            return githubs
                    .clientFor(names[0])
                    .findByBranch(names[0], names[1], branch)
                    .orElseThrow(() -> Problem.notFound(
                            "GitHub has no repository %s that the service's token can see. Check the name, and the token's access."
                                    .formatted(repository)))
                    .stream()
                    // GitHub matches only the branch name, and a fork's branch with that name is someone else's work.
                    .filter(found -> !found.fork())
                    .map(found -> new BranchPullRequest(found.url(), found.title(), found.isOpen()))
                    .toList();
        } catch (GitHubException e) {
            throw new Problem(
                    Problem.Kind.UPSTREAM, "%s could not be looked up. %s".formatted(repository, e.getMessage()));
        }
    }

    /** The match is loose because of SSH hosts and aliases such as ssh.github.com, github.com-work or just work. */
    private boolean mayBeConfiguredHost(String host) {
        String configuredHost = requireNonNull(githubs.host().web().getHost()).toLowerCase(Locale.ROOT);
        return host.contains(configuredHost) || !host.contains(".");
    }
}
