/** Examines a set-up, with no service running and no write to GitHub. */
@NullMarked
package io.reviewloop.doctor;

import org.jspecify.annotations.NullMarked;
