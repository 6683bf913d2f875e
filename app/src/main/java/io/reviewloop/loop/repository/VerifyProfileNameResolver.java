package io.reviewloop.loop.repository;

import io.reviewloop.github.RepositoryRef;
import io.reviewloop.platform.Lists;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses the name that selects a repository's verify profile and caches, from the profiles' lower-case patterns. Only
 * the first repository with a listed name gets the plain owner/name. Any other gets owner/name@ID, so that one which
 * takes over a name gets neither the credentials nor the caches of the previous one.
 */
public record VerifyProfileNameResolver(Set<String> patterns) {

    public List<String> matching(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return Stream.of(lower, lower.replaceFirst("/.*", "/*"))
                .filter(patterns::contains)
                .toList();
    }

    /** The patterns that name one repository, and give no id. */
    public List<String> plainNames() {
        return patterns.stream()
                .filter(pattern -> !pattern.endsWith("/*") && !pattern.contains("@"))
                .toList();
    }

    /** {@code seen} is ordered oldest first. A profile for the repository wins over one for its owner. */
    public String of(RepositoryRef repository, List<VerifyProfileMatch> seen) {
        String suffix = "@" + repository.id().value().replaceAll("[^\\w-]", "");
        List<VerifyProfileMatch> currentMatches = seen.stream()
                .filter(match -> patterns.contains(match.pattern()))
                .toList();
        List<String> ownedNames = currentMatches.stream()
                .filter(match -> match.first() && match.pattern().equals(match.name()))
                .map(VerifyProfileMatch::name)
                .toList();
        String firstName = currentMatches.isEmpty()
                ? repository.name()
                : currentMatches.get(0).name();
        Stream<String> ownedNow = ownedNames.stream().filter(repository.name()::equalsIgnoreCase);
        return patterns.stream()
                .filter(pattern -> pattern.endsWith(suffix.toLowerCase(Locale.ROOT)))
                .min(Comparator.naturalOrder())
                .or(ownedNow::findFirst)
                .or(() -> Lists.last(ownedNames))
                .orElse(firstName + suffix);
    }

    /** Returns a warning if a profile lists the repository's name, but was meant for another repository. */
    public Optional<String> warningFor(String chosen) {
        String name = chosen.replaceFirst("@.*", "").toLowerCase(Locale.ROOT);
        return patterns.contains(name) && !patterns.contains(chosen.toLowerCase(Locale.ROOT))
                ? Optional.of(
                        "A verify profile lists %s, but another repository had that name first. Only the profile's restrictions apply here. To apply all of it, add %s to its repositories."
                                .formatted(name, chosen))
                : Optional.empty();
    }
}
