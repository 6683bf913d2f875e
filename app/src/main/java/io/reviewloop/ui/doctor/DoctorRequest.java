package io.reviewloop.ui.doctor;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What a person has asked {@code doctor} or {@code check} to check. */
public sealed interface DoctorRequest {
    /** The service's set-up, and its access to a pull request if one is given. */
    record SetUp(@Nullable String pullRequest) implements DoctorRequest {}

    /** A local checkout. If {@code run} is true, its format and verify commands are also run. */
    record Checkout(Path folder, boolean run) implements DoctorRequest {}
}
