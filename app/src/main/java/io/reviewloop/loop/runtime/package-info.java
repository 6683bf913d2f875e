/** Schedules passes, polls GitHub, and recovers from failures. */
@NullMarked
package io.reviewloop.loop.runtime;

import org.jspecify.annotations.NullMarked;
