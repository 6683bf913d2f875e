/** The channels that the outbox feeds. */
@NullMarked
package io.reviewloop.notify;

import org.jspecify.annotations.NullMarked;
