/** Checks an agent's tool calls, and stores denials, grants and quarantines. */
@NullMarked
package io.reviewloop.guard;

import org.jspecify.annotations.NullMarked;
