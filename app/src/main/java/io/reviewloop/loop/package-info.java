/** A loop's state, and the steps that it can take. */
@NullMarked
package io.reviewloop.loop;

import org.jspecify.annotations.NullMarked;
