package io.reviewloop.model;

import java.util.List;

/**
 * How a loop's fixes are verified, as its latest pass found it.
 *
 * @param baseOid the commit of the base branch that the commands were read from
 * @param explanation {@code confinement} in a sentence or two, with the remedy if it falls short
 */
public record VerificationPlan(
        String baseOid,
        List<ShellCommand> format,
        List<ShellCommand> verify,
        Confinement confinement,
        String explanation) {
    public enum Confinement {
        BUBBLEWRAP,
        CONTAINER,
        /** The commands run as the service's user. */
        NONE,
        /** Nothing runs here: the pull request's checks judge. */
        CI,
        /** Nothing may run here. */
        REFUSED
    }
}
