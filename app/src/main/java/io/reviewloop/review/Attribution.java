package io.reviewloop.review;

import org.jspecify.annotations.Nullable;

/**
 * The worker and the model that made a decision, a fix or a recap.
 *
 * @param model null if the worker has no model, or does not say which
 * @param fallback whether the worker took the task because the first worker was unavailable
 */
public record Attribution(String worker, @Nullable String model, boolean fallback) {
    public String describe() {
        return "the %s worker%s%s"
                .formatted(worker, model == null ? "" : " with " + model, fallback ? ", as a fallback" : "");
    }
}
