package io.reviewloop.rules;

import io.reviewloop.model.Lists;
import io.reviewloop.model.ProfileMatch;
import io.reviewloop.model.RepositoryRef;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses the name by which a repository's builds get their verify profile and their caches. It is a plain owner/name
 * only for the first repository that had a name which a profile lists. Every other is owner/name@ID, so that a
 * repository which takes over a name gets neither the credentials nor the caches of the one that had it.
 *
 * @param patterns those of all profiles, in lower case
 */
public record ProfileNames(Set<String> patterns) {
    /** The patterns that match a name. */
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

    /** {@code seen} are the repository's matches, oldest first. A profile that names it comes before one for an owner. */
    public String of(RepositoryRef repository, List<ProfileMatch> seen) {
        String suffix = "@" + repository.id().value().replaceAll("[^\\w-]", "");
        List<ProfileMatch> inForce = seen.stream()
                .filter(match -> patterns.contains(match.pattern()))
                .toList();
        List<String> own = inForce.stream()
                .filter(match -> match.first() && match.pattern().equals(match.name()))
                .map(ProfileMatch::name)
                .toList();
        return patterns.stream()
                .filter(pattern -> pattern.endsWith(suffix.toLowerCase(Locale.ROOT)))
                .min(Comparator.naturalOrder())
                .or(() ->
                        own.stream().filter(repository.name()::equalsIgnoreCase).findFirst())
                .or(() -> Lists.last(own))
                .orElseGet(() ->
                        inForce.stream().findFirst().map(ProfileMatch::name).orElse(repository.name()) + suffix);
    }

    /** What the loop shows if a profile lists the repository's name, but meant another repository. */
    public Optional<String> warningFor(String chosen) {
        String name = chosen.replaceFirst("@.*", "").toLowerCase(Locale.ROOT);
        return patterns.contains(name) && !patterns.contains(chosen.toLowerCase(Locale.ROOT))
                ? Optional.of(
                        "A verify profile lists %s, but another repository had that name first. Only the profile's restrictions apply here. To apply all of it, add %s to its repositories."
                                .formatted(name, chosen))
                : Optional.empty();
    }
}
