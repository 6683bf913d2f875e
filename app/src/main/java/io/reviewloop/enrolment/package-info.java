/** Starts loops by the watch rules. */
@NullMarked
package io.reviewloop.enrolment;

import org.jspecify.annotations.NullMarked;
