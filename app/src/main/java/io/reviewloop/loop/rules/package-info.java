/** Pure functions that choose a loop's next step. */
@NullMarked
package io.reviewloop.loop.rules;

import org.jspecify.annotations.NullMarked;
