package io.reviewloop.model;

/** What somebody may do in a repository. Each includes those before it. */
public enum Permission {
    NONE,
    READ,
    WRITE;

    public boolean covers(Permission needed) {
        return compareTo(needed) >= 0;
    }
}
