package io.reviewloop.model;

import static java.util.Objects.requireNonNullElse;

import java.util.List;

/**
 * How a loop's fixes are verified, as its latest pass found it.
 *
 * @param baseOid the commit of the base branch that the commands were read from
 * @param explanation {@code confinement} in a sentence or two, with the remedy if it falls short
 * @param settings the operator's settings that may help a build that fails only on this machine
 */
public record VerificationPlan(
        CommitId baseOid,
        List<ShellCommand> format,
        List<ShellCommand> verify,
        Confinement confinement,
        String explanation,
        List<String> settings) {

    /** One that release 0.1.0 stored has no settings. */
    public VerificationPlan {
        settings = requireNonNullElse(settings, List.of());
    }

    public enum Confinement {
        BUBBLEWRAP,
        CONTAINER,
        /** The commands run as the service's user. */
        NONE,
        /** Nothing runs here, by the operator's choice: the pull request's checks judge. */
        CI,
        /** Nothing runs here, because the machine cannot confine it: the pull request's checks judge, if it has any. */
        UNAVAILABLE,
        /** Nothing may run here. */
        REFUSED
    }
}
