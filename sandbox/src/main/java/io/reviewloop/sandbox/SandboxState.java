package io.reviewloop.sandbox;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All of a sandbox's state. This object is also the only lock on that state. */
final class SandboxState {
    /** Static, so that ids stay unique when one database is used with two sandboxes. */
    private static final AtomicInteger LAST_ID = new AtomicInteger();

    private final String url;
    private final Path folder;
    private final Clock clock;
    private final ReadLagSimulator lag;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final FakeWebhookSender webhooks = new FakeWebhookSender();
    private final Map<String, FakeRepository> repositories = new HashMap<>();
    private final Map<String, Object> nodes = new HashMap<>();
    private final List<String> botTriggers = new CopyOnWriteArrayList<>();
    private final FakeUserDirectory people = new FakeUserDirectory();
    private final FakePullRequestSearch search = new FakePullRequestSearch(this);

    SandboxState(String url, Path folder, Clock clock) {
        this.url = url;
        this.folder = folder;
        this.clock = clock;
        this.lag = new ReadLagSimulator(clock);
    }

    String url() {
        return url;
    }

    Path folder() {
        return folder;
    }

    FakeWebhookSender webhooks() {
        return webhooks;
    }

    FakeUserDirectory people() {
        return people;
    }

    List<String> botTriggers() {
        return botTriggers;
    }

    ReadLagSimulator lag() {
        return lag;
    }

    FakePullRequestSearch search() {
        return search;
    }

    ScheduledExecutorService timer() {
        return timer;
    }

    /** GitHub's timestamps have whole seconds, so two events can have the same time. */
    Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.SECONDS);
    }

    synchronized FakeRepository add(FakeRepository repository) {
        repositories.put(repository.name().toLowerCase(Locale.ROOT), repository);
        return repository;
    }

    synchronized Optional<FakeRepository> repository(String nameWithOwner) {
        return Optional.ofNullable(repositories.get(nameWithOwner.toLowerCase(Locale.ROOT)));
    }

    synchronized <T> T create(String prefix, Function<String, T> withId) {
        String id = prefix + "_" + LAST_ID.incrementAndGet();
        T node = withId.apply(id);
        nodes.put(id, node);
        return node;
    }

    synchronized void remove(String id) {
        nodes.remove(id);
    }

    synchronized <T> Optional<T> node(String id, Class<T> type) {
        return Optional.ofNullable(nodes.get(id)).filter(type::isInstance).map(type::cast);
    }

    <T> T find(SandboxCaller caller, @Nullable Object id, Class<T> type) {
        return visibleTo(caller, String.valueOf(id), type)
                .orElseThrow(() -> FakeGraphQlException.noSuchNode(String.valueOf(id)));
    }

    <T> Optional<T> visibleTo(SandboxCaller caller, String id, Class<T> type) {
        return node(id, type).filter(node -> caller.canSee(repositoryOf(node)));
    }

    synchronized FakeRepository repositoryOf(Object node) {
        if (node instanceof FakeChecks.Run run) {
            return run.repository();
        }
        if (node instanceof FakeChecks.Status status) {
            return status.repository();
        }
        if (node instanceof FakeThread thread) {
            return repositoryOf(thread.review());
        }
        if (node instanceof FakeThread.Comment comment) {
            return repositoryOf(comment.review());
        }
        if (node instanceof FakeReview review) {
            return repositoryOf(review.pullRequest());
        }
        return (node instanceof FakeIssueComment comment ? comment.pullRequest() : (FakePullRequest) node).repository();
    }

    synchronized <T> List<T> all(Class<T> type) {
        return nodes.values().stream().filter(type::isInstance).map(type::cast).toList();
    }
}
