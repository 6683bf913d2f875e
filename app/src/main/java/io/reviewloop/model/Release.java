package io.reviewloop.model;

import static java.util.Objects.requireNonNullElse;

/** Which ReviewLoop this is. */
public final class Release {
    private Release() {}

    /** Only the jar knows its version. */
    public static String version() {
        return requireNonNullElse(Release.class.getPackage().getImplementationVersion(), "0.0.0-unpackaged");
    }
}
