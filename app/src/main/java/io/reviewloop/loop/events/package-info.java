/** The events that change a stored loop, and the pure function that applies them. */
@NullMarked
package io.reviewloop.loop.events;

import org.jspecify.annotations.NullMarked;
