package io.reviewloop.github.auth;

import java.util.Map;

/** An installation of the GitHub App for one owner. {@code permissions} holds entries such as contents=write. */
public record AppInstallation(long id, String owner, String slug, boolean suspended, Map<String, String> permissions) {
    public String login() {
        return slug + "[bot]";
    }
}
