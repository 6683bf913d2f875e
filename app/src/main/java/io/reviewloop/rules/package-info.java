/** Every decision that a loop makes, as pure functions: no Spring, no I/O and no clock. Start at {@code Rules}. */
@NullMarked
package io.reviewloop.rules;

import org.jspecify.annotations.NullMarked;
