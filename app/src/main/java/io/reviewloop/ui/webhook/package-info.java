/** Receives GitHub's webhooks. */
@NullMarked
package io.reviewloop.ui.webhook;

import org.jspecify.annotations.NullMarked;
