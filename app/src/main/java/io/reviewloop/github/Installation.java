package io.reviewloop.github;

import java.util.Map;

/**
 * The App, as installed for one user or organisation.
 *
 * @param permissions such as {@code contents} to {@code write}
 */
public record Installation(long id, String owner, String slug, boolean suspended, Map<String, String> permissions) {
    public String login() {
        return slug + "[bot]";
    }
}
