package io.reviewloop.github;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.testing.TestClock;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpHeaders;

class BudgetTest {
    private final TestClock clock = new TestClock();
    private final Budget budget = new Budget("token", new LocalAllowances(), clock);

    /** As a pass does, it reads before it writes. */
    private long minutesHeldAfterAWrite() {
        budget.check();
        budget.answered(new HttpHeaders());
        Duration hold = Duration.between(
                clock.instant(), budget.limited(new HttpHeaders()).until().orElseThrow());
        clock.advance(hold);
        return hold.toMinutes();
    }

    @Test
    void holdsDoubleWhileALimitOnContentLastsAndStartAgainAfterACalm() {
        assertThat(Stream.generate(this::minutesHeldAfterAWrite).limit(4)).containsExactly(1L, 2L, 4L, 8L);

        clock.advance(Duration.ofMinutes(6));

        assertThat(minutesHeldAfterAWrite()).isOne();
    }
}
