package io.reviewloop.model;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Some files of a repository's base branch.
 *
 * @param contents by path; empty text for a file that was only listed
 */
public record BaseFiles(Map<String, String> contents, Set<String> executables) {
    public boolean has(String path) {
        return contents.containsKey(path);
    }

    /** Empty if there is no such file. */
    public String text(String path) {
        return contents.getOrDefault(path, "");
    }

    public Optional<String> firstOf(String... paths) {
        return Stream.of(paths).filter(this::has).findFirst();
    }
}
