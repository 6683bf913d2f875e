/** Applies a review comment's suggestion block. */
@NullMarked
package io.reviewloop.workspace.suggestion;

import org.jspecify.annotations.NullMarked;
