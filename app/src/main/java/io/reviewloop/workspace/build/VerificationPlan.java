package io.reviewloop.workspace.build;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.platform.ids.CommitId;
import java.util.List;

/**
 * How a loop's fixes are verified, as of its latest pass.
 *
 * @param baseOid the commit of the base branch that the commands were read from
 * @param explanation describes {@code confinement} in a sentence or two, with the remedy if it is insufficient
 * @param settings the operator's settings that may help a build that fails only on this machine
 */
public record VerificationPlan(
        CommitId baseOid,
        List<ShellCommand> format,
        List<ShellCommand> verify,
        Confinement confinement,
        String explanation,
        List<String> settings) {

    /** A plan stored by release 0.1.0 has no settings. */
    public VerificationPlan {
        settings = requireNonNullElse(settings, List.of());
    }

    public enum Confinement {
        BUBBLEWRAP,
        CONTAINER,
        /** The commands run as the service's user. */
        NONE,
        /** The operator has chosen to run no builds here, so the pull request's checks verify the fixes. */
        CI,
        /** This machine cannot confine builds, so the pull request's checks, if any, verify the fixes. */
        UNAVAILABLE,
        /** No build is allowed to run here. */
        REFUSED
    }
}
