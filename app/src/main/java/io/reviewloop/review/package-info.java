/** Turns the body of a Copilot review into a report. */
@NullMarked
package io.reviewloop.review;

import org.jspecify.annotations.NullMarked;
