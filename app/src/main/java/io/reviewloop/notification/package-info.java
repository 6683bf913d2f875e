/** The outbox, and the channels that it delivers to. */
@NullMarked
package io.reviewloop.notification;

import org.jspecify.annotations.NullMarked;
