package io.reviewloop.platform;

import static java.util.Objects.requireNonNullElse;

/** The version of the running ReviewLoop. */
public final class ReleaseVersion {
    private ReleaseVersion() {}

    /** The version comes from the jar's manifest, so unpackaged classes get a placeholder. */
    public static String version() {
        return requireNonNullElse(ReleaseVersion.class.getPackage().getImplementationVersion(), "0.0.0-unpackaged");
    }
}
