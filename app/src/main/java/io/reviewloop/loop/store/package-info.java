/** The SQL for loops. */
@NullMarked
package io.reviewloop.loop.store;

import org.jspecify.annotations.NullMarked;
