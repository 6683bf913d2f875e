/** The door for GitHub's webhooks: check the signature, and pass on which pull request to look at. */
@NullMarked
package io.reviewloop.webhook;

import org.jspecify.annotations.NullMarked;
