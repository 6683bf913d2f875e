package io.reviewloop.github;

/** What somebody may do in a repository. Each level includes the levels before it. */
public enum Permission {
    NONE,
    READ,
    WRITE;

    public boolean covers(Permission needed) {
        return compareTo(needed) >= 0;
    }
}
