package io.reviewloop.github.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.springframework.util.DigestUtils;
import tools.jackson.databind.JsonNode;

/** Computes a digest that changes with a pull request. A probe and a snapshot give the same one for the same state. */
final class PullRequestFingerprint {
    /** The fields that the GraphQL fragment {@code Pulse} selects. */
    private static final List<String> FIELDS =
            List.of("state", "isDraft", "baseRefName", "headRefOid", "updatedAt", "totalCommentsCount", "lastReview");

    private PullRequestFingerprint() {}

    static String of(JsonNode pullRequest) {
        return DigestUtils.md5DigestAsHex(
                FIELDS.stream().map(pullRequest::path).toList().toString().getBytes(UTF_8));
    }
}
