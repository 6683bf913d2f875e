package io.reviewloop.loop.service;

import io.reviewloop.access.Requester;
import io.reviewloop.worker.Worker;
import java.util.List;
import org.springframework.stereotype.Service;

/** Describes the worker, so that people know what to expect before a loop buys a review. */
@Service
public record WorkerService(Worker worker) {
    /** {@code hasModel} is false if the rules worker judges, which leaves most findings to a person. */
    public record WorkerView(String name, boolean hasModel, List<String> fallback, List<String> warnings) {}

    /** Everyone may see this, as it holds no repository's data. */
    public WorkerView get(Requester requester) {
        return new WorkerView(
                worker.name(),
                worker.hasModel(),
                worker.names().stream().skip(1).toList(),
                worker.warnings());
    }
}
