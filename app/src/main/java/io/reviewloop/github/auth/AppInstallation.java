package io.reviewloop.github.auth;

import java.util.Map;

/**
 * An installation of the GitHub App for one user or organisation.
 *
 * @param permissions the access level by permission name, such as {@code write} for {@code contents}
 */
public record AppInstallation(long id, String owner, String slug, boolean suspended, Map<String, String> permissions) {
    public String login() {
        return slug + "[bot]";
    }
}
