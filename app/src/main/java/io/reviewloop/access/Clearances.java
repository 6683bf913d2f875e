package io.reviewloop.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.reviewloop.config.Settings;
import io.reviewloop.github.Directory;
import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubException;
import io.reviewloop.github.GitHubs;
import io.reviewloop.ledger.LoopSearch;
import io.reviewloop.ledger.Organisations;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Person;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Visibility;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/** GitHub's word on people's memberships and permissions. It holds for a few minutes, and never longer, even if GitHub is down. */
@Component
class Clearances {
    private static final Logger log = LoggerFactory.getLogger(Clearances.class);
    private static final int MOST_ANSWERS = 200_000;

    /** {@code place} is an organisation, or a repository in lower case. */
    private record Question(Person person, String place) {}

    private final GitHubs githubs;
    private final LoopSearch loops;
    private final Organisations known;
    private final Cache<Question, Boolean> memberships;
    private final Cache<Question, Directory.Grant> permissions;

    Clearances(GitHubs githubs, LoopSearch loops, Organisations known, Settings settings, Clock clock) {
        this.known = known;
        this.githubs = githubs;
        this.loops = loops;
        Caffeine<Object, Object> briefly = Caffeine.newBuilder()
                .maximumSize(MOST_ANSWERS)
                .expireAfterWrite(settings.signIn().recheck())
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()));
        this.memberships = briefly.build();
        this.permissions = briefly.build();
    }

    /** One organisation that GitHub cannot speak for does not shut out the members of another. */
    boolean isMemberOfAny(Person person, List<String> organisations) {
        boolean unsure = false;
        for (String organisation : organisations) {
            try {
                if (memberships.get(new Question(person, organisation), question -> isMember(person, organisation))) {
                    return true;
                }
            } catch (GitHubException e) {
                log.warn(
                        "GitHub did not say whether {} is a member of {}. {}",
                        person.login(),
                        organisation,
                        e.getMessage());
                unsure = true;
            }
        }
        if (unsure) {
            throw unanswered("which organisations you belong to");
        }
        return false;
    }

    /** An entry with no id means the organisation that had its name when the first member was admitted. */
    private boolean isMember(Person person, String entry) {
        String[] parts = entry.split(":", 2);
        Long found =
                githubs.of(parts[0]).directory().membership(person, parts[0]).orElse(null);
        if (found == null) {
            return false;
        }
        long meant = parts.length > 1 ? Long.parseLong(parts[1]) : known.firstNamed(parts[0], found);
        if (found != meant) {
            log.warn(
                    "The name {} has passed to another organisation, whose members are not admitted. To admit them, write {}:{} in reviewloop.sign-in.organisations.",
                    parts[0],
                    parts[0],
                    found);
        }
        return found == meant;
    }

    /** For one request, in which the repositories that have loops are gone through once at most. */
    Rights rightsOf(Person person) {
        Supplier<Map<Question, Directory.Grant>> everywhere =
                SingletonSupplier.of(() -> ask(person, loops.repositories()));
        return new Rights() {
            @Override
            public Permission in(String repository, @Nullable NodeId id) {
                Directory.Grant grant = ask(person, Set.of(repository.toLowerCase(Locale.ROOT)))
                        .values()
                        .iterator()
                        .next();
                return id == null || id.equals(grant.repositoryId()) ? grant.permission() : Permission.NONE;
            }

            @Override
            public Visibility where(Permission needed) {
                return Visibility.of(everywhere.get().entrySet().stream()
                        .filter(answer -> answer.getValue().permission().covers(needed))
                        .flatMap(answer -> Stream.of(
                                answer.getKey().place(),
                                Objects.toString(answer.getValue().repositoryId(), null)))
                        .filter(Objects::nonNull)
                        .collect(Collectors.toSet()));
            }
        };
    }

    void forget(Person person) {
        Stream.of(memberships, permissions)
                .forEach(cache -> cache.asMap()
                        .keySet()
                        .removeIf(question -> question.person().id() == person.id()));
    }

    private Map<Question, Directory.Grant> ask(Person person, Set<String> repositories) {
        List<Question> questions = repositories.stream()
                .map(repository -> new Question(person, repository))
                .toList();
        try {
            return permissions.getAll(questions, open -> askGitHub(person, open));
        } catch (GitHubException e) {
            log.warn("GitHub did not say what {} may do. {}", person.login(), e.getMessage());
            throw unanswered("which repositories you may see");
        }
    }

    private Map<Question, Directory.Grant> askGitHub(Person person, Set<? extends Question> questions) {
        Map<Question, Directory.Grant> answers = new HashMap<>();
        questions.stream()
                .map(Question::place)
                .collect(Collectors.groupingBy(
                        repository -> githubs.of(repository.substring(0, repository.indexOf('/')))))
                .forEach((github, repositories) -> askWith(github, person, repositories)
                        .forEach((repository, grant) -> answers.put(new Question(person, repository), grant)));
        return answers;
    }

    /** A credential that GitHub has shut out hides its own repositories, and no others. */
    private static Map<String, Directory.Grant> askWith(GitHub github, Person person, List<String> repositories) {
        try {
            return github.directory().permissions(person, repositories);
        } catch (GitHubException e) {
            if (!e.isRefusal() && e.kind() != GitHubException.Kind.UNAUTHORIZED) {
                throw e;
            }
            log.warn(
                    "The repositories of the credential {} are hidden from {}. {}",
                    github.name(),
                    person.login(),
                    e.getMessage());
            return repositories.stream()
                    .collect(Collectors.toMap(repository -> repository, repository -> Directory.Grant.NONE));
        }
    }

    /** Without GitHub's words, which can name what the person may not see. */
    private static Problem unanswered(String what) {
        return new Problem(
                Problem.Kind.UPSTREAM,
                "GitHub did not tell the service %s, so nothing was shown or done. Try again. If it lasts, tell an operator: the service's log says why."
                        .formatted(what));
    }
}
