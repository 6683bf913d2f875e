package io.reviewloop.workspace;

import java.util.Map;
import java.util.Set;

/** Selected files of a base branch. {@code contents} has an empty text for a file that was only listed. */
public record BaseBranchFiles(Map<String, String> contents, Set<String> executables) {
    public boolean has(String path) {
        return contents.containsKey(path);
    }

    /** Returns an empty string if there is no such file. */
    public String text(String path) {
        return contents.getOrDefault(path, "");
    }
}
