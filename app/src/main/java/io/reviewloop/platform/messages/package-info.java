/** Formats text, renders templates, and sanitizes outside text. */
@NullMarked
package io.reviewloop.platform.messages;

import org.jspecify.annotations.NullMarked;
