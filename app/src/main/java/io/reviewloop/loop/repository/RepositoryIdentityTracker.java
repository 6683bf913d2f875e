package io.reviewloop.loop.repository;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.RepositoryRef;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubDirectory;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.repository.RepositoryIdentityStore.UnidentifiedPullRequest;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.workspace.build.VerifyProfileNames;
import io.reviewloop.workspace.build.VerifySettings;
import io.reviewloop.workspace.confinement.BuildTarget;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Recognises repositories by their ids, so that their profiles, loops and quarantines follow a rename. */
@Component
public class RepositoryIdentityTracker implements VerifyProfileNames {
    private static final Logger log = LoggerFactory.getLogger(RepositoryIdentityTracker.class);

    private final VerifyProfileNameResolver names;
    private final RepositoryIdentityStore ids;
    private final GitHubClientRegistry githubs;
    private final LoopDatabase database;

    /** The repositories for which this node has already resolved the profiles' repository names on GitHub. */
    private final Set<NodeId> lookedUpFor = ConcurrentHashMap.newKeySet();

    public RepositoryIdentityTracker(
            VerifySettings settings, RepositoryIdentityStore ids, GitHubClientRegistry githubs, LoopDatabase database) {
        this.names = new VerifyProfileNameResolver(settings.profiles().values().stream()
                .flatMap(profile -> profile.repositories().stream())
                .map(pattern -> pattern.strip().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet()));
        this.ids = ids;
        this.githubs = githubs;
        this.database = database;
    }

    /** Stores the repository's id and current name. It may call GitHub, so it must not run in a transaction. */
    public void recordRepositoryOf(PullRequest pullRequest) {
        RepositoryRef repository = RepositoryRef.of(pullRequest);
        boolean firstTime = !lookedUpFor.contains(repository.id());
        if (firstTime && isListedButUnmatched(repository.name())) {
            // An older loop may show that another repository had the name first.
            lookUpLoops(anyOwner -> true);
        }
        record(pullRequest.id(), repository);
        if (firstTime) {
            lookUpProfiles(anyOwner -> true);
            lookedUpFor.add(repository.id());
        }
    }

    private boolean isListedButUnmatched(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return names.plainNames().contains(lower) && !ids.isMatched(lower);
    }

    /** The pull request must have been passed to {@link #recordRepositoryOf} first. */
    public BuildTarget targetOf(PullRequest pullRequest) {
        return BuildTarget.of(pullRequest, profileNameOf(RepositoryRef.of(pullRequest)));
    }

    /** The name that selects the loop's verify profile. */
    public String profileNameOf(Loop loop) {
        String name = loop.ref().repository();
        return names.patterns().isEmpty() ? name : profileNameOf(ids.findRepositoryId(loop), name);
    }

    /** Returns the name that selects the verify profile, given the current name of a repository with a loop. */
    @Override
    public String profileNameOf(String name) {
        return profileNameOf(ids.findLatestIdByName(name), name);
    }

    private String profileNameOf(Optional<NodeId> id, String name) {
        return id.map(known -> profileNameOf(new RepositoryRef(known, name))).orElse(name);
    }

    private String profileNameOf(RepositoryRef repository) {
        return names.of(repository, ids.findProfileMatches(repository.id()));
    }

    Optional<String> warningFor(BuildTarget target) {
        return names.warningFor(target.repository());
    }

    /** Lists the owners, in lower case, whose loops or profiles lack a repository's id. */
    List<String> listOwnersLackingIds() {
        return Stream.concat(
                        ids.listUnidentified().stream().map(loop -> loop.owner().toLowerCase(Locale.ROOT)),
                        names.plainNames().stream()
                                .filter(name -> !ids.isMatched(name))
                                .map(RepositoryIdentityTracker::ownerOf))
                .distinct()
                .toList();
    }

    private static String ownerOf(String repository) {
        return repository.substring(0, repository.indexOf('/'));
    }

    /** Asks GitHub for the ids that the loops and profiles of these owners still lack. */
    public void lookUpMissingIds(Predicate<String> owners) {
        try {
            lookUpLoops(owners);
            lookUpProfiles(owners);
        } catch (GitHubException e) {
            log.warn(
                    "The ids of some repositories could not be looked up, and are asked for again in an hour. {}",
                    e.getMessage());
        }
    }

    /** Release 0.1.0 stored no ids. */
    private void lookUpLoops(Predicate<String> owners) {
        Map<String, List<NodeId>> byOwner = ids.listUnidentified().stream()
                .filter(loop -> owners.test(loop.owner().toLowerCase(Locale.ROOT)))
                .collect(Collectors.groupingBy(
                        UnidentifiedPullRequest::owner,
                        Collectors.mapping(UnidentifiedPullRequest::nodeId, Collectors.toList())));
        byOwner.forEach((owner, pullRequests) -> {
            Map<NodeId, RepositoryRef> found =
                    query(owner, directory -> directory.findRepositoriesOfPullRequests(pullRequests), Map.of());
            for (NodeId id : pullRequests) {
                Optional.ofNullable(found.get(id))
                        .ifPresentOrElse(repository -> record(id, repository), () -> ids.markGone(id));
            }
        });
    }

    /**
     * GitHub redirects a former name, which finds a repository that was renamed before we first saw it. Throws if
     * GitHub is unavailable, because a build must not run without its profile.
     */
    private void lookUpProfiles(Predicate<String> owners) {
        for (String name : names.plainNames()) {
            String owner = ownerOf(name);
            if (owners.test(owner) && !ids.isMatched(name)) {
                query(owner, directory -> directory.findRepository(name), Optional.<RepositoryRef>empty())
                        .ifPresent(found -> addMatches(found.id(), name));
            }
        }
    }

    /** If GitHub rejects one owner's credential, that must not block the loops of other owners. */
    private <T> T query(String owner, Function<GitHubDirectory, T> lookup, T ifRejected) {
        try {
            return lookup.apply(githubs.clientFor(owner).directory());
        } catch (GitHubException e) {
            if (!e.isRejection() && e.kind() != GitHubException.Kind.UNAUTHORIZED) {
                throw e;
            }
            log.warn("The repositories of {} could not be looked up. {}", owner, e.getMessage());
            return ifRejected;
        }
    }

    private void record(NodeId pullRequestId, RepositoryRef repository) {
        database.runInTransaction(() -> {
            ids.update(pullRequestId, repository).forEach(earlier -> addMatches(repository.id(), earlier));
            addMatches(repository.id(), repository.name());
        });
    }

    private void addMatches(NodeId repositoryId, String name) {
        names.matching(name).forEach(pattern -> ids.addProfileMatch(pattern, repositoryId, name));
    }
}
