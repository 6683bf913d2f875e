package io.reviewloop.model;

/** A file that differs between two git trees, without its content. */
public record ChangedFile(String path, Status status) {
    public enum Status {
        ADDED,
        /** Added, executable and not text. */
        ADDED_PROGRAM,
        MODIFIED,
        DELETED
    }

    public boolean isNew() {
        return status == Status.ADDED || status == Status.ADDED_PROGRAM;
    }
}
