package io.reviewloop.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.reviewloop.model.FindingView;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Phase;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Round;
import io.reviewloop.sandbox.ServiceClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** A loop, as its user sees it over REST. */
public final class LoopHandle {
    public static final Duration PATIENCE = Duration.ofSeconds(Integer.getInteger("patience", 60));

    private final Supplier<ServiceClient> api;
    private final long id;
    private final @Nullable PassMonitor passes;

    public LoopHandle(Supplier<ServiceClient> api, long id) {
        this(api, id, null);
    }

    /** With a monitor, it reads the loop when a pass ends instead of polling. */
    LoopHandle(Supplier<ServiceClient> api, long id, @Nullable PassMonitor passes) {
        this.api = api;
        this.id = id;
        this.passes = passes;
    }

    public static void eventually(ThrowingRunnable assertion) {
        patiently().untilAsserted(assertion);
    }

    public static ConditionFactory patiently() {
        return await().atMost(PATIENCE).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(110));
    }

    public long id() {
        return id;
    }

    public String path() {
        return "/api/v1/loops/" + id;
    }

    public LoopView now() {
        return JsonMapper.shared().readValue(api.get().get(path()).text(), LoopView.class);
    }

    /** Fails at once if the loop ends in another way. */
    public LoopView until(Predicate<LoopView> reached) {
        LoopView loop = later(view -> reached.test(view) || view.state().hasEnded());
        assertThat(loop).matches(reached);
        return loop;
    }

    public LoopView reaches(LoopState state) {
        return until(loop -> loop.state() == state);
    }

    public LoopView converges() {
        return reaches(LoopState.CONVERGED);
    }

    /** Gives the reason. */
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

    /** For a loop that has ended, and is expected to change all the same. */
    public LoopView later(Predicate<LoopView> reached) {
        if (passes == null) {
            return patiently().until(this::now, reached);
        }
        return patiently().pollInterval(Duration.ofMillis(1)).until(passes.afterEachPass(this::now), reached);
    }

    public LoopView convergesAgainAt(int round) {
        return later(loop -> loop.state() == LoopState.CONVERGED && loop.round() == round);
    }

    public LoopHandle act(String action, Object body) {
        ServiceClient.Answer answer = api.get().post(path() + "/" + action, body);
        assertThat(answer.status()).as(answer.text()).isEqualTo(200);
        return this;
    }

    public LoopHandle approve() {
        return act(
                "approve",
                Map.of("proposalId", reaches(LoopState.AWAITING_APPROVAL).proposalId()));
    }
}
