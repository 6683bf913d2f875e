package io.reviewloop.platform;

import java.util.Optional;

/** The address at which people reach the service, without a final slash. Empty unless the operator has set it. */
public record PublicUrl(Optional<String> value) {}
