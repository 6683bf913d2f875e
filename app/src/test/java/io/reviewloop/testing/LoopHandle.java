package io.reviewloop.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.Round;
import io.reviewloop.review.FindingView;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.worker.Recap;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Reads, controls and waits for one loop through the REST API, as a user would. */
public final class LoopHandle {
    public static final Duration TIMEOUT = Duration.ofSeconds(Integer.getInteger("patience", 60));

    private final Supplier<ServiceRestClient> api;
    private final long id;
    private final @Nullable PassMonitor passes;

    public LoopHandle(Supplier<ServiceRestClient> api, long id) {
        this(api, id, null);
    }

    /** With a monitor, it reads the loop when a pass ends instead of polling. */
    LoopHandle(Supplier<ServiceRestClient> api, long id, @Nullable PassMonitor passes) {
        this.api = api;
        this.id = id;
        this.passes = passes;
    }

    public static void eventually(ThrowingRunnable assertion) {
        awaitWithTimeout().untilAsserted(assertion);
    }

    public static ConditionFactory awaitWithTimeout() {
        return await().atMost(TIMEOUT).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(110));
    }

    public long id() {
        return id;
    }

    public String path() {
        return "/api/v1/loops/" + id;
    }

    public LoopView current() {
        return JsonMapper.shared().readValue(api.get().get(path()).text(), LoopView.class);
    }

    /** Waits for the condition. Fails immediately if the loop ends without meeting it. */
    public LoopView until(Predicate<LoopView> condition) {
        LoopView loop =
                untilEvenIfEnded(view -> condition.test(view) || view.state().hasEnded());
        assertThat(loop).matches(condition);
        return loop;
    }

    public LoopView reaches(LoopState state) {
        return until(loop -> loop.state() == state);
    }

    public LoopView converges() {
        return reaches(LoopState.CONVERGED);
    }

    /** Waits for a hand-off, and returns its reason. */
    public String handsOff() {
        return reaches(LoopState.HANDED_OFF).reason();
    }

    public LoopView awaitsReview(int afterRound) {
        return until(loop -> loop.phase() == Phase.WAITING_FOR_REVIEW && loop.round() == afterRound);
    }

    public LoopHandle resume() {
        return act("resume");
    }

    public LoopHandle act(String action) {
        return act(action, "");
    }

    public List<FindingView> findings() {
        return items("findings", FindingView.class);
    }

    public FindingView finding(String words) {
        return findings().stream()
                .filter(finding -> finding.body().contains(words))
                .findFirst()
                .orElseThrow();
    }

    public List<Round> rounds() {
        return items("rounds", Round.class);
    }

    public List<Recap> recaps() {
        return items("recaps", Recap.class);
    }

    private <T> List<T> items(String list, Class<T> type) {
        return JsonMapper.shared()
                .readerForListOf(type)
                .readValue(
                        api.get().get(path() + "/" + list + "?limit=500").json().path("items"));
    }

    /** Waits for the condition, for a loop that has ended and is still expected to change. */
    public LoopView untilEvenIfEnded(Predicate<LoopView> condition) {
        if (passes == null) {
            return awaitWithTimeout().until(this::current, condition);
        }
        return awaitWithTimeout()
                .pollInterval(Duration.ofMillis(1))
                .until(passes.afterEachPass(this::current), condition);
    }

    public LoopView convergesAgainAt(int round) {
        return untilEvenIfEnded(loop -> loop.state() == LoopState.CONVERGED && loop.round() == round);
    }

    public LoopHandle act(String action, Object body) {
        ServiceRestClient.Response response = api.get().post(path() + "/" + action, body);
        assertThat(response.status()).as(response.text()).isEqualTo(200);
        return this;
    }

    public LoopHandle approve() {
        return act(
                "approve",
                Map.of("proposalId", reaches(LoopState.AWAITING_APPROVAL).proposalId()));
    }
}
