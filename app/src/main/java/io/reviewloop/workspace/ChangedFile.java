package io.reviewloop.workspace;

/** A file that differs between two git trees, without its content. */
public record ChangedFile(String path, Status status) {
    public enum Status {
        ADDED,
        /** An added file that is executable and binary. */
        ADDED_PROGRAM,
        MODIFIED,
        DELETED
    }

    public boolean isNew() {
        return status == Status.ADDED || status == Status.ADDED_PROGRAM;
    }
}
