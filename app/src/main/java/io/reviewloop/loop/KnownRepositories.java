package io.reviewloop.loop;

import io.reviewloop.config.Settings;
import io.reviewloop.github.Directory;
import io.reviewloop.github.GitHubException;
import io.reviewloop.github.GitHubs;
import io.reviewloop.ledger.RepositoryIds;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.Loop;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.RepositoryRef;
import io.reviewloop.rules.ProfileNames;
import io.reviewloop.workspace.BuildTarget;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Recognises repositories by their ids, so that their profiles, loops and quarantines follow a rename. */
@Component
public class KnownRepositories {
    private static final Logger log = LoggerFactory.getLogger(KnownRepositories.class);

    private final ProfileNames names;
    private final RepositoryIds ids;
    private final GitHubs githubs;
    private final Store store;

    /** The repositories for which this node has asked GitHub where the profiles' names lead. */
    private final Set<NodeId> lookedUpFor = ConcurrentHashMap.newKeySet();

    public KnownRepositories(Settings settings, RepositoryIds ids, GitHubs githubs, Store store) {
        this.names = new ProfileNames(settings.verify().profiles().values().stream()
                .flatMap(profile -> profile.repositories().stream())
                .map(pattern -> pattern.strip().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet()));
        this.ids = ids;
        this.githubs = githubs;
        this.store = store;
    }

    /** Records what a fresh read says of the pull request's repository. It may ask GitHub, so it is never called in a transaction. */
    public void see(PullRequest pullRequest) {
        RepositoryRef repository = RepositoryRef.of(pullRequest);
        boolean firstSight = !lookedUpFor.contains(repository.id());
        if (firstSight && isListedButUnmatched(repository.name())) {
            // An older loop may show that another repository had the name first.
            lookUpLoops();
        }
        record(pullRequest.id(), repository);
        if (firstSight) {
            lookUpProfiles();
            lookedUpFor.add(repository.id());
        }
    }

    private boolean isListedButUnmatched(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return names.plainNames().contains(lower) && !ids.isMatched(lower);
    }

    /** For a pull request that has been {@linkplain #see seen}. */
    public BuildTarget targetOf(PullRequest pullRequest) {
        return BuildTarget.of(pullRequest, profileNameOf(RepositoryRef.of(pullRequest)));
    }

    /** The name that picks the loop's verify profile. */
    String profileNameOf(Loop loop) {
        String name = loop.ref().repository();
        return names.patterns().isEmpty()
                ? name
                : ids.of(loop)
                        .map(id -> profileNameOf(new RepositoryRef(id, name)))
                        .orElse(name);
    }

    /** The same for a repository that has a loop, and has this name now. */
    public String profileNameOf(String name) {
        return ids.latestNamed(name)
                .map(id -> profileNameOf(new RepositoryRef(id, name)))
                .orElse(name);
    }

    private String profileNameOf(RepositoryRef repository) {
        return names.of(repository, ids.matchesOf(repository.id()));
    }

    Optional<String> warningFor(BuildTarget target) {
        return names.warningFor(target.repository());
    }

    /** Asks GitHub for the ids that loops and profiles still lack. */
    public void lookUpMissingIds() {
        try {
            lookUpLoops();
            lookUpProfiles();
        } catch (GitHubException e) {
            log.warn(
                    "The ids of some repositories could not be looked up, and are asked for again in an hour. {}",
                    e.getMessage());
        }
    }

    /** Release 0.1.0 stored no ids. */
    private void lookUpLoops() {
        Map<String, List<NodeId>> byOwner = ids.unidentified().stream()
                .collect(Collectors.groupingBy(
                        RepositoryIds.Unidentified::owner,
                        Collectors.mapping(RepositoryIds.Unidentified::nodeId, Collectors.toList())));
        byOwner.forEach((owner, pullRequests) -> {
            Map<NodeId, RepositoryRef> found =
                    ask(owner, directory -> directory.repositoriesOf(pullRequests), Map.of());
            for (NodeId id : pullRequests) {
                Optional.ofNullable(found.get(id))
                        .ifPresentOrElse(repository -> record(id, repository), () -> ids.markGone(id));
            }
        });
    }

    /**
     * GitHub redirects a name that was given up, which finds a repository that was renamed before we first saw it. If
     * GitHub is unavailable this throws, because a build must not go ahead without its profile.
     */
    private void lookUpProfiles() {
        for (String name : names.plainNames()) {
            if (!ids.isMatched(name)) {
                String owner = name.substring(0, name.indexOf('/'));
                ask(owner, directory -> directory.repositoryNamed(name), Optional.<RepositoryRef>empty())
                        .ifPresent(found -> addMatches(found.id(), name));
            }
        }
    }

    /** One owner's credential that GitHub rejects must not hold up the loops of other owners. */
    private <T> T ask(String owner, Function<Directory, T> question, T ifRejected) {
        try {
            return question.apply(githubs.of(owner).directory());
        } catch (GitHubException e) {
            if (!e.isRefusal() && e.kind() != GitHubException.Kind.UNAUTHORIZED) {
                throw e;
            }
            log.warn("The repositories of {} could not be looked up. {}", owner, e.getMessage());
            return ifRejected;
        }
    }

    private void record(NodeId pullRequestId, RepositoryRef repository) {
        store.transactions().executeWithoutResult(transaction -> {
            ids.update(pullRequestId, repository).forEach(earlier -> addMatches(repository.id(), earlier));
            addMatches(repository.id(), repository.name());
        });
    }

    private void addMatches(NodeId repositoryId, String name) {
        names.matching(name).forEach(pattern -> ids.addMatch(pattern, repositoryId, name));
    }
}
