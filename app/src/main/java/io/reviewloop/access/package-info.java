/** Authenticates people and tokens, and says what they may do. */
@NullMarked
package io.reviewloop.access;

import org.jspecify.annotations.NullMarked;
