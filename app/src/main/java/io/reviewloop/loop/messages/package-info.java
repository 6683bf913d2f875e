/** Renders what a loop tells people. */
@NullMarked
package io.reviewloop.loop.messages;

import org.jspecify.annotations.NullMarked;
