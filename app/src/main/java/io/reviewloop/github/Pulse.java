package io.reviewloop.github;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.springframework.util.DigestUtils;
import tools.jackson.databind.JsonNode;

/** A value that changes when a pull request does. The probe and a snapshot give the same one for the same state. */
final class Pulse {
    /** What the fragment of this name selects. */
    private static final List<String> FIELDS =
            List.of("state", "isDraft", "baseRefName", "headRefOid", "updatedAt", "totalCommentsCount", "lastReview");

    private Pulse() {}

    static String of(JsonNode pullRequest) {
        return DigestUtils.md5DigestAsHex(
                FIELDS.stream().map(pullRequest::path).toList().toString().getBytes(UTF_8));
    }
}
