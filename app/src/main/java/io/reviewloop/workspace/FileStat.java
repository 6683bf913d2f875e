package io.reviewloop.workspace;

/** How many lines a diff adds to and removes from one file. */
public record FileStat(String path, int added, int removed) {
    public int lines() {
        return added + removed;
    }
}
