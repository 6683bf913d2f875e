package io.reviewloop.platform.secrets;

import java.util.List;

/** The secret values that the service holds. No fix may add one, and no log may show one. */
public interface KnownSecrets {
    List<String> values();
}
