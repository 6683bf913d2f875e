package io.reviewloop.enrolment;

import io.micrometer.core.instrument.Metrics;
import java.util.Locale;

/** The outcomes of applying watch rules, as counted in metrics. */
enum EnrolmentOutcome {
    STARTED,
    STOPPED,
    REFUSED,
    FAILED;

    void count() {
        Metrics.counter("reviewloop.watch", "outcome", name().toLowerCase(Locale.ROOT))
                .increment();
    }
}
