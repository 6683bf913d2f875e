package io.reviewloop.worker.fallback;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.platform.Problem;
import io.reviewloop.testing.TestClock;
import io.reviewloop.testing.WorkerTaskFixtures;
import io.reviewloop.worker.RepositoryInstructions;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.workspace.git.Worktree;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FallbackWorkerTest {
    private static final Worker.TaskContext CONTEXT = WorkerTaskFixtures.taskContext(RepositoryInstructions.NONE);
    private static Worktree worktree;

    private final TestClock clock = new TestClock();
    private final List<String> asked = new ArrayList<>();
    private final Map<String, WorkerFailure.Kind> failures = new HashMap<>();
    private final Worker chain = new FallbackWorker(worker("a"), List.of(worker("b"), worker("c")), clock);
    private String rejectsPullRequest = "";
    private String failsSmokeRun = "";

    @BeforeAll
    static void checkOut(@TempDir Path folder) throws IOException {
        worktree = WorkerTaskFixtures.worktree(folder, Map.of("a.txt", "a\n"));
    }

    /** A worker that treats every task alike, so that it also has the tasks that are added later. */
    private Worker worker(String name) {
        return (Worker) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Worker.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "name" -> name;
                    case "hashCode" -> name.hashCode();
                    case "hasModel" -> true;
                    case "warnings" -> List.of();
                    case "rejectionReason" -> Optional.of("A fork.").filter(reason -> name.equals(rejectsPullRequest));
                    default -> answer(name);
                });
    }

    private WorkerResult<?> answer(String name) {
        asked.add(name);
        if (name.equals(failsSmokeRun)) {
            throw new Problem(Problem.Kind.UPSTREAM, "It failed its smoke run.");
        }
        return failures.containsKey(name)
                ? new WorkerResult.Failed<>(
                        new WorkerFailure(failures.get(name), "Worker %s failed.".formatted(name), "secret"))
                : new WorkerResult.Answered<>(List.of()).attributedTo(name, "model-" + name);
    }

    private String askedForNextTask() {
        asked.clear();
        chain.triage(CONTEXT, List.of(), worktree);
        return String.join("", asked);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                           |                |        | a   | the a worker with model-a
            OUTAGE         |                |        | ab  | the b worker with model-b, as a fallback
            OUTAGE         | OUTAGE         |        | abc | the c worker with model-c, as a fallback
            OUTAGE         | NOT_SET_UP     |        | abc | the c worker with model-c, as a fallback
            UNUSABLE       |                |        | a   | UNUSABLE Worker a failed.
            NOT_REPEATABLE |                |        | a   | NOT_REPEATABLE Worker a failed.
            NOT_SET_UP     |                |        | a   | NOT_SET_UP Worker a failed.
            OUTAGE         | UNUSABLE       |        | ab  | UNUSABLE Worker b failed.
            OUTAGE         | NOT_REPEATABLE |        | ab  | NOT_REPEATABLE Worker b failed.
            OUTAGE         | NOT_SET_UP     | OUTAGE | abc | OUTAGE Worker a failed. The fallback worker b is unavailable too. Worker b failed. The fallback worker c is unavailable too. Worker c failed.
            """)
    void onlyAnOutagePassesATaskOn(
            WorkerFailure.Kind a, WorkerFailure.Kind b, WorkerFailure.Kind c, String order, String outcome) {
        failures.put("a", a);
        failures.put("b", b);
        failures.put("c", c);
        failures.values().removeIf(Objects::isNull);

        WorkerResult<?> result = chain.triage(CONTEXT, List.of(), worktree);

        assertThat(String.join("", asked)).isEqualTo(order);
        assertThat(
                        result instanceof WorkerResult.Failed<?> failed
                                ? failed.failure().kind() + " "
                                        + failed.failure().reason()
                                : ((WorkerResult.Answered<?>) result).madeBy().describe())
                .isEqualTo(outcome);
    }

    @Test
    void aFailedSmokeRunEndsTheTaskOnlyForTheFirstWorker() {
        failsSmokeRun = "a";
        assertThatThrownBy(this::askedForNextTask).isInstanceOf(Problem.class);

        failsSmokeRun = "b";
        failures.put("a", WorkerFailure.Kind.OUTAGE);
        assertThat(askedForNextTask()).isEqualTo("abc");
    }

    @Test
    void everyKindOfTaskIsPassedOn() throws ReflectiveOperationException {
        failures.put("a", WorkerFailure.Kind.OUTAGE);
        Map<Class<?>, Object> arguments = Map.of(Worker.TaskContext.class, CONTEXT, Worktree.class, worktree);
        var tasks = Stream.of(Worker.class.getMethods())
                .filter(method -> method.getReturnType() == WorkerResult.class)
                .toList();

        assertThat(tasks).hasSizeGreaterThan(3);
        for (var task : tasks) {
            asked.clear();
            task.invoke(
                    chain,
                    Stream.of(task.getParameterTypes()).map(arguments::get).toArray());
            assertThat(asked).as(task.getName()).endsWith("b");
        }
    }

    @Test
    void theFirstWorkerIsRetriedAtGrowingIntervalsAndUsedOnceItRecovers() {
        failures.put("a", WorkerFailure.Kind.OUTAGE);
        assertThat(askedForNextTask()).isEqualTo("ab");
        for (int minutes : List.of(1, 2, 4, 8, 15, 15)) {
            clock.advance(Duration.ofMinutes(minutes).minusSeconds(20));
            assertThat(askedForNextTask()).isEqualTo("b");
            clock.advance(Duration.ofSeconds(20));
            assertThat(askedForNextTask()).isEqualTo("ab");
        }
        assertThat(chain.warnings())
                .singleElement()
                .asString()
                .contains("The a worker has been unavailable", "fallback worker b")
                .doesNotContain("secret");

        failures.clear();
        clock.advance(Duration.ofMinutes(15));

        assertThat(askedForNextTask()).isEqualTo("a");
        assertThat(askedForNextTask()).isEqualTo("a");
        assertThat(chain.warnings()).isEmpty();
    }

    @Test
    void theFirstWorkerIsRetriedAtOnceIfNoFallbackCanTakeTheTask() {
        failures.put("a", WorkerFailure.Kind.OUTAGE);
        assertThat(askedForNextTask()).isEqualTo("ab");

        failures.clear();
        failures.put("b", WorkerFailure.Kind.OUTAGE);
        rejectsPullRequest = "c";

        assertThat(askedForNextTask()).isEqualTo("ba");
        assertThat(askedForNextTask()).isEqualTo("a");
    }

    @Test
    void onlyOneTaskAtATimeRetriesAWorkerAndParallelFailuresCountOnce() {
        var availability = new WorkerAvailability(clock);
        assertThat(availability.markUnavailable("Down.")).isTrue();
        assertThat(availability.markUnavailable("Down.")).isFalse();
        clock.advance(Duration.ofMinutes(1));

        assertThat(availability.takeTurn()).isEqualTo(WorkerAvailability.Turn.RETRY);
        assertThat(availability.takeTurn()).isEqualTo(WorkerAvailability.Turn.SKIP);
        availability.endRetry();
        assertThat(availability.takeTurn()).isEqualTo(WorkerAvailability.Turn.RETRY);
    }
}
