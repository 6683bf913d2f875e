/** Reads the bodies of Copilot's reviews. */
@NullMarked
package io.reviewloop.review.copilot;

import org.jspecify.annotations.NullMarked;
