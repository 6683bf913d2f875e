package io.reviewloop.doctor;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What a person has asked to have checked. */
public sealed interface Examination {
    /** The service's set-up, and if one is named, its access to a pull request. */
    record SetUp(@Nullable String pullRequest) implements Examination {}

    /** A local checkout. {@code run} has its commands run too. */
    record Checkout(Path folder, boolean run) implements Examination {}
}
