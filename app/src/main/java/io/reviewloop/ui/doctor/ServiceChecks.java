package io.reviewloop.ui.doctor;

import io.reviewloop.platform.DoctorResult;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs {@code doctor}'s checks inside the service, with the settings that it started with. */
public interface ServiceChecks {
    /** {@code tryWorker} gives the worker a small task, which may cost a call of its model. */
    void run(@Nullable String pullRequest, boolean tryWorker, Consumer<DoctorResult> report);
}
